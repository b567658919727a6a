package model

import (
	"math/bits"
	"slices"
)

// Levels is how many values a column has.
const Levels = 64

// TermBuckets is how many values a term has.
const TermBuckets = 1 << 12

// Sample is a page as the model sees it.
type Sample struct {
	Blocks []Block
	// Boxes are in document order, and Boxes[0] holds the page.
	Boxes []Box
	// Tokens are hashes of names and words.
	Tokens []uint32
	// Terms are hashes of long words, below TermBuckets.
	Terms []uint16
	// PageTokens are two sets of buckets: for the page's outline, and for its body.
	PageTokens [2][]uint16
	// Odds are set by Model.Score.
	Odds Odds
	// Columns holds one value below Levels for each feature and block, Stride bytes to a feature.
	Columns []uint8
	Stride  int

	scores, sums, words, mass, wordScores, recurring []int32

	paths  []path
	byPath []pathTotals
}

// Span is a range of indexes.
type Span struct{ Start, End int32 }

// Block is a paragraph, a heading, a cell or the like.
type Block struct {
	Box, Words    int32
	Tokens, Terms Span
	// Around are ever larger boxes that hold the block.
	Around [Rings]int32
	// Section runs from the last heading up to this block, or from the page's start, to the next heading.
	Section Span
}

// Rings is how many boxes around a block lend it their features.
const Rings = 4

// Box is an element that holds blocks.
type Box struct {
	Parent         int32
	Blocks, Tokens Span
	// Path numbers the tags and classes from the root down to the box. It is less than the number of boxes.
	Path int32
}

// Reset empties the sample for a page with the given number of blocks.
func (s *Sample) Reset(blocks int) {
	s.Blocks, s.Boxes = s.Blocks[:0], s.Boxes[:0]
	s.Tokens, s.Columns = s.Tokens[:0], s.Columns[:0]
	s.Terms = s.Terms[:0]
	s.Stride = (blocks + 7) &^ 7
}

// NewColumn adds a column and returns it, to be filled before the next is added.
func (s *Sample) NewColumn() []uint8 {
	start := len(s.Columns)
	s.Columns = slices.Grow(s.Columns, s.Stride)[:start+s.Stride]
	column := s.Columns[start:]
	clear(column[len(s.Blocks):])
	return column[:len(s.Blocks)]
}

// AddConstant adds a column that describes the whole page.
func (s *Sample) AddConstant(level uint8) {
	column := s.NewColumn()
	column[0] = level
	for n := 1; n < len(column); n *= 2 {
		copy(column[n:], column[:n])
	}
}

// Clone returns a copy that the next Reset leaves alone.
func (s *Sample) Clone() *Sample {
	return &Sample{
		Blocks: slices.Clone(s.Blocks), Boxes: slices.Clone(s.Boxes),
		Tokens: slices.Clone(s.Tokens), Terms: slices.Clone(s.Terms),
		PageTokens: [2][]uint16{slices.Clone(s.PageTokens[0]), slices.Clone(s.PageTokens[1])},
		Columns:    slices.Clone(s.Columns), Stride: s.Stride,
	}
}

// AddShifted adds a column that holds, for each block, a column's value at some distance from it.
func (s *Sample) AddShifted(index, distance int) {
	shifted := s.NewColumn()
	source := s.Columns[index*s.Stride:][:len(shifted)]
	clear(shifted)
	if distance > 0 {
		copy(shifted, source[min(distance, len(source)):])
	} else {
		copy(shifted[min(-distance, len(source)):], source)
	}
}

// Width is the number of columns so far.
func (s *Sample) Width() int { return len(s.Columns) / s.Stride }

// Log maps a count to a level, four to each doubling.
func Log(n int32) uint8 {
	if n < 4 {
		return uint8(max(n, 0))
	}
	shift := bits.Len32(uint32(n)) - 3
	return uint8(min(shift*4+int(n>>shift), Levels-1))
}

// SignedLog is Log for a distance in either direction.
func SignedLog(n int32) int32 { return int32(Log(n)) - int32(Log(-n)) }

// Share maps a part of a whole to a level.
func Share(part, whole int32) uint8 {
	if part <= 0 {
		return 0
	}
	if part >= whole {
		return Levels - 1
	}
	return 1 + uint8(float32(part)/float32(whole)*(Levels-2))
}

// Signed maps a number to a level, with zero in the middle.
func Signed(n int32) uint8 { return uint8(min(max(n+Levels/2, 0), Levels-1)) }

// Sum adds up the weights of some tokens.
func (w *Weights) Sum(s *Sample, tokens Span) int32 {
	sum := int32(0)
	for _, token := range s.Tokens[tokens.Start:tokens.End] {
		sum += int32(w[token%Buckets])
	}
	return sum
}
