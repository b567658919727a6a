package style

import (
	"strings"

	"golang.org/x/net/html"
)

// pseudo is a set of the pseudo-elements that are boxes of their own. Empty, it means the element itself.
type pseudo uint8

const (
	pseudoBefore pseudo = 1 << iota
	pseudoAfter
)

// pseudoNamed takes what follows a selector's first colon.
func pseudoNamed(name string) pseudo {
	switch strings.TrimPrefix(name, ":") {
	case "before":
		return pseudoBefore
	case "after":
		return pseudoAfter
	}
	return 0
}

// generatesPaint reports that the element at hand has a ::before or an ::after that can change
// what lies behind text.
func (s *Sheet) generatesPaint(n *html.Node, st *State) bool {
	if s.generated == 0 {
		return false
	}
	paints := func() bool { return s.isSet(content) && s.paintsBox(n, st.own) }
	return s.generated&pseudoBefore != 0 && s.peek(n, pseudoBefore, st, paints) ||
		s.generated&pseudoAfter != 0 && s.peek(n, pseudoAfter, st, paints)
}

// paintsBox reports that the box at hand is shown, has an area, and differs from the background in l.
func (s *Sheet) paintsBox(n *html.Node, l appearance) bool {
	paints := s.showsImage(l.background) || s.isSet(boxShadow) || strings.Contains(s.value(content), "url(")
	if !paints && s.isSet(backgroundColour) {
		c, ok := s.colourOf(backgroundColour, s.value(backgroundColour))
		paints = !ok || over(c, l.background) != l.background
	}
	if !paints {
		return false
	}
	s.animate()
	s.applyText(n, &l)
	return !l.invisible && s.boxHiding(n, &l) == notHidden && !s.noRoom(&l, &vertical) && !s.noRoom(&l, &horizontal)
}
