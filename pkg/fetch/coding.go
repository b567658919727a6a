package fetch

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

const (
	// maxCodings allows for a proxy that compresses a compressed body.
	maxCodings = 2
	// maxZstdWindow is the most that HTTP allows (RFC 9659).
	maxZstdWindow = 8 << 20
)

// codings is what a Content-Encoding header says.
type codings struct {
	// names are those that compress, in the order in which they were applied.
	names []string
	// unknown says that the header has another word too. Browsers ignore it, as it is mostly "none" or a charset.
	unknown bool
}

func codingsOf(header http.Header) (c codings) {
	for name := range strings.SplitSeq(strings.ToLower(strings.Join(header["Content-Encoding"], ",")), ",") {
		switch name = strings.TrimSpace(name); name {
		case "", "identity":
		case "gzip", "x-gzip", "deflate", "br", "zstd":
			c.names = append(c.names, strings.TrimPrefix(name, "x-"))
		default:
			c.unknown = true
		}
	}
	return c
}

// decodedBody is a body with its codings undone.
type decodedBody struct {
	io.Reader
	pool      *inflaterPool
	wire      *wireReader
	inflaters []*inflater
}

// open undoes the codings, the last one first.
func (d *decodedBody) open(names []string) (err error) {
	d.Reader = d.wire
	for _, name := range slices.Backward(names) {
		if len(d.inflaters) > 0 { // an inner stream can be endless too, and inflate to nothing
			d.Reader = &wireReader{body: d.Reader, limit: d.wire.limit, rule: d.wire.rule}
		}
		f := d.pool.get(d.Reader)
		d.inflaters = append(d.inflaters, f)
		if d.Reader, err = f.open(name); err != nil {
			return err
		}
	}
	return nil
}

// peek returns the body's first bytes, which are then read again.
func (d *decodedBody) peek() ([]byte, error) {
	buffered := bufio.NewReaderSize(d.Reader, sniffBytes)
	d.Reader = buffered
	head, err := buffered.Peek(sniffBytes)
	if errors.Is(err, io.EOF) {
		return head, nil
	}
	return head, err
}

func (d *decodedBody) close() {
	for _, f := range d.inflaters {
		d.pool.put(f)
	}
}

// openUnasked reads the codings that are never asked for, and that stores of compressed files send all the same.
func openUnasked(name string, input io.Reader) (io.Reader, error) {
	if name == "br" {
		return brotli.NewReader(input), nil
	}
	// With a concurrency of 1 the decoder starts no goroutine, and so needs no Close.
	return zstd.NewReader(input, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
}
