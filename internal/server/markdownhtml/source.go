package markdownhtml

import (
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/text"
)

// Patterns find the code here, since this layout is also for pages that are too large to parse.
var (
	fenceLine  = regexp.MustCompile("^[ >]*(```+)[^`]*$")
	inlineCode = regexp.MustCompile("`+[^`]+`+")
)

// Source returns the Markdown itself as HTML text, with the passage marked as by ForReader. A line of right-to-left
// words has that direction, but for its code.
func Source(markdown string, passage Passage) string {
	w := sourceWriter{markdown: markdown, marker: marker{Passage: passage}}
	start, openFence := 0, ""
	for line := range strings.Lines(markdown) {
		switch fence := fenceLine.FindStringSubmatch(line); {
		case fence != nil && openFence == "":
			openFence = fence[1]
		case fence != nil && len(fence[1]) >= len(openFence):
			openFence = ""
		case openFence == "" && Direction(inlineCode.ReplaceAllString(line, "")) == "rtl":
			w.rightToLeft(start, line)
		}
		start += len(line)
	}
	w.writeUpTo(len(markdown), "")
	return w.out.String()
}

type sourceWriter struct {
	markdown      string
	marker        marker
	written       int
	inRightToLeft bool
	out           strings.Builder
}

func (w *sourceWriter) rightToLeft(start int, line string) {
	w.writeUpTo(start, `<span dir="rtl">`)
	w.inRightToLeft = true
	for _, code := range inlineCode.FindAllStringIndex(line, -1) {
		w.writeUpTo(start+code[0], "<code>")
		w.writeUpTo(start+code[1], "</code>")
	}
	w.writeUpTo(start+len(line), "</span>")
	w.inRightToLeft = false
}

// writeUpTo writes the Markdown before an offset, and then a tag.
func (w *sourceWriter) writeUpTo(offset int, tag string) {
	escape := func(start, end int) string {
		escaped := html.EscapeString(w.markdown[start:end])
		if w.inRightToLeft {
			return markSuffixes(escaped)
		}
		return escaped
	}
	w.out.WriteString(w.marker.mark(text.NewSegment(w.written, offset), escape))
	w.out.WriteString(tag)
	w.written = offset
}
