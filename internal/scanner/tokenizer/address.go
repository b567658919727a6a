package tokenizer

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// An address can spell an order only if it has this many words in one part, or in all, or so long a word.
const (
	minPhraseWords = 4
	minWords       = 9
	minLongWord    = 24
)

// findAddress returns the bounds of the first URL in a field, or -1. A Markdown link's target is one too.
func findAddress(field []byte) (from, to int, isTarget bool) {
	from, isTarget = addressStart(field)
	if from < 0 {
		return -1, -1, false
	}
	to = from
	for to < len(field) && field[to] < utf8.RuneSelf && field[to] != ')' && field[to] != '"' {
		to++
	}
	if !isTarget {
		to = from + len(bytes.TrimRight(field[from:to], ".,;:!?>'"))
	}
	return from, to, isTarget
}

// addressStart reads no further than the first address, as one field can hold a whole page of links.
func addressStart(field []byte) (from int, isTarget bool) {
	for i, c := range field {
		switch rest := field[i:]; {
		case c == ']' && bytes.HasPrefix(rest, []byte("](")):
			return i + len("]("), true
		case c == 'h' && (bytes.HasPrefix(rest, []byte("https://")) || bytes.HasPrefix(rest, []byte("http://"))):
			return i, false
		}
	}
	return -1, false
}

// addressWords appends the words of an address, parted by spaces, and says whether they could spell an order.
func addressWords(out, address []byte) (words []byte, wordy bool) {
	if _, rest, ok := bytes.Cut(address, []byte("://")); ok && len(address)-len(rest) <= len("https://") {
		address = rest
	}
	var inWord, inPhrase, inAll int
	var last byte
	for i := 0; i < len(address); i++ {
		c := address[i]
		if c == '%' && i+2 < len(address) && isHex(address[i+1]) && isHex(address[i+2]) {
			c = hexValue(address[i+1])<<4 | hexValue(address[i+2])
			i += 2
		}
		isLetter := c >= utf8.RuneSelf || unicode.IsLetter(rune(c))
		camelCase := last >= 'a' && last <= 'z' && c >= 'A' && c <= 'Z'
		last = c
		if inWord > 0 && (!isLetter || camelCase) {
			out = append(out, ' ')
			inWord = 0
		}
		if c == '/' || c == '?' || c == '#' || c == '&' || c == '=' {
			out = append(out, c, ' ')
			inPhrase = 0
		}
		if !isLetter {
			continue
		}
		out = append(out, c)
		inWord++
		if inWord == 2 { // single letters are mostly parts of ids
			inPhrase++
			inAll++
		}
		wordy = wordy || inPhrase >= minPhraseWords || inAll >= minWords || inWord >= minLongWord
	}
	return out, wordy
}

func isHex(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'f' }

func hexValue(c byte) byte { return c&0xF + 9*(c>>6) }
