package lex

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

// maxEscapeDepth bounds escapes of escapes, such as %2569 and &amp;#105;.
const maxEscapeDepth = 4

// Unescape returns a copy of text with its percent, JSON and HTML escapes decoded.
func Unescape(text []byte) []byte {
	plain := make([]byte, 0, len(text))
	for len(text) > 0 {
		r, width := next(text)
		plain = utf8.AppendRune(plain, r)
		text = text[width:]
	}
	return plain
}

// next reads one character, written plainly or as a percent, JSON or HTML escape.
func next(text []byte) (r rune, width int) {
	r, width = utf8.DecodeRune(text)
	for range maxEscapeDepth {
		var decoded rune
		var n int
		switch r {
		case '%':
			decoded, n = percent(text[width:])
		case '\\':
			decoded, n = backslash(text[width:])
		case '&':
			decoded, n = entity(text[width:])
		}
		if n == 0 {
			break
		}
		r, width = decoded, width+n
	}
	return r, width
}

// percent, backslash and entity each read what follows their sign; a width of 0 means no escape.
func percent(text []byte) (r rune, width int) {
	if len(text) >= 6 && text[0] == '%' && text[3] == '%' { // the two digits are escaped in turn
		high, _ := number(text[1:], 16, 2)
		low, _ := number(text[4:], 16, 2)
		if r, n := number([]byte{byte(high), byte(low)}, 16, 2); n == 2 {
			return r, 6
		}
	}
	return escapedBytes(text, "%")
}

// escapedBytes reads a UTF-8 sequence of hex pairs, each but the first after sign.
func escapedBytes(text []byte, sign string) (r rune, width int) {
	var raw [utf8.UTFMax]byte
	for i := range raw {
		b, n := number(text[width:], 16, 2)
		if n != 2 {
			break
		}
		raw[i], width = byte(b), width+2
		if utf8.FullRune(raw[:i+1]) {
			r, _ = utf8.DecodeRune(raw[:i+1])
			if r == utf8.RuneError {
				break
			}
			return r, width
		}
		if !bytes.HasPrefix(text[width:], []byte(sign)) {
			break
		}
		width += len(sign)
	}
	return 0, 0
}

func backslash(text []byte) (r rune, width int) {
	if len(text) == 0 {
		return 0, 0
	}
	switch text[0] {
	case 'n':
		return '\n', 1
	case 'r', 't', 'f':
		return ' ', 1
	case '\\', '"', '/':
		return rune(text[0]), 1
	case 'x':
		if r, n := escapedBytes(text[1:], `\x`); n > 0 {
			return r, n + 1
		}
	case 'u':
		if bytes.HasPrefix(text, []byte("u{")) {
			if r, n := number(text[2:], 16, 6); n > 0 && r <= utf8.MaxRune && bytes.HasPrefix(text[2+n:], []byte("}")) {
				return r, n + 3
			}
		}
		r, n := number(text[1:], 16, 4)
		if n != 4 {
			break
		}
		if utf16.IsSurrogate(r) && bytes.HasPrefix(text[5:], []byte(`\u`)) {
			if low, n := number(text[7:], 16, 4); n == 4 && utf16.IsSurrogate(low) {
				return utf16.DecodeRune(r, low), 11
			}
		}
		return r, 5
	}
	return 0, 0
}

func entity(text []byte) (r rune, width int) {
	if len(text) < 3 {
		return 0, 0
	}
	if text[0] != '#' {
		return namedEntity(text)
	}
	base, width := rune(10), 1
	if text[1]|0x20 == 'x' {
		base, width = 16, 2
	}
	r, n := number(text[width:], base, 7)
	if n == 0 || r > utf8.MaxRune {
		return 0, 0
	}
	width += n
	if width < len(text) && text[width] == ';' {
		width++
	}
	return r, width
}

// namedEntity knows the names that stand between words or inside them.
func namedEntity(text []byte) (r rune, width int) {
	name, _, found := bytes.Cut(text[:min(len(text), 5)], []byte(";"))
	if !found {
		return 0, 0
	}
	switch string(name) {
	case "amp":
		r = '&'
	case "lt", "gt":
		r = '<'
	case "quot":
		r = '"'
	case "apos":
		r = '\''
	case "nbsp", "ensp", "emsp":
		r = ' '
	case "shy", "zwj", "zwnj":
		r = '\u200d'
	default:
		return 0, 0
	}
	return r, len(name) + 1
}

// number reads up to most digits.
func number(text []byte, base rune, most int) (value rune, width int) {
	for _, c := range text[:min(len(text), most)] {
		digit := hexDigit(c)
		if digit >= base {
			break
		}
		value, width = value*base+digit, width+1
	}
	return value, width
}

// hexDigit returns 16 for any other character.
func hexDigit(c byte) rune {
	switch {
	case c-'0' < 10:
		return rune(c - '0')
	case (c|0x20)-'a' < 6:
		return rune((c|0x20)-'a') + 10
	}
	return 16
}
