package layout

import (
	"slices"

	"baleen/internal/worker/document/pdf/page"
)

// useTags keeps a page's structure tags if they are sound: they cover its text, and are not one for each line or
// one for everything. The words then take the tags' order.
func (s *sheet) useTags(tags []page.Tag) {
	tagged := count(s.words, func(w *word) bool { return w.tag > 0 })
	untagged := count(s.words, func(w *word) bool { return w.tag == page.Untagged })
	if tagged == 0 || 10*untagged > tagged || 2*tagged < len(s.words) {
		return
	}
	// A word with no tag stays behind the one that it follows in the file.
	place, places := 0, make([]int, len(s.words))
	for i, w := range s.words {
		if w.tag > 0 {
			place = w.tag
		}
		places[i] = place
	}
	words := slices.Clone(s.words)
	sortBy(words, func(w *word) int { return places[w.order] })
	s.tags = tags
	if s.tagsCutSentences(words) {
		s.tags = nil
		return
	}
	s.words = words
	for i, w := range s.words {
		w.order = i
	}
}

// tagsCutSentences reports whether most blocks start in the middle of a sentence.
func (s *sheet) tagsCutSentences(words []*word) bool {
	blocks, cuts := 0, 0
	for i := 1; i < len(words); i++ {
		before, w := words[i-1], words[i]
		if tag := s.tagOf(w); tag.Block != s.tagOf(before).Block && tag.Cell == nil && tag.Item == 0 {
			blocks++
			if w.style&page.Monospace == 0 && startsSmall(w.text) && !endsSentence(before.text) {
				cuts++
			}
		}
	}
	return cuts >= 3 && 3*cuts > blocks
}

// tagOf returns the zero Tag for a word without a sound one.
func (s *sheet) tagOf(w *word) page.Tag {
	if s.tags == nil || w.tag <= 0 {
		return page.Tag{}
	}
	return s.tags[w.tag-1]
}

// takeTaggedTables removes the tables that are tagged as such, unless they only lay out the page.
func (s *sheet) takeTaggedTables() (tables []*line) {
	byCell := map[int][]*word{}
	for _, w := range s.words {
		if cell := s.tagOf(w).Cell; cell != nil {
			byCell[cell.ID] = append(byCell[cell.ID], w)
		}
	}
	var cells []*page.Cell
	for _, tag := range s.tags {
		if tag.Cell != nil {
			cells = append(cells, tag.Cell)
		}
	}
	sortBy(cells, func(c *page.Cell) int { return c.ID })
	cells = slices.CompactFunc(cells, func(a, b *page.Cell) bool { return a.ID == b.ID })
	sortBy(cells, func(c *page.Cell) int { return c.Table })
	for _, cells := range runsOf(cells, func(a, b *page.Cell) bool { return a.Table == b.Table }) {
		if rows, words := s.taggedRows(cells, byCell); rows != nil {
			tables = append(tables, s.takeTable(rows, words))
		}
	}
	return tables
}

// taggedRows returns nil unless the cells make rows of one length, and look as the tags say.
func (s *sheet) taggedRows(cells []*page.Cell, byCell map[int][]*word) (rows [][]Cell, words []*word) {
	const maxCellLines = 30
	// reaching[i] counts the columns of row i that cells from above take.
	reaching := map[int]int{}
	widths := map[float64]int{}
	filled, crowded := 0, 0
	for i, tagged := range runsOf(cells, func(a, b *page.Cell) bool { return a.Row == b.Row }) {
		var row []Cell
		width := reaching[i]
		for _, c := range tagged {
			lines := linesOf(chunksOf(byCell[c.ID]))
			if len(lines) > maxCellLines {
				return nil, nil
			}
			filled += min(len(lines), 1)
			if count(lines, func(l *line) bool { return isFigure(l.text()) }) > 2 {
				crowded++
			}
			words = append(words, byCell[c.ID]...)
			row = append(row, Cell{s.document.spans(lines), c.RowSpan, c.ColSpan, c.Header})
			width += c.ColSpan
			for below := 1; below < c.RowSpan; below++ {
				reaching[i+below] += c.ColSpan
			}
		}
		rows = append(rows, row)
		widths[float64(width)]++
	}
	// Rows of other lengths lack their empty cells or their spans, and their values would be in the wrong columns.
	if len(rows) < 2 || len(widths) > 1 || commonest(widths) < 2 || filled < 3 || crowded > 0 {
		return nil, nil
	}
	return rows, words
}

// takeTable removes a table's words, and returns what stands for it.
func (s *sheet) takeTable(rows [][]Cell, words []*word) *line {
	taken := make(map[*word]bool, len(words))
	for _, w := range words {
		taken[w] = true
	}
	s.take(func(w *word) bool { return taken[w] })
	l := newLine(words)
	l.base = l.Top + l.size
	l.table = &Block{Kind: Table, Rows: rows, first: l.first}
	return l
}
