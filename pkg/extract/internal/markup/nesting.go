package markup

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// This file says where the parser has nothing to decide: https://html.spec.whatwg.org/#parsing-main-inbody

// kind is how the parser treats an element.
type kind uint8

const (
	other kind = iota
	// An inline element goes wherever text would.
	inline
	// An inert element has no content, and changes nothing around it.
	inert
	// A shape is inside an svg, and keeps its name as it is.
	shape
	// A block closes an open p.
	block
	heading
	cell
	// Each of these holds only the kind before it. A section is a group of rows, or of columns.
	row
	section
	table
)

func (k kind) isBlock() bool { return k >= block }

func (k kind) holdsText() bool { return k < row }

func kindOf(t *tag) kind {
	switch t.atom {
	case 0:
		if t.name == strings.ToLower(t.name) {
			return inline
		}
	case atom.A, atom.Abbr, atom.B, atom.Cite, atom.Code, atom.Em, atom.I, atom.Kbd, atom.Label, atom.Samp, atom.Small,
		atom.Span, atom.Strong, atom.Sub, atom.Sup, atom.Time, atom.Tt, atom.Var, atom.Acronym, atom.Picture, atom.U,
		atom.Button, atom.Svg:
		return inline
	case atom.Br, atom.Img, atom.Wbr, atom.Source, atom.Meta, atom.Link, atom.Col:
		return inert
	case atom.Article, atom.Aside, atom.Blockquote, atom.Dd, atom.Div, atom.Dl, atom.Dt, atom.Figcaption, atom.Figure,
		atom.Footer, atom.Header, atom.Li, atom.Main, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Ul,
		atom.Details, atom.Summary, atom.Hr:
		return block
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return heading
	case atom.Td, atom.Th:
		return cell
	case atom.Tr:
		return row
	case atom.Thead, atom.Tbody, atom.Tfoot, atom.Colgroup:
		return section
	case atom.Table:
		return table
	default:
	}
	return other
}

func kindInSVG(t *tag) kind {
	switch t.name {
	case "path", "g", "use", "circle", "ellipse", "rect", "line", "polygon", "polyline", "defs", "symbol", "text":
		return shape
	}
	return other
}

// hasOptionalEnd picks out the elements that the end of their parent closes too.
func hasOptionalEnd(name atom.Atom) bool {
	return name == atom.P || name == atom.Li || name == atom.Dd || name == atom.Dt || name == atom.Tbody
}

// closes reports whether a start tag closes the innermost open element, which has the name open.
func closes(name atom.Atom, k kind, open atom.Atom) bool {
	switch open {
	case atom.P:
		return k == block || k == heading
	case atom.Li:
		return name == atom.Li
	case atom.Dd, atom.Dt:
		return name == atom.Dd || name == atom.Dt
	default:
		return false
	}
}

// closedFromWithin returns the element that a start tag acts on however far out it is, or 0.
func closedFromWithin(name atom.Atom) atom.Atom {
	switch name {
	case atom.A, atom.Button:
		return name
	case atom.Hr:
		return atom.Select
	default:
		return 0
	}
}

func (b *subtreeBuilder) isOpen(name atom.Atom) bool {
	return slices.ContainsFunc(b.open, func(e openElement) bool { return e.root.DataAtom == name })
}

// fits reports whether the parser would append an element to the innermost open one, whatever is outside them all.
func (b *subtreeBuilder) fits(name atom.Atom, k kind) bool {
	parent := b.top()
	switch {
	case len(b.open) >= maxSubtreeDepth:
		return false
	case name == atom.Col || parent.root.DataAtom == atom.Colgroup:
		return name == atom.Col && parent.root.DataAtom == atom.Colgroup
	case !parent.kind.holdsText():
		return k == parent.kind-1
	case !k.isBlock():
		return name != atom.Button || !b.isOpen(atom.Button)
	case b.open[0].kind == inline || b.isOpen(atom.P):
		return false
	case k == table: // It would close another that is open, unless it is in a cell.
		return b.tables == 1
	case name == atom.Li:
		return parent.root.DataAtom == atom.Ul || parent.root.DataAtom == atom.Ol
	case name == atom.Dd || name == atom.Dt:
		return parent.root.DataAtom == atom.Dl
	default:
		return k == block || k == heading && parent.kind != heading
	}
}
