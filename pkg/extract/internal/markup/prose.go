package markup

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// The parser reads text a byte at a time, yet asks of it only whether it is blank. So a long text
// passes through as its number between two marks.

const (
	// proseMark is in no valid UTF-8, and no character reference gives it.
	proseMark     = "\xfd"
	minProseBytes = 24
)

// prose holds the texts that were kept from the parser.
type prose []string

// appendText writes s for the parser.
func (p *prose) appendText(out []byte, s string) []byte {
	if len(s) < minProseBytes {
		return append(out, s...)
	}
	// A reference may stand for white space, and the parser has its own rules for CR and NUL.
	if first := skipSpace(s, 0); first == len(s) || s[first] == '&' || strings.IndexByte(s, '\r') >= 0 || strings.IndexByte(s, 0) >= 0 {
		return append(out, s...)
	}
	*p = append(*p, html.UnescapeString(s))
	return append(strconv.AppendInt(append(out, proseMark...), int64(len(*p)-1), 10), proseMark...)
}

// expand puts the texts back into one that comes from the parser.
func (p *prose) expand(s string) string {
	var joined strings.Builder
	for {
		before, rest, found := strings.Cut(s, proseMark)
		if !found && joined.Len() == 0 {
			return s
		}
		if joined.WriteString(before); !found {
			return joined.String()
		}
		digits, after, _ := strings.Cut(rest, proseMark)
		number, _ := strconv.Atoi(digits)
		if joined.Len() == 0 && after == "" {
			return (*p)[number]
		}
		joined.WriteString((*p)[number])
		s = after
	}
}
