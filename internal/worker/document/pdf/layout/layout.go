// Package layout finds a document's structure in the places of its glyphs and lines: words, reading order, headings,
// lists, code and tables. It does no I/O.
//
// Distances are compared in ems, the size of the text at hand. The order in which a file draws its text is evidence
// too: nearly all programs draw a page column by column, and a table cell by cell.
package layout

import (
	"cmp"
	"slices"

	"baleen/internal/worker/document/pdf/page"
)

// Kind is what a block is.
type Kind int

// The kinds of block.
const (
	Paragraph Kind = iota
	Heading
	Item
	Code
	Table
)

// Block is a part of a document, in reading order.
type Block struct {
	Kind Kind
	// Page is the number of the page where the block starts, from 1.
	Page int
	// Level is that of a heading, or the depth of a list item. Both start at 1.
	Level int
	// Number is that of an item in a numbered list, or 0.
	Number int
	// Spans is the text of all but a table. That of code has line breaks.
	Spans []Span
	Rows  [][]Cell

	lines []*line
	// first is the least word.order in the block.
	first int
}

// Span is text with one style.
type Span struct {
	Text   string
	Style  page.Style
	Raised bool
	URL    string
}

// Cell is a table cell. As in HTML, a row does not list the cells that reach into it from above.
type Cell struct {
	Spans            []Span
	RowSpan, ColSpan int
	Header           bool
}

// Document gathers pages, in far less memory than their glyphs take. The zero value is empty.
type Document struct {
	sheets     []*sheet
	vocabulary vocabulary
	korean     koreanBreaks
	// sizes weighs the text in each font size.
	sizes map[float64]int
	// bytes is the length of all the text, and monospace that of the text in such fonts.
	bytes, monospace int
	bodySize         float64
}

// Add appends a page.
func (d *Document) Add(p *page.Page) {
	if d.sizes == nil {
		d.sizes, d.vocabulary = map[float64]int{}, vocabulary{}
	}
	for _, s := range sheetsOf(p) {
		s.document, s.number = d, 1
		if n := len(d.sheets); n > 0 {
			s.number = d.sheets[n-1].number
			if s.main {
				s.number++
			}
		}
		d.sheets = append(d.sheets, s)
		d.vocabulary.add(s.words)
		d.korean.add(s.words)
		for _, w := range s.words {
			d.bytes += len(w.text)
			weight := 10
			if w.style&page.Monospace != 0 {
				d.monospace += len(w.text)
				weight = 1 // Code is often smaller than the text around it, and more.
			}
			d.sizes[roundSize(w.size)] += weight * len(w.text)
		}
	}
}

// Blocks returns the document's content, and the running headers and footers that it leaves out. Call it once.
func (d *Document) Blocks() (blocks []*Block, running []string) {
	d.bodySize = commonest(d.sizes)
	running = d.removeRunningLines()
	for _, s := range d.sheets {
		blocks = append(blocks, s.blocks()...)
		s.words = nil
	}
	d.markHeadings(blocks)
	markLists(blocks)
	blocks = joinBroken(blocks)
	for _, b := range blocks {
		switch b.Kind {
		case Code:
			b.Spans = []Span{{Text: codeText(b.lines)}}
		case Paragraph, Heading, Item:
			b.Spans = d.spans(b.lines)
		case Table:
		}
		b.lines = nil
	}
	return blocks, running
}

// isTypewritten reports whether a monospace font is the document's usual one, and so no sign of code.
func (d *Document) isTypewritten() bool { return d.monospace*10 > d.bytes*9 }

// blocks lays out one sheet. Tables that lines or tags mark come out first, so that no column is cut through them.
func (s *sheet) blocks() (blocks []*Block) {
	tables := slices.Concat(s.takeTaggedTables(), s.takeGrids(), s.takeRuledTables())
	s.leadings = leadingsOf(s.words)
	for _, flow := range flowsOf(append(chunksOf(s.words), tables...), 0) {
		blocks = append(blocks, s.readFlow(flow)...)
	}
	for _, b := range blocks {
		b.Page = s.number
	}
	if s.tags != nil {
		slices.SortStableFunc(blocks, func(a, b *Block) int { return cmp.Compare(a.first, b.first) })
	}
	return blocks
}
