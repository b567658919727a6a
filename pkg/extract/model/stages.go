package model

import "baleen/pkg/extract/internal/reuse"

// path sums up the name scores from the root down to a box.
type path struct{ own, sum, least, most int32 }

// pathTotals sums up the blocks that share a path of tags and classes.
type pathTotals struct{ blocks, words, mass int32 }

// AddTokenColumns adds what the linear models make of each block.
func (s *Sample) AddTokenColumns(names, words *Weights) {
	const step = TokenScale / 4
	s.paths = reuse.Zeroed(s.paths, len(s.Boxes))
	for i := 1; i < len(s.Boxes); i++ {
		own, up := names.Sum(s, s.Boxes[i].Tokens), s.paths[s.Boxes[i].Parent]
		s.paths[i] = path{own, up.sum + own, min(up.least, own), max(up.most, own)}
	}
	s.words, s.wordScores = reuse.Zeroed(s.words, len(s.Blocks)+1), reuse.Zeroed(s.wordScores, len(s.Blocks)+1)
	var weighted int64
	for i := range s.Blocks {
		b := &s.Blocks[i]
		s.words[i+1] = s.words[i] + b.Words
		s.wordScores[i+1] = s.wordScores[i] + words.Sum(s, b.Tokens)
		weighted += int64(b.Words) * int64(s.paths[b.Box].sum)
	}
	mean := int32(weighted / int64(s.words[len(s.Blocks)]+1))
	s.addByBox(func(p path) int32 { return p.sum / step })
	s.addByBox(func(p path) int32 { return (p.sum - mean) / step })
	s.addByBox(func(p path) int32 { return p.least * 2 / step })
	s.addByBox(func(p path) int32 { return p.most * 2 / step })
	s.addByBox(func(p path) int32 { return p.own * 2 / step })

	wordScore := func(span Span) uint8 {
		return Signed((s.wordScores[span.End] - s.wordScores[span.Start]) * 2 / (step * max(span.End-span.Start, 1)))
	}
	own := s.Width()
	s.addBySpan(wordScore, func(i int32, _ *Block) Span { return Span{i, i + 1} })
	s.AddShifted(own, -1)
	s.AddShifted(own, 1)
	s.addBySpan(wordScore, func(_ int32, b *Block) Span { return Span{b.Heading, b.Heading + 1} })
	s.addByRing(0, wordScore)
	s.addByRing(1, wordScore)
	s.addByRing(2, wordScore)
	for _, ring := range []int{1, 2} { // A box's first block is often its caption.
		s.addByRing(ring, func(span Span) uint8 { return wordScore(Span{span.Start, span.Start + 1}) })
	}
}

// AddContextColumns adds how the first forest scored each block's surroundings.
func (s *Sample) AddContextColumns(scores []int32) {
	const unit = Levels - 1 // Mass is the expected number of content words, times unit.
	n := int32(len(s.Blocks))
	s.mass, s.sums = reuse.Zeroed(s.mass, int(n)+1), reuse.Zeroed(s.sums, int(n)+1)
	s.byPath = reuse.Map(s.byPath)
	own := s.Width()
	column := s.NewColumn()
	for i := range s.Blocks {
		b, level := &s.Blocks[i], scores[i]*unit/Certain
		column[i] = uint8(level)
		s.mass[i+1], s.sums[i+1] = s.mass[i]+level*b.Words, s.sums[i]+level
		k := s.byPath[s.Boxes[b.Box].Path]
		s.byPath[s.Boxes[b.Box].Path] = pathTotals{k.blocks + 1, k.words + b.Words, k.mass + level*b.Words}
	}
	for _, distance := range []int{-2, -1, 1, 2} {
		s.AddShifted(own, distance)
	}
	total := s.mass[n]
	mass := func(span Span) int32 { return s.mass[span.End] - s.mass[span.Start] }
	density := func(span Span) uint8 { return Share(mass(span), unit*(s.words[span.End]-s.words[span.Start])) }
	share := func(span Span) uint8 { return Share(mass(span), total) }
	mean := func(span Span) uint8 { return Share(s.sums[span.End]-s.sums[span.Start], unit*(span.End-span.Start)) }
	for _, reach := range []int32{4, 16} {
		s.addBySpan(density, func(i int32, _ *Block) Span { return Span{max(i-reach, 0), i} })
		s.addBySpan(density, func(i int32, _ *Block) Span { return Span{i + 1, min(i+1+reach, n)} })
	}
	s.addBySpan(share, func(i int32, _ *Block) Span { return Span{0, i} })
	s.addBySpan(mean, func(i int32, b *Block) Span { return Span{b.Heading, i + 1} })
	s.addBySpan(density, func(int32, *Block) Span { return Span{0, n} })
	s.addBySpan(func(span Span) uint8 { return Log(mass(span) / unit) }, func(int32, *Block) Span { return Span{0, n} })
	for ring := range Rings {
		s.addByRing(ring, density)
		s.addByRing(ring, share)
	}
	s.addByRing(0, mean)
	s.addByRing(1, mean)

	first := s.Width()
	s.NewColumn()
	s.NewColumn()
	s.NewColumn()
	columns := s.Columns[first*s.Stride:]
	for i := range s.Blocks {
		k := s.byPath[s.Boxes[s.Blocks[i].Box].Path]
		columns[i] = Share(k.mass, unit*k.words)
		columns[s.Stride+i] = Share(k.mass, total)
		columns[2*s.Stride+i] = Log(k.blocks)
	}
}

func (s *Sample) addByBox(value func(path) int32) {
	column := s.NewColumn()
	for i := range column {
		column[i] = Signed(value(s.paths[s.Blocks[i].Box]))
	}
}

// addBySpan adds a column that sums up a span of blocks for each block.
func (s *Sample) addBySpan(value func(Span) uint8, spanOf func(int32, *Block) Span) {
	column := s.NewColumn()
	last, level := Span{-1, -1}, uint8(0)
	for i := range column {
		if span := spanOf(int32(i), &s.Blocks[i]); span != last {
			last, level = span, value(span)
		}
		column[i] = level
	}
}

func (s *Sample) addByRing(ring int, value func(Span) uint8) {
	s.AddByRing(ring, func(box int32) uint8 { return value(s.Boxes[box].Blocks) })
}

// AddByRing adds a column that describes one of the boxes around each block.
func (s *Sample) AddByRing(ring int, value func(box int32) uint8) {
	column := s.NewColumn()
	last, level := int32(-1), uint8(0)
	for i := range column {
		if box := s.Blocks[i].Around[ring]; box != last {
			last, level = box, value(box)
		}
		column[i] = level
	}
}
