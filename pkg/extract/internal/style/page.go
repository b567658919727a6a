package style

import (
	"strings"

	"golang.org/x/net/html"
)

// pageFacts is what a few verdicts need to know of the whole page.
type pageFacts struct {
	unseenStyles bool // it links or imports a style sheet, or asks for the browser's dark colours
	scripts      bool
}

// page looks through n's document on first use.
func (s *Sheet) page(n *html.Node) *pageFacts {
	if s.facts != nil {
		return s.facts
	}
	for n.Parent != nil {
		n = n.Parent
	}
	s.facts = &pageFacts{unseenStyles: s.imports}
	for e := range n.Descendants() {
		if e.Type != html.ElementNode {
			continue
		}
		switch e.Data {
		case "script":
			s.facts.scripts = true
		case "link":
			styles := oneOf("stylesheet", strings.ToLower(s.attribute(e, "rel"))) || s.attribute(e, "as") == "style"
			if styles && !strings.Contains(s.attribute(e, "href"), "//fonts.") {
				s.facts.unseenStyles = true
			}
		case "meta":
			if s.attribute(e, "name") == "color-scheme" && s.attribute(e, "content") == "dark" {
				s.facts.unseenStyles = true
			}
		}
		if s.facts.scripts && s.facts.unseenStyles {
			break
		}
	}
	return s.facts
}
