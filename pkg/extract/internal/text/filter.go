// Package text holds the one character filter that all output passes through.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

const (
	nonJoiner    = '\u200c'
	joiner       = '\u200d'
	emojiVariant = '\ufe0f'
)

// String views b as a string without a copy. b must not change while the string is in use.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Append adds s to dst as valid UTF-8, without control, format and other invisible characters.
// Tabs and spaces stay, and every kind of line end becomes LF.
func Append(dst []byte, s string) []byte {
	for {
		n := unchangedLen(s)
		dst = append(dst, s[:n]...)
		if n == len(s) {
			return dst
		}
		r, size := utf8.DecodeRuneInString(s[n:])
		s = s[n+size:]
		switch {
		case r == '\r' && strings.HasPrefix(s, "\n"):
		case isLineEnd(r):
			dst = append(dst, '\n')
		case shows(r, dst, s):
			dst = utf8.AppendRune(dst, r)
		}
	}
}

// filtered is 1 for the bytes that Append cannot copy as they are.
var filtered = func() (table [256]uint8) {
	for c := range table {
		if !isPrintable(byte(c)) && c != '\n' && c != '\t' {
			table[c] = 1
		}
	}
	return table
}()

func isPrintable(c byte) bool { return ' ' <= c && c <= '~' }

// unchangedLen returns how much of s needs no filtering. Every script and style passes through here,
// and testing four bytes a step saves about 1% of an extraction.
func unchangedLen(s string) int {
	rest := s
	for len(rest) >= 4 && filtered[rest[0]]|filtered[rest[1]]|filtered[rest[2]]|filtered[rest[3]] == 0 {
		rest = rest[4:]
	}
	for rest != "" && filtered[rest[0]] == 0 {
		rest = rest[1:]
	}
	return len(s) - len(rest)
}

// AppendCollapsed is Append with each run of white space turned into one space. It adds no space
// at dst[lineStart], nor after a space or a line end.
func AppendCollapsed(dst []byte, lineStart int, s string) []byte {
	for i := 0; i < len(s); {
		start := i
		// The OR of two printable bytes is a space only if both are spaces.
		for last := byte(' '); i < len(s) && isPrintable(s[i]) && s[i]|last != ' '; i++ {
			last = s[i]
		}
		dst = append(dst, s[start:i]...)
		if i == len(s) {
			break
		}
		r, size := rune(s[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(s[i:])
		}
		i += size
		if unicode.IsSpace(r) {
			if n := len(dst); n > lineStart && dst[n-1] > ' ' {
				dst = append(dst, ' ')
			}
			for i < len(s) && (s[i] == ' ' || s[i] == '\n' || s[i] == '\t') {
				i++
			}
		} else if shows(r, dst, s[i:]) {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

func isLineEnd(r rune) bool {
	return r == '\r' || r == '\v' || r == '\f' || r == 0x85 || r == 0x2028 || r == 0x2029
}

// shows reports whether r, which is not printable ASCII, stays between before and after.
func shows(r rune, before []byte, after string) bool {
	switch {
	case r < 0xa0:
		return false
	case r < 0x34f:
		return r != 0xad
	case r >= 0x2010 && r < 0x2028, r >= 0x2070 && r < 0x3164, r > 0x3164 && r < 0xfe00:
		return true
	case r == joiner, r == nonJoiner, r == emojiVariant:
		return spells(r, before, after)
	}
	return !unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// spells reports whether a joiner is part of a word's or an emoji's spelling.
func spells(r rune, before []byte, after string) bool {
	prev, size := utf8.DecodeLastRune(before)
	next, nextSize := utf8.DecodeRuneInString(after)
	if r == emojiVariant {
		earlier, _ := utf8.DecodeLastRune(before[:len(before)-size])
		later, _ := utf8.DecodeRuneInString(after[nextSize:])
		return isEmoji(prev) && (earlier == joiner || next == joiner && isEmoji(later))
	}
	if r == joiner && (isEmoji(prev) || prev == emojiVariant) && isEmoji(next) {
		return true
	}
	// Some Indic letters are written with a joiner after the final mark of a word.
	return usesJoiners(prev) && (usesJoiners(next) || unicode.IsMark(prev) && !unicode.IsLetter(next))
}

func isEmoji(r rune) bool {
	return r >= 0x2194 && r <= 0x2b55 || r >= 0x1f300 && r <= 0x1faff
}

// usesJoiners covers the Arabic, Syriac, N'Ko and Indic blocks, Myanmar, Khmer and Mongolian.
func usesJoiners(r rune) bool {
	inBlock := r >= 0x600 && r <= 0xdff || r >= 0x1000 && r <= 0x109f || r >= 0x1780 && r <= 0x18af
	return inBlock && (unicode.IsLetter(r) || unicode.IsMark(r))
}
