package model

import "baleen/pkg/extract/internal/reuse"

// path sums up the name scores from the root down to a box.
type path struct{ own, sum, least, most int32 }

// AddTokenColumns adds what the linear models make of the page and of each block. It needs s.Odds.
func (s *Sample) AddTokenColumns(t *TokenWeights) {
	const step = TokenScale / 4
	for _, p := range s.Odds {
		s.AddConstant(uint8(p * (Levels - 1)))
	}
	family := s.Odds.Likeliest().Family()
	names, words := &t.Names[family], &t.Words[family]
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
	s.addBySpan(wordScore, func(_ int32, b *Block) Span { return Span{b.Section.Start, b.Section.Start + 1} })
	s.addByRing(0, wordScore)
	s.addByRing(1, wordScore)
	s.addByRing(2, wordScore)
	for _, ring := range []int{1, 2} { // A box's first block is often its caption.
		s.addByRing(ring, func(span Span) uint8 { return wordScore(Span{span.Start, span.Start + 1}) })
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
