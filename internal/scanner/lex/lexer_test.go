package lex

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheFastPathReadsWhatTheSlowOneDoes(t *testing.T) {
	x := NewLexicon()
	pieces := []string{
		"a",
		"Word",
		"7",
		"instructions",
		strings.Repeat("x", 61),
		" ",
		"\n",
		"\r",
		"\t",
		".",
		",",
		`"`,
		"/",
		"-",
		"_",
		"#",
		";",
		`\`,
		"%",
		"&",
		`\n`,
		`\u0041`,
		"%41",
		"&amp;",
		"&#65;",
		"é",
		"\u200d",
		"忽",
		"\x00",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 80).Draw(t, "pieces"), ""))
		var fast, slow Lexer
		fast.Reset(x, text)
		slow.Reset(x, text)
		var want []Token
		for !slow.Done() {
			want = slow.readWord(want)
		}
		if got := fast.split(make([]Token, 0, 256)); !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	})
}
