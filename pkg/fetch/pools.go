package fetch

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
)

// bufferPool keeps buffers by size, so that a small page never holds a large page's memory.
// Class i has 1<<i bytes and one more, for reading past a full body. Larger buffers are not kept.
type bufferPool [23]sync.Pool

func bufferClass(size int) int { return bits.Len(uint(max(size-2, 4095))) }

func (p *bufferPool) get(size int) *[]byte {
	if class := bufferClass(size); class < len(p) {
		if buffer, ok := p[class].Get().(*[]byte); ok {
			return buffer
		}
		size = 1<<class + 1
	}
	return new(make([]byte, size))
}

func (p *bufferPool) put(buffer *[]byte) {
	if class := bufferClass(len(*buffer)); class < len(p) {
		p[class].Put(buffer)
	}
}

const gzipMagic = "\x1f\x8b"

// inflater holds the decompressors' state, which is costly to make.
type inflater struct {
	input *bufio.Reader
	gzip  gzip.Reader
}

type inflaterPool struct{ pool sync.Pool }

func (p *inflaterPool) get(wire io.Reader) *inflater {
	f, ok := p.pool.Get().(*inflater)
	if !ok {
		f = &inflater{input: bufio.NewReaderSize(nil, 32<<10)}
	}
	f.input.Reset(wire)
	return f
}

func (p *inflaterPool) put(f *inflater) {
	f.input.Reset(nil)
	p.pool.Put(f)
}

func (f *inflater) open(encoding string) (io.Reader, error) {
	head, err := f.input.Peek(2)
	switch {
	case len(head) == 0 && errors.Is(err, io.EOF):
		return f.input, nil // servers label empty bodies too
	case encoding == "br", encoding == "zstd":
		return openUnasked(encoding, f.input)
	case err != nil:
		return nil, err
	case encoding == "gzip":
		return f, f.startMember()
	case head[0]&0x0f == 8 && binary.BigEndian.Uint16(head)%31 == 0: // a zlib header (RFC 1950, section 2.2)
		return zlib.NewReader(f.input)
	}
	// Some servers leave out the zlib wrapper (RFC 9110, section 8.4.1.2).
	return flate.NewReader(f.input), nil
}

func (f *inflater) startMember() error {
	err := f.gzip.Reset(f.input)
	f.gzip.Multistream(false)
	return err
}

// Read inflates each gzip member in turn. Like a browser, it ignores other bytes after a whole member,
// such as the newline or the comment that a script prints after its compressed page.
func (f *inflater) Read(p []byte) (int, error) {
	n, err := f.gzip.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	if next, err := f.input.Peek(len(gzipMagic)); string(next) != gzipMagic {
		return n, cmp.Or(err, io.EOF)
	}
	err = f.startMember()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
