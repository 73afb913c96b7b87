// Package hugepages has Linux back the Go heap with huge pages. Import it for
// that effect alone. On other systems it does nothing.
//
// A short run spends more time faulting its heap in, 4 KiB at a time, than
// using it. Many distributions give huge pages only to memory that asks for
// them, and Go neither asks nor has a setting for it.
package hugepages
