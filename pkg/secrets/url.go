package secrets

import (
	"bytes"
	"encoding/hex"
	"regexp"
	"strings"
	"sync"
)

// maxEncodings is how many layers of percent-encoding are taken off.
const maxEncodings = 4

// InURL reports that any part of a URL holds a credential of a fixed format, plain or
// percent-encoded.
func InURL(rawURL string) bool {
	// URL parsers drop tabs and line breaks, which would join a key that was split by one.
	text := bytes.Map(func(r rune) rune {
		if r == '\t' || r == '\n' || r == '\r' {
			return -1
		}
		return r
	}, []byte(rawURL))
	for range maxEncodings + 1 {
		if len(credentials(text, false)) > 0 || hostHasAWSKey(text) {
			return true
		}
		// A form spells the spaces of a PEM delimiter as plus signs.
		if bytes.Contains(text, []byte("PRIVATE+KEY")) &&
			len(privateKeys(bytes.ReplaceAll(text, []byte("+"), []byte(" ")))) > 0 {
			return true
		}
		if bytes.IndexByte(text, '%') < 0 {
			break
		}
		text = percentDecode(text)
	}
	return false
}

// hostHasAWSKey finds the one format that survives the lower-casing of a host name.
func hostHasAWSKey(url []byte) bool {
	_, host, _ := bytes.Cut(url, []byte("//"))
	if end := bytes.IndexAny(host, "/?#"); end >= 0 {
		host = host[:end]
	}
	host = bytes.ToUpper(host)
	for _, s := range credentials(host, false) {
		if hasPrefix(host[s.start:], "AKIA") {
			return true
		}
	}
	return false
}

// percentDecode decodes in place. Unlike net/url it goes on past a stray percent sign.
func percentDecode(text []byte) []byte {
	out := text[:0]
	for i := 0; i < len(text); i++ {
		c := [1]byte{text[i]}
		if c[0] == '%' && i+2 < len(text) {
			if _, err := hex.Decode(c[:], text[i+1:i+3]); err == nil {
				i += 2
			}
		}
		out = append(out, c[0])
	}
	return out
}

var (
	userinfo    = lazyRegexp(`://[^\s/?#"]+@`)
	encodedWord = lazyRegexp(`[^\s"'\\]*%[^\s"'\\]*`)
)

// lazyRegexp keeps compiling out of the program's start.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Scrub makes a line fit for a log or an error reply. It replaces credentials, the userinfo of
// URLs and paths that identify the host, and makes paths in the workspace relative. Other
// absolute paths stay, since most are the paths of URLs.
func Scrub(line string, h Host) string {
	if strings.Contains(line, "@") {
		line = userinfo().ReplaceAllLiteralString(line, "://REDACTED@")
	}
	text, _ := Redact([]byte(line))
	if bytes.IndexByte(text, '%') >= 0 {
		text = encodedWord().ReplaceAllFunc(text, func(word []byte) []byte {
			if InURL(string(word)) {
				return []byte("REDACTED-url")
			}
			return word
		})
	}
	var plan []Edit
	for _, s := range h.paths(text) {
		switch s.rule {
		case HostPath, DevicePath:
			plan = append(plan, Edit{s.start, s.end, s.rule, s.rule.Placeholder()})
		case WorkspacePath:
			inside := normalPath(string(text[s.start:s.end]))[len(normalPath(h.Workspace)):]
			plan = append(plan, Edit{s.start, s.end, s.rule, "." + inside})
		}
	}
	return string(Apply(text, plan))
}
