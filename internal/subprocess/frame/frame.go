// Package frame is the wire format between a service and a long-lived child process.
//
// A frame is the body's length as four big-endian bytes, a status byte, the body, and a nonce.
// The nonce comes last, so a child can echo it only after reading the whole body.
package frame

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

const (
	headerSize = 5

	// MaxBody is the largest body that a frame may have.
	MaxBody = 1 << 30

	// maxKeptBuffer is the most memory that a Reader keeps after a smaller frame follows a large one.
	maxKeptBuffer = 4 << 20
)

// ErrTooLarge is a frame whose body passes the reader's limit.
var ErrTooLarge = errors.New("frame is too large")

// Nonce ties a reply to its request.
type Nonce [16]byte

// Frame is one message. In a reply, Status is the exit code that a process would have given.
type Frame struct {
	Status byte
	Body   []byte
	Nonce  Nonce
}

// Parts returns the pieces to write, in order, for f with suffix added to its body, which is not copied.
func (f Frame) Parts(suffix string) [][]byte {
	ends := make([]byte, 0, headerSize+len(suffix)+len(f.Nonce))
	ends = binary.BigEndian.AppendUint32(ends, uint32(len(f.Body)+len(suffix)))
	ends = append(ends, f.Status)
	ends = append(ends, suffix...)
	ends = append(ends, f.Nonce[:]...)
	return [][]byte{ends[:headerSize], f.Body, ends[headerSize:]}
}

// Write sends a small frame in one call.
func Write(w io.Writer, f Frame) error {
	_, err := w.Write(slices.Concat(f.Parts("")...))
	return err
}

// Reader reads frames into a buffer that it reuses.
type Reader struct {
	source io.Reader
	limit  int
	header [headerSize]byte
	buffer []byte
}

// NewReader returns a reader that refuses a body of more than limit bytes without reading it.
func NewReader(source io.Reader, limit int) *Reader { return &Reader{source: source, limit: limit} }

// Next returns a frame whose body lasts until the next call. The error is io.EOF only between frames.
func (r *Reader) Next() (Frame, error) {
	if _, err := io.ReadFull(r.source, r.header[:]); err != nil {
		return Frame{}, err
	}
	length := binary.BigEndian.Uint32(r.header[:])
	if int64(length) > int64(r.limit) {
		return Frame{}, ErrTooLarge
	}
	size := int(length) + len(Nonce{})
	if cap(r.buffer) > maxKeptBuffer && size < maxKeptBuffer {
		r.buffer = nil
	}
	r.buffer = slices.Grow(r.buffer[:0], size)[:size]
	if _, err := io.ReadFull(r.source, r.buffer); err != nil {
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		return Frame{}, err
	}
	return Frame{Status: r.header[headerSize-1], Body: r.buffer[:length:length], Nonce: Nonce(r.buffer[length:])}, nil
}
