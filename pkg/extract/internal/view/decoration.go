package view

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/text"
)

// isDecoration picks out what a reader sees but would not copy: form fields, permalink marks,
// copy buttons, line numbers and the way back from a footnote.
func (w *walker) isDecoration(e *element, s *scope) bool {
	switch e.DataAtom {
	case atom.Select, atom.Textarea:
		return true
	case atom.Button:
		caption := firstText(e.Node)
		if s.pre || len(caption) < 20 && text.ContainsAny(strings.ToLower(caption), "copy", "copied") {
			return true
		}
	case atom.A:
		if mark := firstText(e.Node); strings.Contains(e.href, "#") && len(mark) <= 6 && isAnchorMark(mark) {
			return true
		}
	default:
	}
	switch {
	case e.hints&decoration != 0: // Some themes put the permalink's class on a link around the whole heading.
		return e.DataAtom != atom.A || len(firstText(e.Node)) <= 4 || w.midLine()
	case e.hints&lineNumber != 0:
		return s.pre || e.DataAtom == atom.Td
	case e.hints&gutter != 0 && (s.pre || isBlock(e.Node)): // Some highlighters give these names to the code itself.
		return (s.pre || firstElement(e.NextSibling) != nil) && holdsOnlyNumbers(e.Node)
	}
	// A heading can be a link back to the table of contents.
	return e.role == "doc-backlink" && (w.inNote || w.Boxes[w.box].Kind != Heading) || e.hints&backLink != 0 && w.inNote
}

// holdsOnlyNumbers judges by an element's start, which is enough to tell line numbers from code.
func holdsOnlyNumbers(n *html.Node) bool {
	const enough = 16
	seen := 0
	for c := range markup.Descendants(n) {
		if c.Type == html.TextNode && strings.Trim(c.Data, "0123456789 \n") != "" {
			return false
		}
		seen++
		if seen == enough {
			break
		}
	}
	return true
}

func isAnchorMark(s string) bool {
	switch s {
	case "¶", "#", "§", "🔗", "⚓", "◆", "↩", "↩\ufe0e", "↑":
		return true
	}
	return false
}
