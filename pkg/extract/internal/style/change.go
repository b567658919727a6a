package style

import (
	"strings"

	"golang.org/x/net/html"
)

// Change is a set of things that happen to a page at rest, and may bring text into view.
type Change uint8

// The changes.
const (
	// Chosen means that the reader has used the inputs and links that were given to Choose.
	Chosen Change = 1 << iota
	// Loaded means that the page's scripts have started, and have said so by a class or an attribute.
	Loaded
	// Activated means that a script has added a class such as "active" or "open".
	Activated
)

// changes holds what the reader can do, and the change at hand.
type changes struct {
	change       Change
	chosen       map[string]bool
	chosenInputs map[*html.Node]bool
}

// Choose says that the reader can check the input with an id, or follow a link to "#id".
func (s *Sheet) Choose(id string) {
	if id != "" && id != "#" && s.choices {
		put(&s.chosen, id, true)
	}
}

// ChooseInput says that the reader can check an input.
func (s *Sheet) ChooseInput(n *html.Node) { put(&s.chosenInputs, n, true) }

// HasChoices reports whether the change Chosen can make a difference.
func (s *Sheet) HasChoices() bool { return s.choices && len(s.chosen)+len(s.chosenInputs) > 0 }

// ComputeAfter is Compute for the page as it is after a change.
func (s *Sheet) ComputeAfter(change Change, n *html.Node, st *State) {
	s.change = change
	s.Compute(n, st)
	s.change = 0
}

// classChange returns the change that adds a class, or that removes it.
func classChange(name string) (change Change, added bool) {
	switch strings.TrimPrefix(strings.TrimPrefix(name, "is-"), "js-") {
	case "active", "open", "opened", "show", "shown", "visible", "in", "expanded", "selected", "current", "appear",
		"revealed", "animated", "in-view", "inview":
		return Activated, true
	case "collapsed", "closed":
		return Activated, false
	case "js", "has-js", "loaded", "ready", "hydrated", "initialized":
		return Loaded, true
	case "no-js", "nojs", "loading", "preload", "ng-cloak":
		return Loaded, false
	}
	return 0, false
}

// IsActiveClass reports whether a class marks the tab or the slide that is shown, as "tab--active" does.
func IsActiveClass(name string) bool {
	change, added := classChange(name[strings.LastIndexAny(name, "-_")+1:])
	return change == Activated && added
}

// attributeChange returns the change that removes the attribute which a selector such as [v-cloak] asks for.
func attributeChange(selector string) Change {
	if strings.HasSuffix(selector, "cloak]") {
		return Loaded
	}
	return 0
}

// testChanged tests a part of a selector that the change at hand bears on.
func (s *Sheet) testChanged(p *part, n *html.Node) bool {
	switch {
	case p.op == hasClass:
		_, added := classChange(p.name)
		return added
	case p.change != Chosen:
		return false
	case p.op == isTarget:
		return s.chosen["#"+s.attribute(n, "id")]
	}
	checked := p.test.Match(n)
	if n.Data != "input" || !s.chosenInputs[n] && !s.chosen[s.attribute(n, "id")] {
		return checked
	}
	return !checked || s.attribute(n, "type") == "radio"
}
