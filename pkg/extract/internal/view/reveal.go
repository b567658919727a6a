package view

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/style"
)

// A style sheet hides tabs, collapsed parts and text that waits for a script in the same way as text that
// nobody is to see. The difference is in a second rule that shows them, and a way to make that rule apply.

// noteChoice remembers a visible element by which the reader can check an input or go to a target.
func (w *walker) noteChoice(e *element, s *scope, hasText bool) {
	switch {
	case e.DataAtom == atom.Input && s.hidden == "":
		s.sheet.ChooseInput(e.Node)
	case !hasText:
	case e.DataAtom == atom.Label:
		s.sheet.Choose(markup.Attr(e.Node, "for"))
		for c := range e.ChildNodes() {
			if c.DataAtom == atom.Input {
				s.sheet.ChooseInput(c)
			}
		}
	case e.DataAtom == atom.A && strings.HasPrefix(e.href, "#"):
		s.sheet.Choose(e.href)
	}
}

// revealByStyle shows an element that styles hide, if a reader gets to see it. Parent is the state above it.
func (w *walker) revealByStyle(e *element, s *scope, parent *style.State) {
	if e.isPopup() || s.css.Fixed() {
		return
	}
	var change style.Change
	if s.sheet.HasChoices() {
		change = style.Chosen
	}
	// Without a script nothing adds a class. What lies over the page is a menu or a tooltip.
	if len(w.page.Scripts) > 0 && !s.css.OutOfFlow() {
		change |= style.Loaded
		fadesIn := s.css.Flow() != style.Removed && s.css.Hidden() == style.CSS
		if fadesIn || w.controls.followsClickable(e.Node) {
			change |= style.Activated
		}
	}
	if change != 0 {
		changed := *parent
		s.sheet.ComputeAfter(change, e.Node, &changed)
		if changed.Hidden() == "" {
			s.css = changed
			return
		}
	}
	if len(w.page.Scripts) > 0 && (w.hasActiveTwin(e.Node, s, parent) || isOpenedFromBelow(e, s, parent)) {
		s.css.Reveal()
	}
}

// followsClickable reports whether n comes right after a short text that looks like a control.
func (cs *controls) followsClickable(n *html.Node) bool {
	prev, c := previousElement(n), cs.clickable
	return prev != nil && prev == cs.caption && c != nil && (prev == c || prev == c.Parent || prev == c.Parent.Parent)
}

// hasActiveTwin reports whether n is one of a set of tabs or slides: a sibling is shown that has n's classes,
// and one such as "active".
func (w *walker) hasActiveTwin(n *html.Node, s *scope, parent *style.State) bool {
	twin, known := w.activeChild[n.Parent]
	if !known {
		twin = activeChild(n.Parent, s.sheet, parent)
		w.activeChild[n.Parent] = twin
	}
	if twin.node == nil || twin.node == n || twin.node.Data != n.Data {
		return false
	}
	classes := strings.Fields(markup.Attr(n, "class"))
	return len(classes) == 0 && twin.class == "" || slices.Contains(classes, twin.class)
}

// activeElement is a shown element with a class such as "active". Its class is the first of its others.
type activeElement struct {
	node  *html.Node
	class string
}

func activeChild(n *html.Node, sheet *style.Sheet, state *style.State) activeElement {
	for c := range n.ChildNodes() {
		classes := strings.Fields(markup.Attr(c, "class"))
		if !slices.ContainsFunc(classes, style.IsActiveClass) || !isShown(c, sheet, *state) {
			continue
		}
		others := append(slices.DeleteFunc(classes, style.IsActiveClass), "")
		return activeElement{c, others[0]}
	}
	return activeElement{}
}

// isOpenedFromBelow reports whether a control such as "Read more" comes right after e, and names it.
func isOpenedFromBelow(e *element, s *scope, parent *style.State) bool {
	state := *parent
	// The control may stand in a paragraph of its own.
	for n, depth := firstElement(e.NextSibling), 0; n != nil && depth < 2 && e.id != ""; depth++ {
		var control element
		control.read(n)
		s.sheet.Compute(n, &state)
		if control.hidden || state.Hidden() != "" {
			return false
		}
		if control.panelID() == e.id && control.isControl() {
			return firstText(n) != ""
		}
		n = firstElement(n.FirstChild)
	}
	return false
}

func isShown(n *html.Node, sheet *style.Sheet, parent style.State) bool {
	sheet.Compute(n, &parent)
	return parent.Hidden() == "" && !hasAttr(n, "hidden")
}

// firstElement returns n or the first element among its later siblings.
func firstElement(n *html.Node) *html.Node {
	for n != nil && n.Type != html.ElementNode {
		n = n.NextSibling
	}
	return n
}
