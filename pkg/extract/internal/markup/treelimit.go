package markup

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// treeLimit bounds the tree before it is built. Beyond the nodes that a page spells out, the parser
// clones each formatting element that was left open, with its attributes, whenever a tag closes it:
// https://html.spec.whatwg.org/#reconstruct-the-active-formatting-elements
type treeLimit struct {
	nodes int
	// cloned is the most memory that clones can take so far, and perTag what the next tag can add.
	cloned, perTag int
	// largestLink is the share of perTag for a elements, of which only one is ever open.
	largestLink int
	// blocks rises with each tag that can keep an end tag from its formatting element.
	blocks   int
	unclosed []formatting
	// stuck counts the formatting elements that are taken never to close, by their start tag.
	stuck map[string]int
}

type formatting struct {
	atom         atom.Atom
	raw          string
	size, blocks int
}

const (
	nodeBytes, attributeBytes = 112, 48
	// cloneBytesPerNode turns the node limit into a memory limit for clones.
	cloneBytesPerNode = 512
	// adoptionSteps is how many blocks an end tag can reach across.
	adoptionSteps = 8
)

func (g *treeLimit) exceeds(maxNodes int) bool {
	return g.nodes > maxNodes || g.cloned/cloneBytesPerNode > maxNodes
}

func (g *treeLimit) open(t *tag) {
	g.nodes++
	g.cloned += g.perTag
	size := nodeBytes + attributeBytes*len(t.attrs)
	if isFormatting(t.atom) {
		if len(g.unclosed) == adoptionSteps {
			g.markStuck()
		}
		g.unclosed = append(g.unclosed, formatting{t.atom, t.raw, size, g.blocks})
		g.perTag += size
		return
	}
	switch t.atom {
	case atom.A:
		g.perTag += max(size-g.largestLink, 0)
		g.largestLink = max(size, g.largestLink)
	case 0, atom.Span, atom.Br, atom.Img, atom.Svg, atom.Sup, atom.Sub:
	case atom.Table, atom.Td, atom.Th, atom.Caption, atom.Template, atom.Select, atom.Object, atom.Applet, atom.Marquee,
		atom.Math, atom.Foreignobject, atom.Desc, atom.Title:
		g.blocks += adoptionSteps
	default:
		g.blocks++
	}
}

func (g *treeLimit) close(a atom.Atom) {
	g.cloned += g.perTag
	if a == atom.P || a == atom.Br { // These end tags can make an element.
		g.cloned += nodeBytes
	}
	for i := len(g.unclosed) - 1; i >= 0; i-- {
		if f := g.unclosed[i]; f.atom == a {
			if g.blocks-f.blocks < adoptionSteps {
				g.perTag -= f.size
				g.unclosed = slices.Delete(g.unclosed, i, i+1)
			} else {
				g.markStuck()
			}
			return
		}
	}
}

// markStuck counts the unclosed elements as open for good.
func (g *treeLimit) markStuck() {
	if g.stuck == nil {
		g.stuck = map[string]int{}
	}
	for _, f := range g.unclosed {
		g.stuck[f.raw]++
		if g.stuck[f.raw] > maxIdentical {
			g.perTag -= f.size
		}
	}
	g.unclosed = g.unclosed[:0]
}
