package hugepages

/*
// In a program with C code, Go maps memory through the C library. The linker
// sends those calls here, from before the first package initialises.
#cgo LDFLAGS: -Wl,--wrap=mmap

#include <sys/mman.h>

void *__real_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset);

// The heap grows by mapping some megabytes over addresses that it has reserved.
void *__wrap_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset) {
	const int growth = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
	void *mapped = __real_mmap(at, size, protection, flags, file, offset);
	if (mapped != MAP_FAILED && flags == growth && (protection & PROT_WRITE) && size >= 2 << 20) {
		madvise(mapped, size, MADV_HUGEPAGE); // A refusal leaves ordinary pages.
	}
	return mapped;
}
*/
import "C"
