// Package view reduces a parsed page to what a reader sees, in one walk of the tree.
// All other text goes to the security text, under the marker that says how it was hidden.
package view

import (
	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/text"
)

// View is the visible part of a page. Its slices are reused by the next Build.
type View struct {
	// Text is all visible text, filtered. Outside preformatted boxes, white space is collapsed
	// and a line end stands for a br element.
	Text []byte
	// Runs, Blocks and Boxes are in document order. Boxes[0] holds the whole page.
	Runs   []Run
	Blocks []Block
	Boxes  []Box
	// Targets are what runs link to. Targets[0] stands for no link.
	Targets []Target
	// Textless are the links that stand in a block without adding to its text, such as an icon.
	Textless []TextlessLink

	// Title is the text of the title element.
	Title string
	// Type and Description are what the page says of itself in meta elements.
	Type, Description string
	// HiddenBytes is the size of the hidden text in the tree.
	HiddenBytes int
	// AriaHiddenBytes is the part of it that aria-hidden hides.
	AriaHiddenBytes int
	// Portable says that the page's links and sheets would work in any folder, as a generated manual's do.
	Portable bool
	// HasHiddenText says that words were hidden by a style or an attribute.
	HasHiddenText bool
	// HiddenUntilScript says that a hidden element holds the page's main landmark or heading.
	HiddenUntilScript bool
}

// Style is a set of inline styles.
type Style uint8

// The inline styles.
const (
	Strong Style = 1 << iota
	Emphasis
	Strike
	Code
	// Math is TeX, and Display sets it apart from the text.
	Math
	Display
	// Image is an image's alt text.
	Image
)

// Run is a stretch of Text with one style and one target.
type Run struct {
	Start, End int32
	Target     int32
	// Source is the target that holds an image's address.
	Source int32
	Style  Style
}

// Target is where a link leads.
type Target struct {
	// URL is absolute. It is empty for a place on the same page, and for a link that is not HTTP.
	URL string
	// Fragment names the place on the same page, as the link spells it.
	Fragment string
	// Note is the id of the footnote that the link refers to, if it does.
	Note string
}

// TextlessLink is a link that stands before the byte at Offset in Text.
type TextlessLink struct {
	Offset int32
	URL    string
}

// Block is the inline content between two box edges, such as a paragraph. It is never empty.
type Block struct {
	Start, End       int32
	FirstRun, EndRun int32
	Box              int32
	// FirstTextless and EndTextless index View.Textless.
	FirstTextless, EndTextless int32
	// Inline is the element around the block's first word.
	Inline *html.Node
	// Pictures and Fields count the images and the form controls in the block, and since the one before it.
	Pictures, Fields int32
	// Repeated says that the block only names tabs, each of which is named again above its panel.
	Repeated bool
	// Keep says that the block belongs in the Markdown.
	Keep bool
	// Verbatim is set by the renderer once the block's text stands unchanged in the Markdown.
	Verbatim bool
}

// Kind is what a box means to the Markdown.
type Kind uint8

// The kinds of box.
const (
	Plain Kind = iota
	Heading
	Pre
	Quote
	List
	Item
	Table
	Row
	Cell
	// Label is a defined term, a summary, or the name of a tab or a callout.
	Label
	Rule
)

// Region is a set of page parts that a box lies in.
type Region uint16

// The regions.
const (
	Main Region = 1 << iota
	Article
	Nav
	Header
	Footer
	Aside
	Form
	// Overlay is a dialog that covers the page.
	Overlay
	// Panel is a tab or an accordion's panel.
	Panel
	Figure
	Control
	Listed
	Tabular
)

// Box is a block-level element. Only cells and rules can be without blocks.
type Box struct {
	Node *html.Node
	// Note is the id by which the text refers to this box as a footnote.
	Note string
	// Parent and End index Boxes: the box's descendants stand between it and End.
	Parent, End          int32
	FirstBlock, EndBlock int32
	Region               Region
	Kind                 Kind
	// Level is a heading's rank, from 1 to 6.
	Level uint8
}

// BlockText returns the text of a block. It is valid until the next Build.
func (v *View) BlockText(b *Block) string { return text.String(v.Text[b.Start:b.End]) }

// LinkBytes returns how much of a block's text lies in links.
func (v *View) LinkBytes(b *Block) int {
	n := 0
	for _, run := range v.Runs[b.FirstRun:b.EndRun] {
		if run.Target != 0 {
			n += int(run.End - run.Start)
		}
	}
	return n
}

// Reset empties the view and lets go of the tree.
func (v *View) Reset() {
	clear(v.Blocks)
	clear(v.Boxes)
	clear(v.Targets)
	clear(v.Textless)
	*v = View{
		Text: v.Text[:0], Runs: v.Runs[:0], Blocks: v.Blocks[:0], Boxes: v.Boxes[:0], Targets: v.Targets[:0],
		Textless: v.Textless[:0],
	}
}
