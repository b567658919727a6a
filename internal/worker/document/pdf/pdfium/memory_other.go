//go:build !unix

package pdfium

import "github.com/tetratelabs/wazero/experimental"

// allocator leaves PDFium's memory to wazero.
func allocator() experimental.MemoryAllocator { return nil }
