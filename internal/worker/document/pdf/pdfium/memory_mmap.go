//go:build (linux || darwin) && (amd64 || arm64)

package pdfium

import (
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"
)

// allocator lets PDFium's memory grow in place. wazero's own copies it at each step, with which 1,000 pages of a
// manual peak at 505 MB instead of 305. Under ulimit -v there may be no room to reserve, and that is left to wazero.
func allocator() experimental.MemoryAllocator {
	var addressSpace unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &addressSpace); err != nil || addressSpace.Cur != unix.RLIM_INFINITY {
		return nil
	}
	return experimental.MemoryAllocatorFunc(func(_, limit uint64) experimental.LinearMemory {
		// After a failure the mapping is empty, and the document fails as it cannot grow.
		reserved, _ := unix.Mmap(-1, 0, int(limit), unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
		return mapping(reserved)
	})
}

// mapping is a range of addresses that takes memory only where it is used.
type mapping []byte

func (m mapping) Reallocate(size uint64) []byte {
	if size > uint64(len(m)) {
		return nil
	}
	if err := unix.Mprotect(m[:size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return nil
	}
	return m[:size:size]
}

func (m mapping) Free() {
	_ = unix.Munmap(m) // It fails only if nothing was mapped.
}
