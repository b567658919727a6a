package model

import "baleen/pkg/extract/internal/reuse"

// unit is the level of a certain block. A span's mass is its expected number of content words, times unit.
const unit = Levels - 1

// pathTotals sums up the blocks that share a path of tags and classes.
type pathTotals struct{ blocks, words, mass int32 }

// AddContextColumns adds how the first forest scored each block's surroundings.
func (s *Sample) AddContextColumns(scores []int32) {
	n := len(s.Blocks)
	s.mass, s.sums = reuse.Zeroed(s.mass, n+1), reuse.Zeroed(s.sums, n+1)
	own := s.Width()
	column := s.NewColumn()
	for i := range s.Blocks {
		level := scores[i] * unit / Certain
		column[i] = uint8(level)
		s.mass[i+1], s.sums[i+1] = s.mass[i]+level*s.Blocks[i].Words, s.sums[i]+level
	}
	for _, distance := range []int{-2, -1, 1, 2} {
		s.AddShifted(own, distance)
	}
	s.addSurroundings()
	s.addPaths()
	s.addBestSpan(s.bestBox())
	s.addBestSpan(s.bestRun())
	s.addCoherence()
}

func (s *Sample) massOf(span Span) int32 { return s.mass[span.End] - s.mass[span.Start] }

func (s *Sample) wordsOf(span Span) int32 { return s.words[span.End] - s.words[span.Start] }

func (s *Sample) level(block int32) int32 { return s.sums[block+1] - s.sums[block] }

func (s *Sample) addSurroundings() {
	n := int32(len(s.Blocks))
	page := Span{0, n}
	density := func(span Span) uint8 { return Share(s.massOf(span), unit*s.wordsOf(span)) }
	share := func(span Span) uint8 { return Share(s.massOf(span), s.mass[n]) }
	mean := func(span Span) uint8 { return Share(s.sums[span.End]-s.sums[span.Start], unit*(span.End-span.Start)) }
	for _, reach := range []int32{4, 16} {
		s.addBySpan(density, func(i int32, _ *Block) Span { return Span{max(i-reach, 0), i} })
		s.addBySpan(density, func(i int32, _ *Block) Span { return Span{i + 1, min(i+1+reach, n)} })
	}
	s.addBySpan(share, func(i int32, _ *Block) Span { return Span{0, i} })
	s.addBySpan(mean, func(i int32, b *Block) Span { return Span{b.Section.Start, i + 1} })
	s.addBySpan(density, func(_ int32, b *Block) Span { return b.Section })
	s.AddConstant(density(page))
	s.AddConstant(Log(s.mass[n] / unit))
	for ring := range Rings {
		s.addByRing(ring, density)
		s.addByRing(ring, share)
	}
	s.addByRing(0, mean)
	s.addByRing(1, mean)
}

// addPaths adds how the blocks with the same path of tags and classes were scored.
func (s *Sample) addPaths() {
	s.byPath = reuse.Zeroed(s.byPath, len(s.Boxes))
	for i := range int32(len(s.Blocks)) {
		k := &s.byPath[s.Boxes[s.Blocks[i].Box].Path]
		k.blocks++
		k.words += s.Blocks[i].Words
		k.mass += s.massOf(Span{i, i + 1})
	}
	first := s.Width()
	s.NewColumn()
	s.NewColumn()
	s.NewColumn()
	columns := s.Columns[first*s.Stride:]
	for i := range s.Blocks {
		k := s.byPath[s.Boxes[s.Blocks[i].Box].Path]
		columns[i] = Share(k.mass, unit*k.words)
		columns[s.Stride+i] = Share(k.mass, s.mass[len(s.Blocks)])
		columns[2*s.Stride+i] = Log(k.blocks)
	}
}

// surplus is how far a span's expected content outweighs the rest of its words.
func (s *Sample) surplus(span Span) int32 { return 2*s.massOf(span) - unit*s.wordsOf(span) }

// bestBox returns the blocks of the box with the greatest surplus.
func (s *Sample) bestBox() (best Span) {
	for i := range s.Boxes {
		if span := s.Boxes[i].Blocks; s.surplus(span) > s.surplus(best) {
			best = span
		}
	}
	return best
}

// bestRun returns the run of blocks with the greatest surplus.
func (s *Sample) bestRun() (best Span) {
	var run Span
	for run.End = 1; int(run.End) <= len(s.Blocks); run.End++ {
		if surplus := s.surplus(run); surplus <= 0 {
			run.Start = run.End
		} else if surplus > s.surplus(best) {
			best = run
		}
	}
	return best
}

// addBestSpan adds how far each block lies inside or outside each end of a span.
func (s *Sample) addBestSpan(best Span) {
	for _, edge := range []int32{best.Start, best.End} {
		column := s.NewColumn()
		for i := range column {
			column[i] = Signed(SignedLog(int32(i) - edge))
		}
	}
	column := s.NewColumn()
	clear(column)
	for i := best.Start; i < best.End; i++ {
		column[i] = Share(s.massOf(best), s.mass[len(s.Blocks)])
	}
}

// addCoherence adds how many of each block's terms recur in the likely content. A teaser has few.
func (s *Sample) addCoherence() {
	var uses [TermBuckets]int32
	for i := range int32(len(s.Blocks)) {
		span := s.Blocks[i].Terms
		for _, term := range s.Terms[span.Start:span.End] {
			uses[term%TermBuckets] += s.level(i)
		}
	}
	s.recurring = reuse.Zeroed(s.recurring, len(s.Blocks)+1)
	for i := range int32(len(s.Blocks)) {
		span, sum := s.Blocks[i].Terms, s.recurring[i]
		for _, term := range s.Terms[span.Start:span.End] {
			sum += min(uses[term%TermBuckets]-s.level(i), 2*unit)
		}
		s.recurring[i+1] = sum
	}
	coherence := func(span Span) uint8 {
		terms := s.Blocks[span.End-1].Terms.End - s.Blocks[span.Start].Terms.Start
		return Share(s.recurring[span.End]-s.recurring[span.Start]+unit, 2*unit*(terms+1))
	}
	s.addBySpan(coherence, func(i int32, _ *Block) Span { return Span{i, i + 1} })
	s.addByRing(0, coherence)
	s.addByRing(1, coherence)
}
