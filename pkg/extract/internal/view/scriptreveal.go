package view

import (
	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
)

// shownByScript picks out a page that hides itself until its script or its style sheet has loaded.
func (w *walker) shownByScript(e *element) bool {
	if !w.page.CanChange() || e.isOverlay() {
		return false
	}
	if e.DataAtom == atom.Html || e.DataAtom == atom.Body {
		return true
	}
	return w.opts.RevealWrapper && (w.holdsLandmark(e.Node) || w.holdsMostParagraphs(e.Node))
}

// holdsLandmark reports whether n is, or wraps, the page's first landmark.
func (w *walker) holdsLandmark(n *html.Node) bool {
	if n.FirstChild == nil || !isBlock(n) {
		return false
	}
	if w.aroundLandmark == nil {
		w.aroundLandmark = map[*html.Node]bool{}
		for at := firstLandmark(w.page.Root); at != nil; at = at.Parent {
			w.aroundLandmark[at] = at.DataAtom != atom.H1
		}
	}
	return w.aroundLandmark[n]
}

// firstLandmark returns the first main element, or else the first article or top heading.
func firstLandmark(root *html.Node) *html.Node {
	var first *html.Node
	for n := range markup.Descendants(root) {
		if n.Type != html.ElementNode {
			continue
		}
		role := markup.Attr(n, "role")
		if n.DataAtom == atom.Main || role == "main" {
			return n
		}
		if first == nil && isLandmark(n, role) {
			first = n
		}
	}
	return first
}

// holdsMostParagraphs reports whether n has a heading and most of the page's paragraphs.
func (w *walker) holdsMostParagraphs(n *html.Node) bool {
	const enough = 3
	if w.aroundParagraphs == nil {
		w.aroundParagraphs = map[*html.Node]bool{}
		total := goquery.NewDocumentFromNode(w.page.Root).Find("p").Length()
		var visit func(n *html.Node, depth int) (paragraphs int, headed bool)
		visit = func(n *html.Node, depth int) (paragraphs int, headed bool) {
			for c := n.FirstChild; c != nil && depth < maxDepth; c = c.NextSibling {
				p, h := visit(c, depth+1)
				paragraphs, headed = paragraphs+p, headed || h
			}
			if headed && paragraphs >= enough && 2*paragraphs > total {
				w.aroundParagraphs[n] = true
			}
			if n.DataAtom == atom.P {
				paragraphs++
			}
			return paragraphs, headed || n.DataAtom == atom.H1 || n.DataAtom == atom.H2
		}
		visit(w.page.Root, 0)
	}
	return w.aroundParagraphs[n]
}
