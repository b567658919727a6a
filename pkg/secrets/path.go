package secrets

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// paths finds the absolute paths in text, in order.
func (h Host) paths(text []byte) []span {
	var spans []span
	for i := 0; i < len(text); i++ {
		c, rest := text[i], text[i:]
		drive := class[c]&letter != 0 &&
			(hasPrefix(rest[1:], `:\`) || hasPrefix(rest[1:], ":/") && !hasPrefix(rest[1:], "://"))
		switch {
		case c == ':' && hasPrefix(rest, "://"):
			if bytes.HasSuffix(text[:i], []byte("file")) || hasPrefix(rest, ":///") { // no host, as in unix: and sqlite:
				i += 2
			} else { // the path of a URL belongs to another host
				for i+1 < len(text) && text[i+1] > ' ' && strings.IndexByte("\"'<>\\", text[i+1]) < 0 {
					i++
				}
			}
			continue
		case c != '/' && c != '\\' && !drive, !startsPath(text, i):
			continue
		case c == '\\' && !hasPrefix(rest, `\\`):
			continue
		}
		end := h.pathEnd(text, i)
		if s, ok := h.matchPath(string(text[i:end])); ok {
			s.start, s.end = i, end
			spans = append(spans, s)
		}
		i = max(i, end-1)
	}
	return spans
}

// matchPath asks for two components, as "/" and "/project" are conventions and name no host.
func (h Host) matchPath(p string) (s span, ok bool) {
	components := strings.FieldsFunc(p, func(r rune) bool { return r == '/' || r == '\\' })
	switch {
	case len(components) < 2:
		return s, false
	case p[0] == '\\':
		// One letter is an escape in a quoted string, as in "\\d\\w".
		server := components[0]
		return span{rule: DevicePath}, len(server) > 1 && class[server[0]]&alnum != 0 || server == "?" || server == "."
	}
	s.rule, s.evidence = h.classify(p)
	return s, s.rule != GenericPath || !strings.HasPrefix(p, "//")
}

// startsPath reports that text[i] does not go on from a word, a relative path or a closing tag.
func startsPath(text []byte, i int) bool {
	if i == 0 || bytes.HasSuffix(text[:i], []byte("file://")) ||
		text[i] == '/' && bytes.HasSuffix(text[:i], []byte("://")) {
		return true
	}
	c := text[i-1]
	if class[c]&alnum != 0 {
		return i >= 2 && text[i-2] == '\\' && text[i] != '\\' || // after \n
			i >= 2 && text[i-2] == '-' && (i == 2 || text[i-3] <= ' ') || // after -I
			afterColour(text, i)
	}
	return strings.IndexByte(`./\~})]_`, c) < 0
}

// pathEnd reads a path. It has spaces only inside a folder that the host knows.
func (h Host) pathEnd(text []byte, start int) int {
	i := start + 1
	for _, dirs := range [][]string{{h.Workspace}, h.Prefixes, h.SystemPrefixes} {
		for _, dir := range dirs {
			if !strings.Contains(dir, " ") {
				continue
			}
			for _, spelling := range []string{dir, strings.ReplaceAll(dir, `\`, `\\`), normalPath(dir)} {
				if hasPrefix(text[start:], spelling) {
					i = max(i, start+len(spelling))
				}
			}
		}
	}
	windows := text[start] != '/'
	if windows {
		i = max(i, start+2)
	}
	known := i
	for i < len(text) {
		r, size := utf8.DecodeRune(text[i:])
		switch {
		case r == '\\' && windows && !hasPrefix(text[i:], `\"`):
		case r == '?' && text[i-1] == '\\', r == ':' && windows && hasPrefix(text[i+1:], `\`):
		case unicode.In(r, unicode.L, unicode.N, unicode.M), strings.ContainsRune("/._-+@%~$", r):
		default:
			return trimFullStops(text, known, i)
		}
		i += size
	}
	return trimFullStops(text, known, i)
}

// trimFullStops leaves out the end of a sentence, but not a last component of dots.
func trimFullStops(text []byte, start, end int) int {
	i := end
	for i > start && text[i-1] == '.' {
		i--
	}
	if text[i-1] == '/' && end-i == 2 {
		return end
	}
	return i
}
