package main

import (
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for 2 MiB pages for the start of the heap, where Linux grants them only on request.
// That spares a crawl most of its page faults. The block is never filled, and the advice outlives it.
func preferHugePages() {
	// make would clear the whole block if any page of it had been used before. A Builder does not.
	var block strings.Builder
	block.Grow(128 << 20)
	block.WriteByte(0) // an empty string has no address
	pages := unsafe.Slice(unsafe.StringData(block.String()), block.Cap())
	_ = unix.Madvise(pages, unix.MADV_HUGEPAGE) // a refusal costs only speed
	runtime.GC()
}
