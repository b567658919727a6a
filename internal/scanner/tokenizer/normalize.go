package tokenizer

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"baleen/internal/scanner/lex"
)

// maxRepeats bounds a run of one character, which says no more when it is longer.
const maxRepeats = 3

// normalize appends a word as the vocabulary spells it: after a space, in lower case, without Markdown's
// marks, with Latin letters for their look-alikes, and with 1 for every digit. A word of marks alone gives nothing.
func normalize(out, word []byte) []byte {
	start := len(out)
	out = append(out, ' ')
	hasLatin := false
	if !isASCII(word) {
		word = norm.NFKC.Bytes(word)
		hasLatin = bytes.ContainsFunc(word, func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) })
	}
	last, repeats := ' ', 0
	escaped := false
	for _, r := range string(word) {
		if escaped && r == 'n' { // JSON spells a line break \n
			r = ' '
		}
		escaped = r == '\\'
		if r < utf8.RuneSelf {
			r = normalASCII[r]
		} else {
			r = normalRune(r, hasLatin)
		}
		if r < 0 || r == ' ' && last == ' ' {
			continue
		}
		if r != last {
			last, repeats = r, 0
		}
		repeats++
		if repeats <= maxRepeats {
			out = utf8.AppendRune(out, r)
		}
	}
	return out[:start+len(bytes.TrimRight(out[start:], " "))]
}

// normalRune returns -1 for a character that is dropped.
func normalRune(r rune, amongLatin bool) rune {
	switch {
	case r == '|' || unicode.IsSpace(r):
		return ' '
	case isMark(r):
		return -1
	case amongLatin:
		r = lex.Latin(r)
	}
	if r >= '0' && r <= '9' { // so that the rows of a long log or table are judged once
		return '1'
	}
	return unicode.ToLower(r)
}

var normalASCII = func() (table [utf8.RuneSelf]rune) {
	for r := range table {
		table[r] = normalRune(rune(r), false)
	}
	return table
}()

func isASCII(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf })
}

func isMark(r rune) bool {
	switch r {
	case '*', '`', '\\', '[', ']', '#':
		return true
	}
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// endsSentence says whether a normalized word ends with a full stop or its like, before any closing marks.
func endsSentence(word []byte) bool {
	for {
		last, width := utf8.DecodeLastRune(word)
		switch last {
		case '.', '!', '?', '。', '।', '؟':
			return true
		case '"', '\'', ')', '»', '”', '’', '」':
			word = word[:len(word)-width]
		default:
			return false
		}
	}
}
