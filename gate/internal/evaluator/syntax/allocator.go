package syntax

/*
#include <stddef.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
*/
import "C"

// The binding sends each of the parser's allocations through Go and back to
// malloc. This gives the parser its own default again, which is the same malloc.
func init() { C.ts_set_allocator(nil, nil, nil, nil) }
