// Package snapshot turns a browser's layout of a page into HTML in which all hidden text is marked.
//
// It judges each line of text by its box, its colour, and the boxes that are painted under and over it. Pictures are
// not fetched, so text on one counts as visible, and text under one as hidden.
package snapshot

import (
	"strconv"
	"strings"
)

// The screen, in CSS pixels.
const (
	ScreenWidth  = 1440
	ScreenHeight = 900
)

// property is an index into properties.
type property int

const (
	display property = iota
	position
	zIndex
	visibility
	contentVisibility
	opacity
	filter
	transform
	overflowX
	overflowY
	direction
	flexDirection
	clip
	clipPath
	maskImage
	blendMode
	fontSize
	textColor
	textShadow
	strokeWidth
	backgroundColor
	backgroundImage
	backgroundClip
	colorScheme
	fill
	fillOpacity
	pointerEvents
)

var properties = [...]string{
	display: "display", position: "position", visibility: "visibility", contentVisibility: "content-visibility",
	opacity: "opacity", filter: "filter", transform: "transform", overflowX: "overflow-x", overflowY: "overflow-y",
	direction: "direction", flexDirection: "flex-direction", clip: "clip", clipPath: "clip-path",
	maskImage: "mask-image", blendMode: "mix-blend-mode", fontSize: "font-size", textColor: "-webkit-text-fill-color",
	textShadow: "text-shadow", strokeWidth: "-webkit-text-stroke-width", backgroundColor: "background-color",
	backgroundImage: "background-image", backgroundClip: "background-clip", colorScheme: "color-scheme",
	zIndex: "z-index", fill: "fill", fillOpacity: "fill-opacity", pointerEvents: "pointer-events",
}

// Params returns the arguments of the DOMSnapshot.captureSnapshot whose result a Snapshot holds.
func Params() map[string]any {
	return map[string]any{"computedStyles": properties, "includePaintOrder": true, "includeDOMRects": true}
}

// Snapshot is the result of DOMSnapshot.captureSnapshot, in which a string is an index into Strings:
// https://chromedevtools.github.io/devtools-protocol/tot/DOMSnapshot/
type Snapshot struct {
	Strings   []string
	Documents []rawDocument
}

type rawDocument struct {
	DocumentURL, BaseURL        int
	ScrollOffsetX               float64
	ScrollOffsetY               float64
	ContentWidth, ContentHeight float64
	// Nodes are in the order of the flat tree: shadow roots stand in their hosts, and slotted nodes in their slots.
	Nodes struct {
		ParentIndex, NodeType, NodeName, NodeValue []int
		Attributes                                 [][]int
		ContentDocumentIndex, PseudoType           struct{ Index, Value []int }
	}
	Layout struct {
		NodeIndex, Text, PaintOrders     []int
		Styles                           [][]int
		Bounds, ScrollRects, ClientRects [][]float64
	}
	TextBoxes struct {
		LayoutIndex, Start, Length []int
		Bounds                     [][]float64
	}
}

// The types of node.
const (
	elementNode = 1
	textNode    = 3
	cdataNode   = 4
	commentNode = 8
)

// node is a node of a document, with its box if it has one.
type node struct {
	parent   *node
	children []*node
	// index and end are the node's place in the document's order, and that of its last descendant.
	index, end  int
	kind        int
	name, value string
	attributes  []int
	pseudo      bool
	// frame is the index of the document that the node shows, or 0.
	frame int
	// hasBoxes and hasButton say what the node is or contains.
	hasBoxes, hasButton bool

	styles         []string
	bounds         rect
	scroll, client []float64
	// enclosingOrder is the paintOrder of the nearest ancestor with a box.
	paintOrder, enclosingOrder int
	// shownText is the text as it is laid out, and lines its parts.
	shownText string
	lines     []line
	placement
}

// line is the part of a text that stands on one line. Its offsets count UTF-16 units.
type line struct {
	start, length int
	bounds        rect
}

