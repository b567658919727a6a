package markup

import (
	"math"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Most of a page is ordinary elements, each closed in turn. Tree construction has nothing to decide about them, so
// their nodes are built during the prepass, and the parser gets a mark in their place (see mark.go). At anything else,
// the open elements are left to the parser.

const (
	maxSubtreeDepth = 64
	// unmarked stands for the start of a subtree that can have no mark of its own.
	unmarked = math.MaxInt
)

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
	// tables counts those whose end tag has not come.
	tables     int
	formatting formattingList
}

func (b *subtreeBuilder) reset() {
	clear(b.open[:cap(b.open)])
	clear(b.done)
	b.open, b.done = b.open[:0], b.done[:0]
	b.inLink, b.tables = false, 0
	b.formatting = b.formatting[:0]
	b.nodes.reset()
}

// giveUp leaves the open elements to the parser.
func (b *subtreeBuilder) giveUp() { b.open = b.open[:0] }

func (b *subtreeBuilder) top() *openElement { return &b.open[len(b.open)-1] }

func (b *subtreeBuilder) inSVG() bool { return len(b.open) > 0 && b.top().root.Namespace != "" }

// start takes a start tag, which the parser's input has between from and to.
func (b *subtreeBuilder) start(t *tag, from, to int) {
	k := kindOf(t)
	if b.inSVG() {
		k = kindInSVG(t)
	}
	switch t.atom {
	case atom.A:
		if b.inLink {
			k = other
		}
		b.inLink = true
	case atom.Table:
		b.tables++
	default:
	}
	mayDisplace := b.formatting.open(t.atom)
	isSVG := k == shape || t.atom == atom.Svg
	isEmpty := k == inert || t.atom == atom.Hr || k == shape && t.selfClosing
	if k == other || mayDisplace || t.number == 0 || t.selfClosing && !isEmpty {
		b.giveUp()
		return
	}
	for len(b.open) > 0 && closes(t.atom, k, b.top().root.DataAtom) {
		b.close(from, from)
	}
	if k == row && len(b.open) > 0 && b.top().kind == table {
		b.push(&tag{atom: atom.Tbody}, section, unmarked)
	}
	if len(b.open) > 0 && !b.fits(t.atom, k) {
		b.giveUp()
	}
	if k != inline {
		from = to
	}
	n := b.push(t, k, from)
	if isSVG {
		n.Namespace = "svg"
	}
	if isEmpty {
		b.close(to, to)
	}
}

// startRawText takes the start tag of a script or the like, whose end tag comes next.
func (b *subtreeBuilder) startRawText(t *tag) {
	if len(b.open) == 0 || t.number == 0 || t.selfClosing || b.inSVG() || !b.fits(t.atom, inert) {
		b.giveUp()
		return
	}
	b.push(t, inert, unmarked)
}

func (b *subtreeBuilder) push(t *tag, k kind, from int) *html.Node {
	name := t.name
	if t.atom != 0 {
		name = t.atom.String()
	}
	n := b.add(html.ElementNode, name)
	n.DataAtom, n.Attr = t.atom, t.attrs
	b.open = append(b.open, openElement{subtree: subtree{root: n, kind: k, from: from}, inner: len(b.done)})
	return n
}

// end takes an end tag, which the parser's input has between from and to.
func (b *subtreeBuilder) end(t *tag, from, to int) {
	b.inLink = b.inLink && t.atom != atom.A
	if t.atom == atom.Table {
		b.tables = max(b.tables-1, 0)
	}
	for i := len(b.open) - 1; i >= 0; i-- {
		e := &b.open[i]
		matches := e.root.DataAtom == t.atom && (t.atom != 0 || e.root.Data == t.name)
		if matches && (i == len(b.open)-1 || e.kind.isBlock()) {
			for len(b.open) > i {
				b.close(from, to)
			}
			return
		}
		if !hasOptionalEnd(e.root.DataAtom) {
			break
		}
	}
	b.giveUp()
}

// close ends the innermost open element at the tag between from and to.
func (b *subtreeBuilder) close(from, to int) {
	e := b.top()
	b.open = b.open[:len(b.open)-1]
	b.formatting.close(e.root.DataAtom)
	if len(b.open) > 0 && (e.holdsBlock || e.kind.isBlock()) {
		b.top().holdsBlock = true
	}
	switch {
	case e.kind.isBlock():
		e.to = from
	case e.kind == inline && !e.holdsBlock: // A block might close a p around it.
		e.to = to
	}
	if e.from < e.to {
		clear(b.done[e.inner:])
		b.done = append(b.done[:e.inner], e.subtree)
	}
}

// text takes all the text between two tags, as it is written.
func (b *subtreeBuilder) text(s string) {
	if len(b.open) == 0 {
		return
	}
	parent := b.top()
	if !parent.kind.holdsText() && skipSpace(s, 0) < len(s) || strings.IndexByte(s, 0) >= 0 {
		b.giveUp()
		return
	}
	if strings.IndexByte(s, '\r') >= 0 {
		s = lineEnds.Replace(s)
	}
	if strings.IndexByte(s, '&') >= 0 { // The library's own search goes rune by rune.
		s = html.UnescapeString(s)
	}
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
