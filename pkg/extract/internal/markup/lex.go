package markup

import (
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/text"
)

// These functions find where a construct ends, by https://html.spec.whatwg.org/#tokenization.

const maxAttributes = 512

// tag is a start tag or an end tag.
type tag struct {
	// raw is the tag as written. It is empty if the source ends first.
	raw, name string
	// attrs have their names in lower case and their values decoded.
	attrs []html.Attribute
	// number is the tag's in the tagTable, or 0. bare counts the attributes without a value.
	number, bare int
	atom         atom.Atom
	selfClosing  bool
	// unusual says that the parser may decode an attribute differently.
	unusual bool
}

func endsName(c byte) bool { return c <= '>' && (c == '>' || c == '/' || text.IsSpace(c)) }

func skipSpace(s string, i int) int {
	for i < len(s) && text.IsSpace(s[i]) {
		i++
	}
	return i
}

// read takes the tag that s starts with. It gives up just past maxAttributes.
func (t *tag) read(s string) {
	var lower [16]byte
	start := len("<")
	if s[start] == '/' {
		start++
	}
	i := start
	for ; i < len(s) && !endsName(s[i]); i++ {
		c := s[i]
		if text.IsUpper(c) {
			c |= 0x20
		}
		lower[(i-start)%len(lower)] = c
	}
	*t = tag{name: s[start:i], attrs: t.attrs[:0]}
	if len(t.name) <= len(lower) {
		t.atom = atom.Lookup(lower[:len(t.name)])
	}
	for i < len(s) && len(t.attrs) <= maxAttributes {
		if s[i] == '>' {
			t.raw = s[:i+1]
			return
		}
		t.selfClosing = s[i] == '/'
		if endsName(s[i]) {
			i++
		} else {
			i = t.readAttribute(s, i)
		}
	}
}

// readAttribute takes the attribute at s[start], and returns where it ends.
func (t *tag) readAttribute(s string, start int) int {
	i, plain := start+1, isPlainInName(s[start])
	for ; i < len(s) && s[i] != '=' && !endsName(s[i]); i++ {
		plain = plain && isPlainInName(s[i])
	}
	name, value := s[start:i], ""
	if !plain {
		t.unusual = t.unusual || strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf })
		name = strings.ToLower(name)
	}
	if next := skipSpace(s, i); next < len(s) && s[next] == '=' {
		value, i = readValue(s, skipSpace(s, next+1))
	} else {
		t.bare++
	}
	t.unusual = t.unusual || strings.IndexByte(value, '\r') >= 0
	if strings.IndexByte(value, '&') >= 0 {
		t.unusual = t.unusual || hasUnusualReference(value)
		value = html.UnescapeString(value)
	}
	t.attrs = append(t.attrs, html.Attribute{Key: name, Val: value})
	return i
}

func isPlainInName(c byte) bool { return c < utf8.RuneSelf && !text.IsUpper(c) }

func readValue(s string, start int) (value string, end int) {
	if start < len(s) && (s[start] == '"' || s[start] == '\'') {
		n := strings.IndexByte(s[start+1:], s[start])
		if n < 0 {
			return "", len(s)
		}
		return s[start+1 : start+1+n], start + n + 2
	}
	for end = start; end < len(s) && s[end] != '>' && !text.IsSpace(s[end]); {
		end++
	}
	return s[start:end], end
}

// hasUnusualReference looks for an ampersand that may mean one thing in text and another in a value, as in "&copy=1".
func hasUnusualReference(value string) bool {
	for {
		_, rest, found := strings.Cut(value, "&")
		if !found {
			return false
		}
		if !text.HasAnyPrefix(rest, "quot;", "amp;", "#", "lt;", "gt;", " ") {
			return true
		}
		value = rest
	}
}

// get returns the value of an attribute, or "".
func (t *tag) get(name string) string { return Attr(&html.Node{Attr: t.attrs}, name) }

// cutComment splits what follows "<!--" into the comment and the rest.
func cutComment(s string) (comment, rest string) {
	for _, abrupt := range []string{">", "->"} {
		if after, ok := strings.CutPrefix(s, abrupt); ok {
			return "", after
		}
	}
	for i := 0; ; i++ {
		n := strings.Index(s[i:], "--")
		if n < 0 {
			return s, ""
		}
		i += n
		for _, end := range []string{"-->", "--!>"} {
			if after, ok := strings.CutPrefix(s[i:], end); ok {
				return s[:i], after
			}
		}
	}
}

// rawTextLen returns the length of the raw text that s starts with, up to the element's end tag.
func rawTextLen(s string, element atom.Atom) int {
	name := element.String()
	if element == atom.Plaintext {
		return len(s)
	}
	for i := 0; ; i++ {
		n := strings.IndexByte(s[i:], '<')
		if n < 0 {
			return len(s)
		}
		i += n
		rest := s[i+1:]
		if element == atom.Script && strings.HasPrefix(rest, "!--") {
			// From here on, a script can quote its own end tag. The tokenizer knows those rules.
			z := html.NewTokenizer(io.MultiReader(strings.NewReader("<script>"), strings.NewReader(s[i:])))
			z.Next()
			z.Next()
			return i + len(z.Raw())
		}
		if len(rest) > len(name)+1 && rest[0] == '/' && endsName(rest[len(name)+1]) &&
			strings.EqualFold(rest[1:len(name)+1], name) {
			return i
		}
	}
}
