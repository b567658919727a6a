package outline

import (
	"strings"
)

const anchorStart = "[](#"

// cutAnchors takes the anchors off the end of a line.
func cutAnchors(line string) (text string, anchors []string) {
	for strings.HasSuffix(line, ")") {
		at := strings.LastIndex(line, anchorStart)
		if at < 0 || at > 0 && line[at-1] == '\\' || at+len("[]")+destinationLength(line[at+len("[]"):]) != len(line) {
			break
		}
		anchor := strings.ReplaceAll(line[at+len(anchorStart):len(line)-len(")")], `\`, "")
		anchors = append([]string{anchor}, anchors...)
		line = strings.TrimSuffix(line[:at], " ")
	}
	return line, anchors
}

// destinationLength returns the length of the "(address)" that s starts with, or 0.
func destinationLength(s string) int {
	if !strings.HasPrefix(s, "(http") && !strings.HasPrefix(s, "(#") {
		return 0
	}
	depth := 0
	for i := 0; i < len(s) && s[i] > ' ' && depth <= 2; i++ {
		switch s[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// WithoutAnchors returns Markdown with its anchors taken out.
func WithoutAnchors(markdown string) string {
	if !strings.Contains(markdown, anchorStart) {
		return markdown
	}
	return editLines(markdown, func(line string) string {
		text, _ := cutAnchors(line)
		return text
	})
}

// WithoutLinks returns Markdown with each link as its text, and no anchors. Images stay.
func WithoutLinks(markdown string) string {
	return editLines(markdown, func(line string) string {
		text, _ := cutAnchors(line)
		return unlink(text)
	})
}

// editLines changes the lines outside code blocks.
func editLines(markdown string, edit func(line string) string) string {
	var out strings.Builder
	out.Grow(len(markdown))
	var fence Fence
	for line := range strings.Lines(markdown) {
		if fence.Advance(line) {
			out.WriteString(line)
			continue
		}
		text := strings.TrimSuffix(line, "\n")
		out.WriteString(edit(text))
		out.WriteString(line[len(text):])
	}
	return out.String()
}

// unlink gives each link of a line as its text.
func unlink(line string) string {
	if !strings.Contains(line, "](") {
		return line
	}
	out := make([]byte, 0, len(line))
	var opened []int // places in out, or -1 for an image
	for line != "" {
		n := tokenLength(line)
		switch last := len(opened) - 1; {
		case strings.HasPrefix(line, "!["):
			opened, n = append(opened, -1), len("![")
		case line[0] == '[':
			opened = append(opened, len(out))
		case line[0] == ']' && last >= 0:
			start, target := opened[last], destinationLength(line[1:])
			opened, n = opened[:last], 1+target
			if start >= 0 && target > 0 {
				out, line = append(out[:start], out[start+1:]...), line[n:]
				continue
			}
		}
		out, line = append(out, line[:n]...), line[n:]
	}
	return string(out)
}

// tokenLength returns the length of the escape or code span that s starts with, or else 1.
func tokenLength(s string) int {
	switch s[0] {
	case '\\':
		return min(2, len(s))
	case '`':
		ticks := s[:len(s)-len(strings.TrimLeft(s, "`"))]
		if end := strings.Index(s[len(ticks):], ticks); end >= 0 {
			return end + 2*len(ticks)
		}
		return len(s) // the extractor escapes a backtick that opens nothing
	default:
		return 1
	}
}

// plain returns a heading without its links, emphasis, escapes and the marks of its code spans.
func plain(heading string) string {
	var out strings.Builder
	for rest := unlink(heading); rest != ""; {
		token := rest[:tokenLength(rest)]
		rest = rest[len(token):]
		standsAlone := strings.HasSuffix(out.String(), " ") && strings.HasPrefix(rest, " ")
		switch {
		case token[0] == '`':
			out.WriteString(strings.TrimSpace(strings.Trim(token, "`")))
		case token[0] == '\\' && len(token) == 2 && strings.ContainsRune(punctuation, rune(token[1])):
			out.WriteByte(token[1])
		case token == "*" && !standsAlone:
		default:
			out.WriteString(token)
		}
	}
	return strings.TrimSpace(out.String())
}

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