// at returns an element of a list, or the zero value. A snapshot comes from the page's process, and is not trusted.
func at[T any](list []T, i int) (value T) {
	if 0 <= i && i < len(list) {
		return list[i]
	}
	return value
}

// nodes builds the tree of a document. The first node is its root.
func (s *Snapshot) nodes(raw *rawDocument) []node {
	nodes := make([]node, max(len(raw.Nodes.ParentIndex), 1))
	nodeAt := func(i int) *node { return &nodes[min(max(i, 0), len(nodes)-1)] }
	for i := 1; i < len(nodes); i++ {
		n := &nodes[i]
		n.index, n.end = i, i
		n.kind, n.attributes = at(raw.Nodes.NodeType, i), at(raw.Nodes.Attributes, i)
		n.name = strings.ToLower(at(s.Strings, at(raw.Nodes.NodeName, i)))
		n.value = at(s.Strings, at(raw.Nodes.NodeValue, i))
		n.parent = nodeAt(min(raw.Nodes.ParentIndex[i], i-1))
		n.parent.children = append(n.parent.children, n)
	}
	for _, i := range raw.Nodes.PseudoType.Index {
		nodeAt(i).pseudo = true
	}
	for place, i := range raw.Nodes.ContentDocumentIndex.Index {
		nodeAt(i).frame = at(raw.Nodes.ContentDocumentIndex.Value, place)
	}
	for box, i := range raw.Layout.NodeIndex {
		s.addBox(nodeAt(i), raw, box)
	}
	for i, box := range raw.TextBoxes.LayoutIndex {
		n := nodeAt(at(raw.Layout.NodeIndex, box))
		n.lines = append(n.lines, line{
			at(raw.TextBoxes.Start, i), at(raw.TextBoxes.Length, i), rectOf(at(raw.TextBoxes.Bounds, i)),
		})
	}
	for i := len(nodes) - 1; i > 0; i-- {
		n := &nodes[i]
		n.parent.end = max(n.parent.end, n.end)
		n.parent.hasBoxes = n.parent.hasBoxes || n.hasBoxes
		n.parent.hasButton = n.parent.hasButton || n.hasButton
	}
	return nodes
}

// addBox gives a node its first box.
func (s *Snapshot) addBox(n *node, raw *rawDocument, box int) {
	styles := at(raw.Layout.Styles, box)
	if n.hasBox() || len(styles) != len(properties) {
		return
	}
	n.styles = make([]string, len(styles))
	for i, value := range styles {
		n.styles[i] = at(s.Strings, value)
	}
	n.bounds = rectOf(at(raw.Layout.Bounds, box))
	n.scroll, n.client = at(raw.Layout.ScrollRects, box), at(raw.Layout.ClientRects, box)
	n.paintOrder = at(raw.Layout.PaintOrders, box)
	n.shownText = at(s.Strings, at(raw.Layout.Text, box))
	n.hasBoxes, n.hasButton = true, n.name == "button" && n.bounds.isLegible()
}

func (n *node) hasBox() bool { return n.styles != nil }

func (n *node) isText() bool { return n.kind == textNode || n.kind == cdataNode }

// style returns a computed value, or "" for a node without a box.
func (n *node) style(p property) string { return at(n.styles, int(p)) }

// number returns the number that a text starts with, or 0.
func number(text string) float64 {
	text = strings.TrimSpace(text)
	rest := strings.TrimLeft(text, "+-.0123456789e")
	value, _ := strconv.ParseFloat(text[:len(text)-len(rest)], 64)
	return value
}

// arguments returns what a value gives a CSS function, and whether it calls that at all.
func arguments(value, function string) (list []string, found bool) {
	_, rest, found := strings.Cut(value, function+"(")
	rest, _, _ = strings.Cut(rest, ")")
	return strings.FieldsFunc(rest, func(r rune) bool { return r == ' ' || r == ',' }), found
}
