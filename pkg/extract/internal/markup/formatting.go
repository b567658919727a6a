package markup

import "golang.org/x/net/html/atom"

// The parser reopens formatting elements, but forgets the first of four that have the same name and attributes. That
// changes what later end tags close: https://html.spec.whatwg.org/#push-onto-the-list-of-active-formatting-elements

// maxIdentical is how many identical formatting elements the parser keeps.
const maxIdentical = 3

// isFormatting leaves out a, of which only one is ever open.
func isFormatting(name atom.Atom) bool {
	switch name {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small,
		atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	default:
		return false
	}
}

// formattingList has the names of all formatting elements that may be on the parser's list, up to the number at which
// the next of that name may displace one.
type formattingList []atom.Atom

// open takes a start tag, and reports whether it may make the parser forget an earlier element.
func (l *formattingList) open(name atom.Atom) (mayDisplace bool) {
	if !isFormatting(name) {
		return false
	}
	same := 0
	for _, earlier := range *l {
		if earlier == name {
			same++
		}
	}
	if same == maxIdentical {
		return true
	}
	*l = append(*l, name)
	return false
}

// close takes off the innermost element, which its end tag has closed for certain.
func (l *formattingList) close(name atom.Atom) {
	if isFormatting(name) {
		*l = (*l)[:len(*l)-1]
	}
}
