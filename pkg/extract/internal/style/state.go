// Package style decides which text a page's CSS hides from a reader at a desktop screen.
//
// It lays nothing out. It runs the cascade for the properties that can hide text, and judges each
// element by its own values and those it inherits. Where the answer rests on something it cannot
// see, such as a style sheet that could not be had, the text counts as visible.
package style

import (
	"strings"

	"golang.org/x/net/html"
)

// Kind says how text is hidden. It is empty for visible text.
type Kind string

// The ways to hide text.
const (
	CSS       Kind = "css"
	ZeroSize  Kind = "zero-size"
	Offscreen Kind = "offscreen"
)

// The screen, in CSS pixels.
const (
	screenWidth  = 1440
	screenHeight = 900
	defaultFont  = 16
	smallestFont = 4 // that a reader can make out
)

// subtreeHiding is a Kind that no descendant can undo.
type subtreeHiding uint8

const (
	notHidden subtreeHiding = iota
	hiddenByCSS
	hiddenBySize
	hiddenOffscreen
)

// appearance is what an element hands down to its children.
type appearance struct {
	font, scale float32
	paint
	subtree             subtreeHiding
	invisible, indented bool
	anchored            bool // an absolute offset starts from a positioned box, not from the page
}

// State is what an element's style means for its text and for its descendants.
type State struct {
	own, inherited   appearance
	ancestors        keyFilter
	variables        *scope
	flow             Flow
	container        bool // it lays out its children as flex or grid items
	outOfFlow, fixed bool
	clickable        bool
	struck           bool
	raised, lowered  bool
}

// OutOfFlow reports a box that lies over the page, as a menu or a tooltip does.
func (s *State) OutOfFlow() bool { return s.outOfFlow }

// Fixed reports a box that is fixed to the screen, as a dialog or a drawer is.
func (s *State) Fixed() bool { return s.fixed }

// Clickable reports that the element sets the cursor of a link.
func (s *State) Clickable() bool { return s.clickable }

// Struck reports that the element draws a line through its text.
func (s *State) Struck() bool { return s.struck }

// Raised reports that the element is set as a superscript.
func (s *State) Raised() bool { return s.raised }

// Lowered reports that the element is set as a subscript.
func (s *State) Lowered() bool { return s.lowered }

// Root returns the state above the html element.
func Root() State {
	l := appearance{font: defaultFont, scale: 1, paint: defaultPaint()}
	return State{own: l, inherited: l}
}

// Hidden says how the element's own text is hidden.
func (s *State) Hidden() Kind {
	switch l := &s.own; {
	case l.subtree != notHidden:
		return [...]Kind{hiddenByCSS: CSS, hiddenBySize: ZeroSize, hiddenOffscreen: Offscreen}[l.subtree]
	case l.invisible, l.blends:
		return CSS
	case l.font*l.scale < smallestFont:
		return ZeroSize
	case l.indented:
		return Offscreen
	}
	return ""
}

// HidesSubtree reports that no descendant can become visible again.
func (s *State) HidesSubtree() bool { return s.own.subtree != notHidden }

// Reveal undoes the element's own hiding. What it inherits stays.
func (s *State) Reveal() {
	l, was := &s.own, &s.inherited
	l.subtree = was.subtree
	l.invisible, l.indented = was.invisible, was.indented
	if l.font*l.scale < smallestFont {
		l.font, l.scale = was.font, was.scale
	}
	if l.blends {
		l.paint = was.paint
	}
}

// Compute turns st, a copy of the parent's state, into that of element n. Once Err is set, all is hidden.
func (s *Sheet) Compute(n *html.Node, st *State) {
	st.inherited = st.own
	if st.own.subtree != notHidden {
		return
	}
	if n.Parent != nil && n.Parent.Type == html.DocumentNode {
		for before := n.PrevSibling; before != nil; before = before.PrevSibling {
			s.doctype = s.doctype || before.Type == html.DoctypeNode
		}
	}
	s.layers.rank()
	s.link()
	s.work -= workPerElement
	s.cascade(n, st)
	st.applyDisplay(s.value(display))
	st.outOfFlow, st.fixed = s.outOfFlow(), s.value(position) == "fixed"
	st.clickable = s.value(cursor) == "pointer"
	st.struck = strings.Contains(s.value(textDecoration), "line-through")
	st.raised, st.lowered = s.value(verticalAlign) == "super", s.value(verticalAlign) == "sub"
	l := &st.own
	if s.set != 0 {
		s.animate()
		s.applyText(n, l)
		l.subtree = s.boxHiding(n, l)
		if l.subtree == notHidden && s.collapsedGrid(n, st) {
			l.subtree = hiddenBySize
		}
		l.anchored = l.anchored || s.positioned() || s.isSet(transform)
	}
	s.applyPaint(n, st)
	if !s.chargeWork(0) {
		l.subtree = hiddenByCSS
	}
}

// applyText applies the inherited properties, which a descendant can set again.
func (s *Sheet) applyText(n *html.Node, l *appearance) {
	switch s.value(visibility) {
	case "hidden", "collapse":
		l.invisible = !s.awaitsEntrance(n, motion{scale: 1})
	case "visible", "initial":
		l.invisible = false
	}
	if size, ok := s.fontSize(n, l.font); ok {
		l.font = float32(size)
	}
	if n.Data == "html" {
		s.rootFont = float64(l.font)
		// A tiny root size is a unit for rem, and a linked sheet gives the text its size.
		if l.font < smallestFont && s.page(n).unseenStyles {
			l.font = defaultFont
		}
	}
	if v := s.value(textIndent); v != "" {
		indent, _ := s.length(v, l, screenWidth)
		indent += s.px(paddingLeft, l, 0)
		l.indented = indent <= -farAway || indent >= screenWidth && (indent > 2*screenWidth || s.clips(overflowX))
	}
}

func (s *Sheet) fontSize(n *html.Node, inherited float32) (float64, bool) {
	switch v := s.value(fontSize); v {
	case "":
		return 0, false
	case "smaller":
		return float64(inherited) / 1.2, true
	case "larger":
		return float64(inherited) * 1.2, true
	default:
		size, ok := units{em: float64(inherited), rem: s.rootFont, whole: float64(inherited)}.parse(v)
		if !ok {
			return defaultFont, true
		}
		if size < smallestFont && s.page(n).unseenStyles {
			// Layouts in rem often have a root of 100px, set where we cannot see it.
			size, _ = units{em: float64(inherited), rem: max(s.rootFont, 100), whole: float64(inherited)}.parse(v)
		}
		return size, true
	}
}
