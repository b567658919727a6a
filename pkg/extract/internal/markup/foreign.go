package markup

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/text"
)

// maxOpenElements is the parser's own limit.
const maxOpenElements = 512

// foreign holds the open SVG and MathML elements, among which the same bytes mean something else:
// https://html.spec.whatwg.org/#parsing-main-inforeign
type foreign []foreignElement

type foreignElement struct {
	name             string
	isSVG, holdsHTML bool
}

// active reports whether what comes next is SVG or MathML.
func (f foreign) active() bool { return len(f) > 0 && !f[len(f)-1].holdsHTML }

// start takes a start tag, and reports whether its element is foreign.
func (f *foreign) start(t *tag) bool {
	for f.active() && leavesForeign(t) {
		*f = (*f)[:len(*f)-1]
	}
	isSVG := t.atom == atom.Svg
	if f.active() {
		isSVG = (*f)[len(*f)-1].isSVG
	} else if !isSVG && t.atom != atom.Math {
		return false
	}
	if !t.selfClosing {
		*f = append(*f, foreignElement{t.name, isSVG, holdsHTML(t, isSVG)})
	}
	return true
}

// end takes an end tag, and reports whether it closes a foreign element. One that does not is
// taken to close the HTML around them.
func (f *foreign) end(t *tag) bool {
	for i, e := range slices.Backward(*f) {
		if len(e.name) == len(t.name) && strings.EqualFold(e.name, t.name) {
			*f = (*f)[:i]
			return true
		}
	}
	for f.active() {
		*f = (*f)[:len(*f)-1]
	}
	return false
}

func holdsHTML(t *tag, isSVG bool) bool {
	switch t.atom {
	case atom.Foreignobject, atom.Desc, atom.Title:
		return isSVG
	case atom.Mi, atom.Mo, atom.Mn, atom.Ms, atom.Mtext:
		return !isSVG
	case atom.AnnotationXml:
		encoding := strings.ToLower(t.get("encoding"))
		return !isSVG && (encoding == "text/html" || encoding == "application/xhtml+xml")
	default:
		return false
	}
}

func leavesForeign(t *tag) bool {
	switch t.atom {
	case atom.B, atom.Big, atom.Blockquote, atom.Body, atom.Br, atom.Center, atom.Code, atom.Dd, atom.Div, atom.Dl,
		atom.Dt, atom.Em, atom.Embed, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Head, atom.Hr, atom.I,
		atom.Img, atom.Li, atom.Listing, atom.Menu, atom.Meta, atom.Nobr, atom.Ol, atom.P, atom.Pre, atom.Ruby, atom.S,
		atom.Small, atom.Span, atom.Strong, atom.Strike, atom.Sub, atom.Sup, atom.Table, atom.Tt, atom.U, atom.Ul, atom.Var:
		return true
	case atom.Font:
		for _, a := range t.attrs {
			if a.Key == "color" || a.Key == "face" || a.Key == "size" {
				return true
			}
		}
	default:
	}
	return false
}

// foreignTextLen returns the length of the text and CDATA sections that s starts with.
// A foreign script, style or title has no raw text, so any tag ends it.
func foreignTextLen(s string) int {
	for rest := s; ; {
		_, after, _ := strings.Cut(rest, "<")
		switch {
		case after == "":
			return len(s)
		case strings.HasPrefix(after, "![CDATA["):
			_, rest, _ = strings.Cut(after, "]]>")
		case strings.HasPrefix(after, "!--"):
			_, rest = cutComment(after[len("!--"):])
		case after[0] == '/' || text.IsLetter(after[0]):
			return len(s) - len(after) - 1
		default:
			rest = after
		}
	}
}
