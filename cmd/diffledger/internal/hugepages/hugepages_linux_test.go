package hugepages

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// A release of Go that maps its heap in another way would undo the request without a word.
func TestTheHeapAsksForHugePages(t *testing.T) {
	_, err := os.Stat("/sys/kernel/mm/transparent_hugepage")
	available := err == nil
	at := uintptr(unsafe.Pointer(new([8 << 20]byte)))
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	inside := false
	for line := range strings.Lines(string(mappings)) {
		var start, end uintptr
		if n, _ := fmt.Sscanf(line, "%x-%x", &start, &end); n == 2 {
			inside = start <= at && at < end
		} else if inside && strings.HasPrefix(line, "VmFlags:") {
			if asked := slices.Contains(strings.Fields(line), "hg"); asked != available {
				t.Errorf("the heap has %s", line)
			}
			return
		}
	}
	t.Error("the heap is in no mapping")
}
