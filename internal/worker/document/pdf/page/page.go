// Package page is a PDF page as plain data: what package pdfium reads, and package layout arranges.
// Lengths are in points, from the top left corner of the page, with y growing downwards.
package page

// Page is what one page shows and hides.
type Page struct {
	Width, Height float64
	// Glyphs are those that a reader sees, in the order in which the file draws them.
	Glyphs []Glyph
	// Rules are the horizontal and vertical lines, and the edges of shaded areas. Each has no width or no height.
	Rules []Rect
	// Drawings are the bounds of curves and slanted lines.
	Drawings []Rect
	// Tags are the page's structure elements that hold text, in reading order.
	Tags []Tag
	// Hidden is the text that is drawn where or how a reader does not see it.
	Hidden string
	// Metadata is the text that is not drawn: annotations, descriptions and replacement text.
	Metadata []string
	// Pictured says that much of the page is images, outlines or glyphs of unknown meaning, so it may be a scan.
	Pictured bool
	// Stamped says that the page is upright and nearly all picture, with no more text than a stamp or a caption.
	Stamped bool
	// Undecoded counts the visible glyphs whose font does not say what they mean.
	Undecoded int
}

// Glyph is one drawn shape of text.
type Glyph struct {
	// Text is one character, or the few of a ligature.
	Text string
	// URL is the address of the link over the glyph, if any.
	URL string
	// Box spans the glyph's advance and its font's height.
	Box Rect
	// X and Y are where the glyph starts on its baseline.
	X, Y float64
	// Size is the font's size as it appears.
	Size float64
	// Turns is the direction of writing, in clockwise quarter turns from left-to-right.
	Turns int
	Style Style
	// Space is what stands between this glyph and the one before.
	Space Space
	// Tag is an index of Page.Tags plus one, Untagged or Artifact.
	Tag int
}

// The values of Glyph.Tag that name no element.
const (
	Untagged = 0
	// Artifact is text that the file sets apart from its content, such as a running header.
	Artifact = -1
)

// Style is a set of a font's traits.
type Style uint8

// The traits of a font.
const (
	Bold Style = 1 << iota
	Italic
	Monospace
)

// Space tells how two glyphs are separated.
type Space uint8

// The separations, from the weakest.
const (
	NoSpace Space = iota
	// Gap is a distance that looks like a space.
	Gap
	// Blank is a space character.
	Blank
)

// Tag is a block-level structure element, such as a paragraph, or one part of it.
type Tag struct {
	// Block is the same for the parts of one element.
	Block int
	// Role is the element's standard type, such as P, H2 or Code.
	Role string
	// Item numbers the list item that the element is in, and ListDepth counts the lists around it.
	Item, ListDepth int
	// Cell is the innermost table cell around the element, or nil.
	Cell *Cell
}

// Cell is a tagged table cell. Table, Row and ID each grow in reading order.
type Cell struct {
	Table, Row, ID   int
	RowSpan, ColSpan int
	Header           bool
}
