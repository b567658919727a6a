// Package sectext writes the part of the security text that comes before the Markdown.
package sectext

import (
	"bytes"
	"strings"

	"baleen/pkg/extract/internal/reuse"
	"baleen/pkg/extract/internal/text"
)

// Marker is the line that says what kind of text follows.
type Marker string

// Text that a reader does not see.
const (
	CSS             Marker = "[hidden:css]"
	ZeroSize        Marker = "[hidden:zero-size]"
	Offscreen       Marker = "[hidden:offscreen]"
	HiddenAttribute Marker = "[hidden:hidden-attribute]"
	AriaHidden      Marker = "[hidden:aria-hidden]"
	Dialog          Marker = "[hidden:dialog]"
	Script          Marker = "[hidden:script]"
	Style           Marker = "[hidden:style]"
	Noscript        Marker = "[hidden:noscript]"
	Template        Marker = "[hidden:template]"
	Frame           Marker = "[hidden:frame]"
	Embedded        Marker = "[hidden:embedded]"
	Title           Marker = "[hidden:title]"
	Comment         Marker = "[hidden:comment]"
	Doctype         Marker = "[hidden:doctype]"
	Meta            Marker = "[hidden:meta]"
	Unparsed        Marker = "[hidden:unparsed]"
	Attr            Marker = "[hidden:attr]"
	Header          Marker = "[hidden:header]"
	Tags            Marker = "[hidden:unicode-tags]"
	Source          Marker = "[hidden:source]"
)

// Text that a reader or the model sees.
const (
	Unrendered Marker = "[unrendered]"
	Visible    Marker = "[visible]"
	Links      Marker = "[links]"
	URL        Marker = "[url]"
)

// IsMarker reports whether line has the form of a marker.
func IsMarker(line string) bool {
	if len(line) < len(URL) || line[0] != '[' || line[len(line)-1] != ']' {
		return false
	}
	switch Marker(line) {
	case Unrendered, Visible, Links, URL:
		return true
	}
	return strings.HasPrefix(line, "[hidden:")
}

// HasMarker reports whether any line of s has the form of a marker.
func HasMarker(s string) bool {
	for at := 0; ; {
		i := strings.IndexByte(s[at:], '[')
		if i < 0 {
			return false
		}
		at += i
		line, _, _ := strings.Cut(s[at:], "\n")
		if (at == 0 || s[at-1] == '\n') && IsMarker(line) {
			return true
		}
		at += len(line)
	}
}

// Builder collects filtered text under markers. A line that would pass for a marker gets a backslash.
type Builder struct {
	buf       []byte
	marker    Marker
	lineStart int
	attrs     []byte
	seen      reuse.Table[string, bool] // the values in attrs
}

// Reset starts a new text in buf.
func (b *Builder) Reset(buf []byte) {
	b.seen.Reset()
	*b = Builder{buf: buf[:0], attrs: b.attrs[:0], seen: b.seen}
}

// Inline continues the current line with s, collapsing white space.
func (b *Builder) Inline(m Marker, s string) {
	if m != b.marker {
		if strings.TrimSpace(s) == "" {
			return
		}
		b.mark(m)
	}
	b.buf = text.AppendCollapsed(b.buf, b.lineStart, s)
}

// EndLine ends the line that Inline began, if any.
func (b *Builder) EndLine() {
	if len(b.buf) > b.lineStart {
		b.buf = endLines(bytes.TrimSuffix(b.buf, []byte(" ")), b.lineStart)
		b.lineStart = len(b.buf)
	}
}

// Lines adds s with its layout, on lines of its own.
func (b *Builder) Lines(m Marker, s string) {
	if s = strings.TrimSpace(s); s != "" {
		b.mark(m)
		b.buf = endLines(text.Append(b.buf, s), b.lineStart)
		b.lineStart = len(b.buf)
	}
}

// Verbatim adds s unfiltered, for a string that is stored as it came.
func (b *Builder) Verbatim(m Marker, s string) {
	if s != "" {
		b.mark(m)
		b.buf = endLines(append(b.buf, strings.ToValidUTF8(s, "\ufffd")...), b.lineStart)
		b.lineStart = len(b.buf)
	}
}

// Attribute adds a value to the one [hidden:attr] segment, unless it is there already.
func (b *Builder) Attribute(value string) {
	if seen := b.seen.At(value); value != "" && !*seen {
		*seen = true
		b.attrs = endLines(text.Append(b.attrs, value), len(b.attrs))
	}
}

// Finish returns the text, with the attribute values last. Call Reset before adding more.
func (b *Builder) Finish() []byte {
	b.EndLine()
	if len(b.attrs) > 0 {
		b.mark(Attr)
	}
	return append(b.buf, b.attrs...)
}

func (b *Builder) mark(m Marker) {
	b.EndLine()
	if m != b.marker {
		b.buf = append(append(b.buf, m...), '\n')
		b.marker, b.lineStart = m, len(b.buf)
	}
}

// endLines ends the lines in buf[from:], and escapes those that look like markers.
func endLines(buf []byte, from int) []byte {
	if !HasMarker(text.String(buf[from:])) {
		return append(buf, '\n')
	}
	lines := string(buf[from:])
	buf = buf[:from]
	for line := range strings.SplitSeq(lines, "\n") {
		if IsMarker(line) {
			buf = append(buf, '\\')
		}
		buf = append(append(buf, line...), '\n')
	}
	return buf
}
