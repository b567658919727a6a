package frame_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"
	"testing"
	"testing/iotest"

	"baleen/internal/subprocess/frame"
)

func encode(body, suffix string) []byte {
	return slices.Concat(
		frame.Frame{Status: 1, Body: []byte(body), Nonce: frame.Nonce([]byte("0123456789abcdef"))}.Parts(suffix)...)
}

func TestAFrameIsLengthStatusBodyNonce(t *testing.T) {
	if got := string(encode("text", "!")); got != "\x00\x00\x00\x05\x01text!0123456789abcdef" {
		t.Errorf("got %q", got)
	}
}

func TestFramesOfAnySizeFollowEachOther(t *testing.T) {
	var stream bytes.Buffer
	reader := frame.NewReader(iotest.HalfReader(&stream), 5<<20)
	for i, size := range []int{3, 0, 5 << 20, 1} {
		sent := frame.Frame{Status: byte(i), Body: bytes.Repeat([]byte{byte(i)}, size), Nonce: frame.Nonce{15: byte(i)}}
		if err := frame.Write(&stream, sent); err != nil {
			t.Fatal(err)
		}
		if got, err := reader.Next(); err != nil || !reflect.DeepEqual(got, sent) {
			t.Fatalf("frame %d differs: %v", i, err)
		}
	}
	if _, err := reader.Next(); !errors.Is(err, io.EOF) {
		t.Errorf("got %v at the end", err)
	}
}

func TestACutFrameIsNotACleanEnd(t *testing.T) {
	whole := encode("text", "")
	for n := 1; n < len(whole); n++ {
		if _, err := frame.NewReader(bytes.NewReader(whole[:n]), 4).Next(); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("cut at %d: %v", n, err)
		}
	}
}

func TestALongFrameIsRefusedFromItsHeader(t *testing.T) {
	for _, header := range []string{"\x00\x00\x00\x05\x00", "\xff\xff\xff\xff\x00"} {
		if _, err := frame.NewReader(bytes.NewReader([]byte(header)), 4).Next(); !errors.Is(err, frame.ErrTooLarge) {
			t.Errorf("%q: %v", header, err)
		}
	}
}

// FuzzReader checks that the frames read, written again, are exactly the start of the stream.
func FuzzReader(f *testing.F) {
	f.Add(slices.Concat(encode("one", ""), encode("", ""), encode("three", "!")))
	f.Add([]byte("\xff\xff\xff\xff\x00"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		const limit = 1 << 12
		reader := frame.NewReader(iotest.HalfReader(bytes.NewReader(stream)), limit)
		for rest := stream; ; {
			got, err := reader.Next()
			if err != nil {
				if errors.Is(err, io.EOF) != (len(rest) == 0) {
					t.Fatalf("%v with %d bytes left", err, len(rest))
				}
				return
			}
			var same bool
			if rest, same = bytes.CutPrefix(rest, slices.Concat(got.Parts("")...)); !same || len(got.Body) > limit {
				t.Fatalf("read %v", got)
			}
		}
	})
}
