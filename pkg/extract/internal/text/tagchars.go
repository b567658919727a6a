package text

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Tag characters are invisible copies of ASCII, at this distance from it.
const tagOffset = 0xe0000

// DecodeTags returns what the tag characters in s spell, whether raw or as character references.
// Each unbroken run is a line. Several runs are repeated as one, in case they split a phrase.
func DecodeTags(s string) string {
	const lead, reference = "\xf3", "&#"
	var runs []byte
	raw, escaped := indexFrom(s, 0, lead), indexFrom(s, 0, reference)
	runEnd := 0
	for at := min(raw, escaped); at < len(s); at = min(raw, escaped) {
		var r rune
		var size int
		if at == raw {
			r, size = utf8.DecodeRuneInString(s[at:])
			raw = indexFrom(s, at+size, lead)
		} else {
			r, size = numericReference(s[at:])
			escaped = indexFrom(s, at+size, reference)
		}
		r -= tagOffset
		if r < ' ' || r > '~' {
			continue
		}
		if at > runEnd && len(runs) > 0 {
			runs = append(runs, '\n')
		}
		runs = append(runs, byte(r))
		runEnd = at + size
	}
	lines := string(runs)
	if strings.Contains(lines, "\n") {
		lines += "\n" + strings.ReplaceAll(lines, "\n", "")
	}
	return lines
}

// indexFrom returns where part next stands in s, or len(s).
func indexFrom(s string, from int, part string) int {
	if i := strings.Index(s[from:], part); i >= 0 {
		return from + i
	}
	return len(s)
}

// numericReference reads the reference that s starts with. Its semicolon is optional, as in a browser.
func numericReference(s string) (r rune, size int) {
	start, base := len("&#"), 10
	if start < len(s) && s[start]|0x20 == 'x' {
		start, base = start+1, 16
	}
	size = start
	for size < len(s) && (IsDigit(s[size]) || base == 16 && (s[size]|0x20)-'a' < 6) {
		size++
	}
	if number, err := strconv.ParseInt(s[start:size], base, 32); err == nil {
		r = rune(number)
	}
	if size < len(s) && s[size] == ';' {
		size++
	}
	return r, size
}
