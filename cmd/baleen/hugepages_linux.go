package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for 2 MiB pages for the start of the heap, where Linux grants them only on request.
// That spares a crawl most of its page faults. The block is never touched, and the advice outlives it.
func preferHugePages() {
	_ = unix.Madvise(make([]byte, 128<<20), unix.MADV_HUGEPAGE) // a refusal costs only speed
	runtime.GC()
}
