package robots

import (
	"strconv"
	"strings"
)

// delimiters mean something else when percent-encoded, so their escapes are never decoded.
const delimiters = ":/?#[]@!$&()*+,;=%"

// encodePattern spells a pattern as a serialized URL would be spelled.
func encodePattern(pattern string) string {
	return reescape(pattern, func(c byte, escaped bool) bool {
		return escaped || c <= ' ' || c > '~' || c == '"' || c == '<' || c == '>'
	})
}

// decodePattern leaves "*" and a final "$" as the only operators (RFC 9309, section 2.2.3).
func decodePattern(pattern string) string {
	if body, anchored := strings.CutSuffix(pattern, "$"); anchored {
		return decode(body, "$") + "$"
	}
	return decode(pattern, "$")
}

func upperEscapes(path string) string {
	return reescape(path, func(_ byte, escaped bool) bool { return escaped })
}

// decode removes every escape that changes no meaning, and escapes the characters in literal.
func decode(s, literal string) string {
	return reescape(s, func(c byte, escaped bool) bool {
		if escaped {
			return strings.IndexByte(delimiters, c) >= 0
		}
		return strings.IndexByte(literal, c) >= 0
	})
}

// reescape writes each byte of s, or the byte that an escape stands for, either plainly or as an upper-case escape.
func reescape(s string, escape func(c byte, escaped bool) bool) string {
	const hex = "0123456789ABCDEF"
	out := make([]byte, 0, 256)
	for i := 0; i < len(s); i++ {
		c, escaped := s[i], false
		if c == '%' && i+2 < len(s) {
			if value, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, escaped = byte(value), true
				i += 2
			}
		}
		if escape(c, escaped) {
			out = append(out, '%', hex[c>>4], hex[c&15])
		} else {
			out = append(out, c)
		}
	}
	if string(out) == s {
		return s
	}
	return string(out)
}
