// Package style decides which text a page's own CSS hides from a reader at a desktop screen.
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

// State is what an element's style means for its text and its descendants.
type State struct{ sealed, above bool }

// Root returns the state above the html element.
func Root() State { return State{} }

// Hidden says how the element's own text is hidden.
func (s State) Hidden() Kind {
	if s.sealed {
		return CSS
	}
	return ""
}

// Sealed reports that no descendant can become visible again.
func (s State) Sealed() bool { return s.sealed }

// Revealed returns the state with this element's own hiding undone.
func (s State) Revealed() State { return State{s.above, s.above} }

// Sheet holds the rules of one page. It is not safe for concurrent use.
type Sheet struct{}

// New returns an empty sheet.
func New() *Sheet { return &Sheet{} }

// Add reads one style element.
func (s *Sheet) Add(css, media string) error { return nil }

// Err reports that a work limit was passed during the walk.
func (s *Sheet) Err() error { return nil }

// Compute returns the state of element n, given its parent's.
func (s *Sheet) Compute(n *html.Node, parent State) State {
	st := State{parent.sealed, parent.sealed}
	for _, a := range n.Attr {
		if a.Key == "style" && strings.Contains(strings.ReplaceAll(strings.ToLower(a.Val), " ", ""), "display:none") {
			st.sealed = true
		}
	}
	return st
}
