package markup

import (
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/text"
)

// These functions find where a construct ends, by https://html.spec.whatwg.org/#tokenization.

const maxAttributes = 512

// attribute is as written: raw covers the name, the value and its quotes.
type attribute struct{ name, value, raw string }

type tag struct {
	name        string
	atom        atom.Atom
	attrs       []attribute
	selfClosing bool
	// end is the offset after the closing bracket, or 0 if the source ends first.
	end int
}

func endsName(c byte) bool { return c <= '>' && (c == '>' || c == '/' || text.IsSpace(c)) }

func skipSpace(s string, i int) int {
	for i < len(s) && text.IsSpace(s[i]) {
		i++
	}
	return i
}

// read takes the tag whose name starts at s[i]. It gives up just past maxAttributes.
func (t *tag) read(s string, i int) {
	var lower [16]byte
	start := i
	for ; i < len(s) && !endsName(s[i]); i++ {
		c := s[i]
		if c-'A' < 26 {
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
			t.end = i + 1
			return
		}
		t.selfClosing = s[i] == '/'
		if endsName(s[i]) {
			i++
			continue
		}
		a := readAttribute(s, i)
		t.attrs = append(t.attrs, a)
		i += len(a.raw)
	}
}

func readAttribute(s string, start int) attribute {
	i := start + 1
	for i < len(s) && s[i] != '=' && !endsName(s[i]) {
		i++
	}
	name := s[start:i]
	if i = skipSpace(s, i); i == len(s) || s[i] != '=' {
		return attribute{name: name, raw: name}
	}
	i = skipSpace(s, i+1)
	if i < len(s) && (s[i] == '"' || s[i] == '\'') {
		n := strings.IndexByte(s[i+1:], s[i])
		if n < 0 {
			return attribute{name: name, raw: s[start:]}
		}
		return attribute{name, s[i+1 : i+1+n], s[start : i+2+n]}
	}
	from := i
	for i < len(s) && s[i] != '>' && !text.IsSpace(s[i]) {
		i++
	}
	return attribute{name, s[from:i], s[start:i]}
}

// get returns the decoded value of an attribute, or "".
func (t *tag) get(name string) string {
	for _, a := range t.attrs {
		if strings.EqualFold(a.name, name) {
			return html.UnescapeString(a.value)
		}
	}
	return ""
}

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
		if len(rest) > len(name)+1 && rest[0] == '/' && endsName(rest[len(name)+1]) && strings.EqualFold(rest[1:len(name)+1], name) {
			return i
		}
	}
}
