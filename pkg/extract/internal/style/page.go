package style

import "golang.org/x/net/html"

// pageFacts is what a few verdicts need to know of the whole page.
type pageFacts struct {
	unseenStyles bool // it has a style sheet that we could not read, or asks for the browser's dark colours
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
	s.facts = &pageFacts{unseenStyles: s.unread}
	for e := range n.Descendants() {
		if e.Type != html.ElementNode {
			continue
		}
		switch e.Data {
		case "script":
			s.facts.scripts = true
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
