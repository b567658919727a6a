package message

import (
	"bytes"
	"testing"
)

// FuzzDecodeResult asserts that whatever reads as a result is written and read again without a change.
func FuzzDecodeResult(f *testing.F) {
	f.Add([]byte("{}\n\n"))
	f.Add([]byte(`{"run":"r","token":"t","crawlDelay":5,"refused":{"http://a/":{"code":"INVALID_URL"}},"record":` +
		`{"id":"00000000000000ff","outcome":"accepted","decision":"SAFE","maxSeverity":"LOW",` +
		`"retrievedAt":"2026-01-02T03:04:05Z","warnings":["hidden-text"]}}` + "\nhttp://a/ http://b/ \n# Title\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		res, err := DecodeResult(data)
		if err != nil {
			return
		}
		first, err := res.Encode()
		if err != nil {
			t.Fatalf("a result that was read cannot be written: %v", err)
		}
		again, err := DecodeResult(first)
		if err != nil {
			t.Fatalf("%q cannot be read: %v", first, err)
		}
		second, err := again.Encode()
		if err != nil || !bytes.Equal(first, second) || !bytes.Equal(again.Markdown, res.Markdown) {
			t.Errorf("%q became %q, %v", first, second, err)
		}
	})
}
