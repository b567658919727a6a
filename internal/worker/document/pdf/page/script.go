package page

import "unicode"

// IsRightToLeft reports whether c is a letter of a script such as Arabic or Hebrew.
func IsRightToLeft(c rune) bool {
	return (0x590 <= c && c <= 0x8FF || 0xFB1D <= c && c <= 0xFDFF || 0xFE70 <= c && c <= 0xFEFC) && unicode.IsLetter(c)
}

// IsCJK reports whether c is a Chinese or Japanese character or punctuation mark, which no space follows.
func IsCJK(c rune) bool {
	return 0x2E80 <= c && c <= 0x312F || 0x3190 <= c && c <= 0x9FFF || 0xF900 <= c && c <= 0xFAFF ||
		0xFE30 <= c && c <= 0xFE4F || 0xFF00 <= c && c <= 0xFF9F || 0x20000 <= c && c <= 0x3FFFF
}
