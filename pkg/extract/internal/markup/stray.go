package markup

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/reason"
)

// An end tag in an svg that matches none of its elements closes the svg if it matches an open HTML element,
// and is ignored if not. Only the parser knows which, so it is asked when the answer changes how text is read.

// maxProbes bounds the parses that this costs.
const maxProbes = 8

// strayTags tracks whether the prepass can be sure of being outside SVG and MathML.
type strayTags struct {
	unclosed int // svg and math elements whose end tag has not come
	unsure   bool
	probes   int
}

func (s *strayTags) start(t *tag) {
	if (t.atom == atom.Svg || t.atom == atom.Math) && !t.selfClosing {
		s.unclosed++
	}
}

func (s *strayTags) end(t *tag, isStray bool) {
	if t.atom == atom.Svg || t.atom == atom.Math {
		s.unclosed = max(s.unclosed-1, 0)
	}
	s.unsure = (s.unsure || isStray) && s.unclosed > 0
}

// settleForeign finds the open foreign elements before a start tag whose content may be raw text or markup.
func (p *prepass) settleForeign(t *tag) {
	if !p.stray.unsure || !hasRawText(t.atom) && t.atom != atom.Noscript {
		return
	}
	rest := p.src[p.pos:]
	if body := rest[:rawTextLen(rest, t.atom)]; foreignTextLen(body) == len(body) && !t.selfClosing {
		return // It holds no tag, so both readings agree.
	}
	p.stray.probes++
	if p.stray.probes > maxProbes {
		p.err = reason.New(reason.ContentTooLarge, "max-stray-tags")
		return
	}
	// The mark keeps a page from writing this name.
	const probe = "probe" + mark
	root, err := parse(append(slices.Clip(p.out), "<"+probe+">"...), p.opts)
	if err != nil {
		p.err = err
		return
	}
	p.foreign, p.stray.unsure = nil, false
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && n.Data == probe {
			p.foreign = foreignAround(n)
		}
	}
}

func foreignAround(n *html.Node) (open foreign) {
	for e := range n.Ancestors() {
		if e.Namespace != "" {
			t := &tag{name: e.Data, atom: atom.Lookup([]byte(strings.ToLower(e.Data))), attrs: e.Attr}
			isSVG := e.Namespace == "svg"
			open = append(open, foreignElement{t.name, isSVG, holdsHTML(t, isSVG)})
		}
	}
	slices.Reverse(open)
	return open
}
