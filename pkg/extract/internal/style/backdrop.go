package style

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
)

// backdrop is a picture or a tint among the children of a box, which may lie behind text.
type backdrop uint8

const (
	noBackdrop        backdrop = iota
	backdropInFlow             // it has a place of its own, so only a displaced box can lie over it
	backdropDisplaced          // any positioned box can lie over it
)

const (
	backdropReach = 12 // children, and levels in each, that are searched
	largestIcon   = 24 // pixels of width
)

// displaced reports a box that leaves its place in the flow, and so can overlap another.
func (s *Sheet) displaced() bool {
	return s.outOfFlow() || s.isSet(gridArea) || s.value(position) == "sticky" ||
		strings.HasPrefix(s.value(marginTop), "-") || strings.HasPrefix(s.value(marginTop), "calc") ||
		strings.HasPrefix(s.value(marginBottom), "-") || strings.HasPrefix(s.value(marginLeft), "-") ||
		s.isSet(transform) || s.isSet(translate) ||
		s.positioned() && (s.isSet(top) || s.isSet(bottom) || s.isSet(left) || s.isSet(right))
}

// layered reports a box that may lie over another, or hold boxes that do.
func (s *Sheet) layered() bool {
	return s.positioned() || s.isSet(gridArea) || strings.HasPrefix(s.value(marginTop), "-")
}

// applyBackdrop makes the background of the box at hand unknown, if the box can lie over a backdrop.
func (s *Sheet) applyBackdrop(p *paint, found backdrop) {
	p.backdrop = max(p.backdrop, found)
	if p.backdrop == backdropDisplaced || p.backdrop == backdropInFlow && s.displaced() {
		p.backTrust = unknown
	}
}

// backdropIn searches the first children of n for one that starts with paint instead of text.
// N is the element at hand, whose state is st, or its parent.
func (s *Sheet) backdropIn(n *html.Node, st *State) backdrop {
	found, known := s.backdrops[n]
	if known || n == nil {
		return found
	}
	for child, i := n.FirstChild, 0; child != nil && i < backdropReach; child, i = child.NextSibling, i+1 {
		if leaf := emptyLeaf(child); leaf != nil {
			found = max(found, s.backdropOf(child, leaf, *st))
		}
	}
	put(&s.backdrops, n, found)
	return found
}

// emptyLeaf returns the picture or the empty box with which n starts, or nil.
func emptyLeaf(n *html.Node) *html.Node {
	for depth := 0; n.Type == html.ElementNode && depth < backdropReach; depth++ {
		first := firstContent(n)
		if first != nil {
			n = first
			continue
		}
		if oneOf(n.Data, "img source video canvas iframe path div span") {
			return n
		}
		break
	}
	return nil
}

func firstContent(n *html.Node) *html.Node {
	first := n.FirstChild
	if first != nil && first.Type == html.TextNode && len(first.Data) < 256 && trim(first.Data) == "" {
		return first.NextSibling
	}
	return first
}

// backdropOf styles the boxes from n down to its leaf, and says what they are to the text around n.
func (s *Sheet) backdropOf(n, leaf *html.Node, st State) backdrop {
	defer s.restore(s.winners, s.current)
	var found backdrop
	place, contained := backdropInFlow, false
	for ; ; n = firstContent(n) {
		s.cascade(n, &st)
		if s.value(display) == "none" || s.isIcon(n, &st.own) {
			return found
		}
		if s.displaced() && !contained {
			place = backdropDisplaced
		}
		contained = contained || s.positioned()
		// An empty box that is laid over the page may wait for a script to put a picture in it.
		filled := n == leaf && (!oneOf(n.Data, "div span") || s.outOfFlow() && s.page(n).scripts)
		if filled || s.generatesPaint(n, &st) || s.paintsBox(n, st.own) {
			found = place
		}
		if n == leaf {
			return found
		}
	}
}

// isIcon reports a picture that is too narrow for text to lie on it.
func (s *Sheet) isIcon(n *html.Node, l *appearance) bool {
	if n.Data != "svg" && n.Data != "img" || s.keepsRoom(l, &horizontal) {
		return false
	}
	size := s.value(width)
	if n.Data == "svg" { // an img's attribute is often that of a placeholder
		size = cmp.Or(size, s.attribute(n, "width"))
	}
	pixels, ok := s.length(size, l, screenWidth)
	return ok && pixels <= largestIcon
}
