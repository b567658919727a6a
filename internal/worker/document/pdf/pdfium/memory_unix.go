//go:build unix

package pdfium

import (
	"math"

	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"
)

// allocator lets PDFium's memory grow in place. wazero's own copies it at each step, with which 1,000 pages of a
// manual peak at 505 MB instead of 305.
func allocator() experimental.MemoryAllocator {
	return experimental.MemoryAllocatorFunc(func(_, limit uint64) experimental.LinearMemory {
		reserved, err := unix.Mmap(-1, 0, int(min(limit, math.MaxInt)), unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
		if err != nil { // as under ulimit -v
			return &heapMemory{}
		}
		return mapping(reserved)
	})
}

// mapping is a range of addresses that takes memory only where it is used.
type mapping []byte

func (m mapping) Reallocate(size uint64) []byte {
	if size > uint64(len(m)) || unix.Mprotect(m[:size], unix.PROT_READ|unix.PROT_WRITE) != nil {
		return nil
	}
	return m[:size:size]
}

func (m mapping) Free() {
	_ = unix.Munmap(m) // It fails only if nothing was mapped.
}

// heapMemory grows as wazero's own does.
type heapMemory struct{ data []byte }

func (m *heapMemory) Reallocate(size uint64) []byte {
	m.data = append(m.data, make([]byte, size-uint64(len(m.data)))...)
	return m.data
}

func (m *heapMemory) Free() { m.data = nil }
