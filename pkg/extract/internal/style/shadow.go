package style

import "golang.org/x/net/html"

// shadow is set in the sheet of a shadow root.
type shadow struct {
	// root is the template that holds the shadow tree. It stands for the host.
	root *html.Node
	// slot is set while one of the host's children is styled in it.
	slot *html.Node
}

// Shadow returns an empty sheet for the shadow root that a template declares. Compute on the template
// applies the rules for :host.
func (s *Sheet) Shadow(template *html.Node) *Sheet {
	return &Sheet{
		Load: s.Load, budget: s.budget, shadow: shadow{root: template},
		facts: s.page(template), rootFont: s.rootFont, doctype: s.doctype, unread: s.unread,
	}
}

// ComputeSlotted applies a shadow root's ::slotted rules to n, which a slot shows.
func (s *Sheet) ComputeSlotted(slot, n *html.Node, st *State) {
	s.slot = slot
	s.Compute(n, st)
	s.slot = nil
}

// parent returns n's parent as this sheet's selectors see it.
func (s *Sheet) parent(n *html.Node) *html.Node {
	switch {
	case n == s.root:
		return nil
	case s.slot != nil && n.Parent == s.root.Parent:
		return s.slot
	}
	return n.Parent
}
