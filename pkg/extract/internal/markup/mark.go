package markup

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// mark stands on each side of a subtree's number. It is in no valid UTF-8, and no character reference gives it.
const mark = "\xff"

// appendMarked appends markup, with a mark in place of each subtree.
func appendMarked(out, markup []byte, subtrees []subtree) []byte {
	at := 0
	for number, s := range subtrees {
		out = append(out, markup[at:s.from]...)
		before, after := mark, mark
		if !s.kind.holdsText() { // where text would be moved out
			before, after = "<!--"+mark, mark+"-->"
		}
		out = append(strconv.AppendInt(append(out, before...), int64(number), 10), after...)
		at = s.to
	}
	return append(out, markup[at:]...)
}

// place is what lies around a node.
type place struct {
	depth int
	// closable are the elements that a start tag inside them can close.
	closable []atom.Atom
}

func (at place) inside(n *html.Node) place {
	at.depth++
	isClosable := n.DataAtom == atom.A || n.DataAtom == atom.Button || n.DataAtom == atom.Select
	if isClosable && !slices.Contains(at.closable, n.DataAtom) {
		at.closable = append(at.closable, n.DataAtom)
	}
	return at
}

// isClosedBy reports whether a start tag in s acts on an element around this place.
func (at place) isClosedBy(s subtree) bool {
	if len(at.closable) == 0 {
		return false
	}
	for n := range s.root.Descendants() {
		if slices.Contains(at.closable, closedFromWithin(n.DataAtom)) {
			return true
		}
	}
	return s.kind == inline && slices.Contains(at.closable, closedFromWithin(s.root.DataAtom))
}

// restore gives the elements below parent their attributes, and puts the subtrees in place of their marks. It reports
// false for a mark in a place where the parser does have something to decide, such as a link in a link.
func (p *Parser) restore(parent *html.Node, at place) bool {
	for n := parent.FirstChild; n != nil; {
		next := n.NextSibling
		switch {
		case n.Type == html.ElementNode:
			if len(n.Attr) == 1 && n.Attr[0].Key[0] == numberMark {
				n.Attr = p.known.attributes(n.Attr[0].Key[1:])
			}
			if !p.restore(n, at.inside(n)) {
				return false
			}
		case strings.Contains(n.Data, mark):
			if parent.Namespace != "" || at.depth+maxSubtreeDepth > maxOpenElements || !p.replaceMarks(n, at) {
				return false
			}
		}
		n = next
	}
	return true
}

// replaceMarks replaces a node with the text and the subtrees that it spells.
func (p *Parser) replaceMarks(marked *html.Node, at place) bool {
	parent := marked.Parent
	isOnlyChild := parent.FirstChild == parent.LastChild
	for rest := marked.Data; rest != ""; {
		var before, digits string
		before, rest, _ = strings.Cut(rest, mark)
		digits, rest, _ = strings.Cut(rest, mark)
		if before != "" {
			n := p.subtrees.nodes.next()
			n.Type, n.Data = html.TextNode, before
			parent.InsertBefore(n, marked)
		}
		if digits == "" {
			break
		}
		number, _ := strconv.Atoi(digits)
		s := p.subtrees.done[number]
		switch {
		case at.isClosedBy(s):
			return false
		case s.kind == inline:
			moveBefore(s.root, marked)
		case isOnlyChild && parent.DataAtom == s.root.DataAtom && before+rest == "":
			for s.root.FirstChild != nil {
				moveBefore(s.root.FirstChild, marked)
			}
		default: // The parser ignored the element's tag, or reopened a formatting element in it.
			return false
		}
	}
	parent.RemoveChild(marked)
	return true
}

func moveBefore(n, next *html.Node) {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
	next.Parent.InsertBefore(n, next)
}
