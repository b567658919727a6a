package pdfium

import (
	"testing"
	"unicode/utf8"
)

func FuzzAnyCopyGivesValidText(f *testing.F) {
	f.Add("1 0 obj<</JS 2 0 R/T(a\\)\\101)/U<4142>>>endobj 2 0 obj<</Length 99>>stream\r\n(b")
	f.Add("]>> 3 0 obj<</Type/Metadata/Length 11>>stream<a b='c d'> <</N 4 0 R>> 4 0 obj<</Length 9>>stream[(\\7)]TJ<")
	f.Fuzz(func(t *testing.T, data string) {
		for _, text := range parseCopy([]byte(data)).texts() {
			if !utf8.ValidString(text) {
				t.Errorf("got %q", text)
			}
		}
	})
}
