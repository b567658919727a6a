package markup

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Most of a page is ordinary elements, each closed in turn. Tree construction has nothing to decide about them, so
// their nodes are built during the prepass, and the parser gets a mark in their place (see mark.go). At anything else,
// the open elements are left to the parser.

const maxSubtreeDepth = 64

// kind is how the parser treats an element: https://html.spec.whatwg.org/#parsing-main-inbody
type kind uint8

const (
	other kind = iota
	// An inline element goes wherever text would.
	inline
	void
	// A block closes an open p.
	block
	heading
	row
	cell
)

func kindOf(t *tag) kind {
	switch t.atom {
	case 0:
		if t.name == strings.ToLower(t.name) {
			return inline
		}
	case atom.A, atom.Abbr, atom.B, atom.Cite, atom.Code, atom.Em, atom.I, atom.Kbd, atom.Label, atom.Samp, atom.Small,
		atom.Span, atom.Strong, atom.Sub, atom.Sup, atom.Time, atom.Tt, atom.Var, atom.Acronym, atom.Picture:
		return inline
	case atom.Br, atom.Img, atom.Wbr:
		return void
	case atom.Article, atom.Aside, atom.Blockquote, atom.Dd, atom.Div, atom.Dl, atom.Dt, atom.Figcaption, atom.Figure,
		atom.Footer, atom.Header, atom.Li, atom.Main, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Ul:
		return block
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return heading
	case atom.Tr:
		return row
	case atom.Td, atom.Th:
		return cell
	default:
	}
	return other
}

// subtree is an element that was built, and the bytes of the parser's input that its mark replaces: all of an inline
// element, and the content of any other.
type subtree struct {
	root     *html.Node
	kind     kind
	from, to int
}

type openElement struct {
	subtree
	// inner is where the subtrees inside it start in done.
	inner      int
	holdsBlock bool
}

// subtreeBuilder follows the prepass through a page.
type subtreeBuilder struct {
	open []openElement
	// done holds the largest finished subtrees, in order.
	done  []subtree
	nodes nodePool
	// inLink says that the last tag of an a element was a start tag.
	inLink bool
}

func (b *subtreeBuilder) reset() {
	clear(b.open[:cap(b.open)])
	clear(b.done[:cap(b.done)])
	b.open, b.done = b.open[:0], b.done[:0]
	b.inLink = false
	b.nodes.reset()
}

// giveUp leaves the open elements to the parser.
func (b *subtreeBuilder) giveUp() { b.open = b.open[:0] }

func (b *subtreeBuilder) top() *openElement { return &b.open[len(b.open)-1] }

func (b *subtreeBuilder) isOpen(name atom.Atom) bool {
	for i := range b.open {
		if b.open[i].root.DataAtom == name {
			return true
		}
	}
	return false
}

// fits reports whether the parser would append an element to the innermost open one, whatever is outside them all.
func (b *subtreeBuilder) fits(name atom.Atom, k kind) bool {
	parent := b.top()
	switch {
	case len(b.open) == maxSubtreeDepth || k == row:
		return false
	case k == cell || parent.kind == row:
		return k == cell && parent.kind == row
	case k == inline || k == void:
		return true
	case b.open[0].kind == inline || b.isOpen(atom.P):
		return false
	case name == atom.Li:
		return parent.root.DataAtom == atom.Ul || parent.root.DataAtom == atom.Ol
	case name == atom.Dd || name == atom.Dt:
		return parent.root.DataAtom == atom.Dl
	default:
		return k != heading || parent.kind != heading
	}
}

// start takes a start tag, which the parser's input has between from and to.
func (b *subtreeBuilder) start(t *tag, from, to int) {
	k := kindOf(t)
	if t.atom == atom.A {
		if b.inLink {
			k = other
		}
		b.inLink = true
	}
	if k == other || t.number == 0 || t.selfClosing && k != void {
		b.giveUp()
		return
	}
	if len(b.open) > 0 && !b.fits(t.atom, k) {
		b.giveUp()
	}
	name := t.name
	if t.atom != 0 {
		name = t.atom.String()
	}
	n := b.add(html.ElementNode, name)
	n.DataAtom, n.Attr = t.atom, t.attrs
	if k == void {
		return
	}
	if k != inline {
		from = to
	}
	b.open = append(b.open, openElement{subtree: subtree{root: n, kind: k, from: from}, inner: len(b.done)})
}

// end takes an end tag, which the parser's input has between from and to.
func (b *subtreeBuilder) end(t *tag, from, to int) {
	b.inLink = b.inLink && t.atom != atom.A
	if len(b.open) == 0 {
		return
	}
	e := *b.top()
	if e.root.DataAtom != t.atom || t.atom == 0 && e.root.Data != t.name {
		b.giveUp()
		return
	}
	b.open = b.open[:len(b.open)-1]
	if len(b.open) > 0 && (e.holdsBlock || e.kind != inline) {
		b.top().holdsBlock = true
	}
	switch {
	case e.kind != inline:
		e.to = from
	case e.holdsBlock: // which might close a p around it
		return
	default:
		e.to = to
	}
	if e.from < e.to {
		b.done = append(b.done[:e.inner], e.subtree)
	}
}

// text takes all the text between two tags, as it is written.
func (b *subtreeBuilder) text(s string) {
	if len(b.open) == 0 {
		return
	}
	parent := b.top()
	if parent.kind == row && skipSpace(s, 0) < len(s) || strings.IndexByte(s, 0) >= 0 {
		b.giveUp()
		return
	}
	if strings.IndexByte(s, '\r') >= 0 {
		s = lineEnds.Replace(s)
	}
	s = html.UnescapeString(s)
	if parent.root.DataAtom == atom.Pre && parent.root.FirstChild == nil {
		s = strings.TrimPrefix(strings.TrimPrefix(s, "\r"), "\n")
	}
	if s != "" {
		b.add(html.TextNode, s)
	}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (b *subtreeBuilder) comment(s string) {
	if len(b.open) > 0 {
		b.add(html.CommentNode, s)
	}
}

// add returns a new node, which is in the innermost open element if there is one.
func (b *subtreeBuilder) add(kind html.NodeType, data string) *html.Node {
	n := b.nodes.next()
	n.Type, n.Data = kind, data
	if len(b.open) > 0 {
		b.top().root.AppendChild(n)
	}
	return n
}
