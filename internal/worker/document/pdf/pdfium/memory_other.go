//go:build !((linux || darwin) && (amd64 || arm64))

package pdfium

import "github.com/tetratelabs/wazero/experimental"

// allocator leaves PDFium's memory to wazero.
func allocator() experimental.MemoryAllocator { return nil }
