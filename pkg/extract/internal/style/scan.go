package style

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Classes of bytes.
const (
	brace = 1 << iota
	semicolon
	comma
	space
	opaque // starts a string, a comment, an escape or a bracket
	closer
	nameByte
)

var class = func() (t [256]uint8) {
	for mask, members := range map[uint8]string{
		brace: "{}", semicolon: ";", comma: ",", space: " \t\n\r\f",
		opaque: `"'/\([`, closer: ")]", nameByte: "-_0123456789",
	} {
		for _, c := range []byte(members) {
			t[c] = mask
		}
	}
	for c := range t {
		if c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z' {
			t[c] = nameByte
		}
	}
	return t
}()

// find returns the index of the first byte of the given classes, from i on, that is in no string,
// comment, escape or bracket; or len(s). Tokens follow https://www.w3.org/TR/css-syntax-3/.
func find(s string, i int, classes uint8) int {
	stops := classes | opaque
	for i < len(s) {
		c := class[s[i]]
		switch {
		case c&stops == 0:
			i++
		case c != opaque:
			return i
		default:
			i = skip(s, i)
		}
	}
	return len(s)
}

// skip returns the end of the string, comment, escape or bracket that starts at s[i].
func skip(s string, i int) int {
	closers := make([]byte, 0, 16)
	for {
		for len(closers) > 0 && i+1 < len(s) && class[s[i]]&(opaque|brace|closer) == 0 {
			i++
		}
		switch c := s[i]; c {
		case '"', '\'':
			i = closing(s, i+1, c)
		case '\\':
			i++
		case '/':
			i = max(i, commentEnd(s, i)-1)
		case '(':
			if isBareURL(s, i) {
				i = closing(s, i+1, ')')
			} else {
				closers = append(closers, ')')
			}
		case '[', '{':
			closers = append(closers, c+2) // In ASCII, ] and } are two places after [ and {.
		case ')', ']', '}':
			if len(closers) > 0 && c == closers[len(closers)-1] {
				closers = closers[:len(closers)-1]
			}
		}
		i++
		if len(closers) == 0 || i >= len(s) {
			return min(i, len(s))
		}
	}
}

// closing returns the index of the byte that ends a string or a bare URL. A line break ends a string.
func closing(s string, i int, end byte) int {
	for ; i < len(s); i++ {
		switch c := s[i]; {
		case c == end, c == '\n' && end != ')':
			return i
		case c == '\\':
			i++
		}
	}
	return len(s)
}

func isBareURL(s string, paren int) bool {
	if paren < 3 || s[paren-1]|0x20 != 'l' || !strings.EqualFold(s[paren-3:paren], "url") {
		return false
	}
	rest := strings.TrimLeft(s[paren+1:], " \t\n\r\f")
	return rest != "" && rest[0] != '"' && rest[0] != '\''
}

// commentEnd returns the end of the comment that starts at s[i], or i if none does.
func commentEnd(s string, i int) int {
	if !strings.HasPrefix(s[i:], "/*") {
		return i
	}
	if n := strings.Index(s[i+2:], "*/"); n >= 0 {
		return i + n + 4
	}
	return len(s)
}

// skipSpace passes white space and comments.
func skipSpace(s string, i int) int {
	for i < len(s) {
		switch {
		case class[s[i]] == space:
			i++
		case s[i] == '/' && commentEnd(s, i) > i:
			i = commentEnd(s, i)
		default:
			return i
		}
	}
	return i
}

// nameEnd returns the end of the identifier that starts at s[i].
func nameEnd(s string, i int) int {
	for i < len(s) {
		switch {
		case class[s[i]] == nameByte:
			i++
		case s[i] == '\\':
			_, i = escape(s, i)
		default:
			return i
		}
	}
	return i
}

// escape decodes the escape whose backslash is s[i].
func escape(s string, i int) (r rune, end int) {
	i++
	for end = i; end < len(s) && end < i+6 && strings.IndexByte("0123456789abcdefABCDEF", s[end]) >= 0; {
		end++
	}
	if end == i {
		r, size := utf8.DecodeRuneInString(s[i:])
		return r, i + size
	}
	code, _ := strconv.ParseInt(s[i:end], 16, 32)
	if end < len(s) && class[s[end]] == space {
		end++
	}
	return rune(code), end
}

// appendPlain appends s with its escapes decoded and a space for each comment.
func appendPlain(out []byte, s string) []byte {
	for i := 0; i < len(s); {
		switch {
		case s[i] == '\\':
			var r rune
			r, i = escape(s, i)
			out = utf8.AppendRune(out, r)
		case s[i] == '/' && commentEnd(s, i) > i:
			out = append(out, ' ')
			i = commentEnd(s, i)
		default:
			out = append(out, s[i])
			i++
		}
	}
	return out
}

// plain returns s without escapes and comments.
func plain(s string) string {
	if strings.IndexByte(s, '\\') < 0 && !strings.Contains(s, "/*") {
		return s
	}
	return string(appendPlain(nil, s))
}

// normalized returns s plain, trimmed and in lower case.
func normalized(s string) string { return strings.ToLower(trim(plain(s))) }

// trim removes CSS's white space, which is less than Unicode's.
func trim(s string) string {
	for s != "" && class[s[0]] == space {
		s = s[1:]
	}
	for s != "" && class[s[len(s)-1]] == space {
		s = s[:len(s)-1]
	}
	return s
}

// cut returns the first part of s between separators, and what follows it.
func cut(s string, separators uint8) (part, rest string) {
	for s != "" && class[s[0]]&(separators|space) != 0 {
		s = s[1:]
	}
	end := find(s, 0, separators)
	return trim(s[:end]), s[end:]
}

// parts yields the parts of s between separators, but no empty one.
func parts(s string, separators uint8) iter.Seq[string] {
	return func(yield func(string) bool) {
		for part, rest := cut(s, separators); part != "" && yield(part); {
			part, rest = cut(rest, separators)
		}
	}
}

// splitCall splits "name(args)". The name is empty for a plain bracket, and both are for a word.
func splitCall(s string) (name, args string) {
	name, args, ok := strings.Cut(s, "(")
	if !ok {
		return "", ""
	}
	return name, strings.TrimSuffix(args, ")")
}
