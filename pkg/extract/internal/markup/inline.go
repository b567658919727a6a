package markup

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Most elements are links and spans that hold only text and one another, each closed in turn. Tree
// construction has nothing to decide about them, so they pass through the parser as part of the text:
// their tags start with foldMark for "<", and become nodes afterwards.
// This pays only on pages of highlighted code: without it, Python's manual takes a third more CPU.

const (
	// foldMark is in no valid UTF-8, and no character reference gives it.
	foldMark     = "\xff"
	maxFoldDepth = 8
)

// inlineFolder finds the elements to fold while the parser's input is written.
type inlineFolder struct {
	// open holds the inline elements that have begun since the last other markup.
	open  [maxFoldDepth]openTag
	depth int
}

type openTag struct {
	atom   atom.Atom
	offset int
}

func isFoldable(t *tag) bool {
	switch t.atom {
	case atom.Span, atom.A, atom.Code, atom.Em, atom.Strong, atom.B, atom.I:
		return t.number > 0 && !t.selfClosing && t.name == t.atom.String()
	default:
		return false
	}
}

// start notes a start tag that is about to be written at offset.
func (f *inlineFolder) start(t *tag, offset int) {
	inLink := t.atom == atom.A && slices.ContainsFunc(f.open[:f.depth], func(o openTag) bool { return o.atom == atom.A })
	if f.depth == maxFoldDepth || inLink || !isFoldable(t) {
		f.depth = 0
		return
	}
	f.open[f.depth] = openTag{t.atom, offset}
	f.depth++
}

// end folds the element that t closes, if it can. The end tag stands at out[offset].
func (f *inlineFolder) end(t *tag, out []byte, offset int) {
	if f.depth == 0 || f.open[f.depth-1].atom != t.atom {
		f.depth = 0
		return
	}
	f.depth--
	out[f.open[f.depth].offset], out[offset] = foldMark[0], foldMark[0]
}

// restore gives the elements below parent their attributes, and unfolds its text. It reports false
// for a fold in a place where the parser does have something to decide, such as a link in a link.
func (p *Parser) restore(parent *html.Node, inLink bool) bool {
	for n := parent.FirstChild; n != nil; {
		next := n.NextSibling
		switch {
		case n.Type == html.ElementNode:
			if len(n.Attr) == 1 && n.Attr[0].Key[0] == numberMark {
				n.Attr = p.known.attributes(n.Attr[0].Key[1:])
			}
			if !p.restore(n, inLink || n.DataAtom == atom.A) {
				return false
			}
		case n.Type == html.TextNode && strings.Contains(n.Data, foldMark):
			if parent.Namespace != "" || !p.unfold(n, inLink) {
				return false
			}
		}
		n = next
	}
	return true
}

// unfold replaces a text node with the nodes that it spells.
func (p *Parser) unfold(folded *html.Node, inLink bool) bool {
	parent, before := folded.Parent, folded
	add := func(kind html.NodeType, data string) *html.Node {
		n := p.newNode()
		n.Type, n.Data = kind, data
		if parent == before.Parent {
			parent.InsertBefore(n, before)
		} else {
			parent.AppendChild(n)
		}
		return n
	}
	for rest := folded.Data; rest != ""; {
		if rest[0] != foldMark[0] {
			content, _, _ := strings.Cut(rest, foldMark)
			add(html.TextNode, content)
			rest = rest[len(content):]
			continue
		}
		end := strings.IndexByte(rest, '>')
		if rest[1] == '/' {
			parent = parent.Parent
		} else {
			name, number, numbered := strings.Cut(rest[1:end], " ")
			parent = add(html.ElementNode, name)
			parent.DataAtom = atom.Lookup([]byte(name))
			if inLink && parent.DataAtom == atom.A {
				return false
			}
			if numbered {
				parent.Attr = p.known.attributes(number[1:])
			}
		}
		rest = rest[end+1:]
	}
	folded.Parent.RemoveChild(folded)
	return true
}

// newNode takes a node from a batch, which the next page reuses.
func (p *Parser) newNode() *html.Node {
	const leastBatch, largestBatch = 256, 8192
	if len(p.nodes) == cap(p.nodes) {
		p.nodes = make([]html.Node, 0, min(max(2*cap(p.nodes), leastBatch), largestBatch))
	}
	p.nodes = p.nodes[:len(p.nodes)+1]
	return &p.nodes[len(p.nodes)-1]
}
