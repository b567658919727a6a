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
	var active *html.Node
	hasScripts := len(w.page.Scripts) > 0
	if hasScripts {
		active = w.activeSibling(e.Node, s, parent)
	}
	if change := w.likelyChange(e, s, active != nil); change != 0 {
		changed := *parent
		s.sheet.ComputeAfter(change, e.Node, &changed)
		if changed.Hidden() == "" {
			s.css = changed
			return
		}
	}
	if hasScripts && (lacksOnlyModifier(e.Node, active) || isOpenedFromBelow(e, s, parent) ||
		w.controls.namesClassOf(e.Node) && !s.css.OutOfFlow()) {
		s.css.Reveal()
	}
}

// likelyChange returns what the reader or the page's scripts can be expected to do to a hidden element.
func (w *walker) likelyChange(e *element, s *scope, hasActiveSibling bool) (change style.Change) {
	if s.sheet.HasChoices() {
		change = style.Chosen
	}
	// Without a script nothing adds a class. What lies over the page is a menu or a tooltip, unless it is a slide.
	if len(w.page.Scripts) == 0 || s.css.OutOfFlow() && !hasActiveSibling {
		return change
	}
	fadesIn := s.css.Flow() != style.Removed && s.css.Hidden() == style.CSS
	if hasActiveSibling || fadesIn || w.controls.followsClickable(e.Node) {
		change |= style.Activated
	}
	return change | style.Loaded
}

// followsClickable reports whether n comes right after a short text that looks like a control.
func (cs *controls) followsClickable(n *html.Node) bool {
	prev, c := previousElement(n), cs.clickable
	return prev != nil && prev == cs.caption && c != nil && (prev == c || prev == c.Parent || prev == c.Parent.Parent)
}

// namesClassOf reports whether a control opens all the elements of a class that n has, such as a table's rows.
func (cs *controls) namesClassOf(n *html.Node) bool {
	for class := range strings.FieldsSeq(markup.Attr(n, "class")) {
		if cs.byPanelID["."+class] != nil || cs.byPanelID[class] != nil && cs.byPanelID[class].scripted {
			return true
		}
	}
	return false
}

// activeSibling returns the tab or slide that is shown in n's place, or nil: a sibling of n's kind, with a class
// such as "active".
func (w *walker) activeSibling(n *html.Node, s *scope, parent *style.State) *html.Node {
	active, known := w.activeChild[n.Parent]
	if !known {
		active = activeChild(n.Parent, s.sheet, parent)
		w.activeChild[n.Parent] = active
	}
	if active == nil || active == n || active.Data != n.Data {
		return nil
	}
	if kind := plainClasses(active); len(kind) > 0 && !slices.Contains(classesOf(n), kind[0]) {
		return nil
	}
	return active
}

func activeChild(n *html.Node, sheet *style.Sheet, state *style.State) *html.Node {
	const mostClasses = 256 // bytes, as they are read again for each sibling
	for c := range n.ChildNodes() {
		if len(markup.Attr(c, "class")) <= mostClasses && slices.ContainsFunc(classesOf(c), style.IsActiveClass) &&
			isShown(c, sheet, *state) {
			return c
		}
	}
	return nil
}

// lacksOnlyModifier reports whether all that sets n apart from the active one is a class such as "tab--active".
func lacksOnlyModifier(n, active *html.Node) bool {
	if active == nil || markup.HasAttr(n, "style") || !slices.Equal(classesOf(n), plainClasses(active)) {
		return false
	}
	return slices.ContainsFunc(classesOf(active), func(class string) bool {
		return style.IsActiveClass(class) && strings.ContainsAny(class, "-_")
	})
}

func classesOf(n *html.Node) []string { return strings.Fields(markup.Attr(n, "class")) }

func plainClasses(n *html.Node) []string { return slices.DeleteFunc(classesOf(n), style.IsActiveClass) }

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
	return parent.Hidden() == "" && !markup.HasAttr(n, "hidden")
}

// firstElement returns n or the first element among its later siblings.
func firstElement(n *html.Node) *html.Node {
	for n != nil && n.Type != html.ElementNode {
		n = n.NextSibling
	}
	return n
}
