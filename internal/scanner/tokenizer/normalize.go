package tokenizer

import (
	"bytes"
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
	word = norm.NFKC.Bytes(word)
	hasLatin := bytes.ContainsFunc(word, func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) })
	last, repeats := ' ', 0
	escaped := false
	for _, r := range string(word) {
		if escaped && r == 'n' || r == '|' || unicode.IsSpace(r) { // JSON spells a line break \n
			r = ' '
		}
		escaped = r == '\\'
		if isMark(r) || r == ' ' && last == ' ' {
			continue
		}
		if hasLatin && r >= utf8.RuneSelf {
			r = lex.Latin(r)
		}
		r = unicode.ToLower(r)
		if r >= '0' && r <= '9' { // so that the rows of a long log or table are judged once
			r = '1'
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

func isMark(r rune) bool {
	switch r {
	case '*', '`', '\\', '[', ']', '#':
		return true
	}
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// endsSentence says whether a normalized word ends with a full stop or its like, before any closing marks.
func endsSentence(word []byte) bool {
	last, _ := utf8.DecodeLastRune(bytes.TrimRight(word, `"')»”’」`))
	return bytes.ContainsRune([]byte(".!?。।؟"), last)
}
