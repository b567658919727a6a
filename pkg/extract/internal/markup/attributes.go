package markup

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/reuse"
)

// Attributes are most of a page's markup, and the parser spends six allocations on each. So a tag is
// read once however often it repeats, and the parser gets its number in place of its attributes.

const (
	// numberMark starts a tag's number. No valid UTF-8 has this byte, so a page cannot write it.
	numberMark = 0xfe
	// Tags past these limits go to the parser as they are.
	maxKnownTags, maxKnownAttributes = 1 << 15, 32
)

// tagTable numbers the distinct tags of a page, from 1.
type tagTable struct {
	numbers reuse.Table[string, int32]
	tags    []tag
	attrs   []html.Attribute
}

func (k *tagTable) reset() {
	k.numbers.Reset()
	clear(k.tags)
	clear(k.attrs)
	k.tags, k.attrs = k.tags[:0], k.attrs[:0]
}

// read returns the tag that s starts with. One that is new is read into t, and gets a number and a copy in the
// table if the parser can do without its attributes.
func (k *tagTable) read(s string, t *tag) (found *tag, isNew bool) {
	number := k.numbers.At(s[:strings.IndexByte(s, '>')+1])
	if *number > 0 {
		return &k.tags[*number-1], false
	}
	t.read(s)
	if t.raw == "" || len(k.tags) == maxKnownTags || len(t.attrs) > maxKnownAttributes || t.needsParser() {
		return t, true
	}
	t.number = len(k.tags) + 1
	start := len(k.attrs)
	k.attrs = append(k.attrs, t.attrs...)
	k.tags = append(k.tags, *t)
	known := &k.tags[t.number-1]
	known.attrs = slices.Clip(k.attrs[start:])
	*number = int32(t.number)
	return known, true
}

// attributes returns those of the tag whose number is spelled in digits.
func (k *tagTable) attributes(digits string) []html.Attribute {
	number, _ := strconv.Atoi(digits)
	return k.tags[number-1].attrs
}

// needsParser reports whether the parser acts on t's attributes, or has more to do to them than read has done.
func (t *tag) needsParser() bool {
	switch t.atom {
	case atom.Html, atom.Body, atom.Input, atom.Font, atom.AnnotationXml:
		return true
	default:
	}
	for i, a := range t.attrs {
		if a.Key == "xlink:href" || slices.ContainsFunc(t.attrs[:i], func(b html.Attribute) bool { return a.Key == b.Key }) {
			return true
		}
	}
	// The table looks no further than the first closing bracket.
	return strings.IndexByte(t.raw, '>') < len(t.raw)-1 || strings.IndexByte(t.raw, 0) >= 0 || t.unusual
}

// appendTag writes a start tag for the parser, under the given name.
func appendTag(out []byte, name string, t *tag) []byte {
	out = append(append(out, '<'), name...)
	if t.number == 0 || isFormatting(t.atom) { // The parser compares the attributes of formatting elements.
		return append(out, t.raw[1+len(t.name):]...)
	}
	if len(t.attrs) > 0 {
		out = strconv.AppendInt(append(out, ' ', numberMark), int64(t.number), 10)
	}
	if t.selfClosing {
		out = append(out, '/')
	}
	return append(out, '>')
}

func appendEndTag(out []byte, name string) []byte {
	return append(append(append(out, "</"...), name...), '>')
}
