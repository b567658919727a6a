package view

import (
	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
)

// slotsOf returns the names of the slots in n's declarative shadow root, or nil if it has none.
// A browser shows only those children of n that have a slot.
func slotsOf(n *html.Node) map[string]bool {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.DataAtom != atom.Template || markup.Attr(c, "shadowrootmode") == "" {
			continue
		}
		slots := map[string]bool{}
		for _, slot := range goquery.NewDocumentFromNode(c).Find("slot").Nodes {
			slots[markup.Attr(slot, "name")] = true
		}
		return slots
	}
	return nil
}
