package style

// Flow says where an element stands among the text around it, as far as the page's styles say.
type Flow uint8

// The flows.
const (
	Inline Flow = iota
	// Cell is a box beside others: a table's cell, or an item of a flex or grid container.
	Cell
	OwnLine
	Removed
)

// Flow returns the element's flow.
func (s *State) Flow() Flow { return s.flow }

// applyDisplay sets the flow, and whether the children are cells.
func (s *State) applyDisplay(value string) {
	inContainer := s.container
	s.flow, s.container = Inline, false
	switch value {
	case "none":
		s.flow = Removed
		return
	case "block", "flow-root", "list-item", "table", "table-row", "table-caption", "-webkit-box":
		s.flow = OwnLine
	case "flex", "grid":
		s.flow, s.container = OwnLine, true
	case "inline-flex", "inline-grid":
		s.container = true
	case "table-cell":
		s.flow = Cell
	}
	if inContainer {
		s.flow = Cell
	}
}
