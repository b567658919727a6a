package layout

import (
	"math"
	"slices"

	"baleen/internal/worker/document/pdf/page"
)

// sheet is the text of a page that runs in one direction, turned and mirrored so that it runs from left to right.
type sheet struct {
	document *Document
	number   int
	// main is set for the sheet with most of the page's text.
	main bool
	// isWide is set for a page that is wider than high.
	isWide bool
	// top and bottom are the edges of the page.
	top, bottom float64
	words       []*word
	// across and down are the horizontal and the vertical rules, sorted by their place.
	across, down []page.Rect
	drawings     []page.Rect
	// tags is nil unless the page has sound ones.
	tags []page.Tag
	// leadings has the usual distance between baselines for each font size.
	leadings map[float64]float64
}

// frame is a way to look at a page.
type frame struct {
	turns    int
	mirrored bool
}

func (f frame) point(x, y float64) (float64, float64) {
	for range f.turns {
		x, y = y, -x
	}
	if f.mirrored {
		x = -x
	}
	return x, y
}

func (f frame) rect(r page.Rect) page.Rect {
	x0, y0 := f.point(r.Left, r.Top)
	x1, y1 := f.point(r.Right, r.Bottom)
	return page.Between(x0, y0, x1, y1)
}

// sheetsOf returns a page's main sheet, and one for each other direction that it has text in.
func sheetsOf(p *page.Page) []*sheet {
	turnVerticalWriting(p.Glyphs)
	var byTurns [4][]page.Glyph
	main := 0
	for _, g := range p.Glyphs {
		byTurns[g.Turns] = append(byTurns[g.Turns], g)
		if len(byTurns[g.Turns]) > len(byTurns[main]) {
			main = g.Turns
		}
	}
	mainSheet, mainFrame := newSheet(p, byTurns[main], main)
	mainSheet.main = true
	sheets := []*sheet{mainSheet}
	for turns, glyphs := range byTurns {
		if turns != main && len(glyphs) > 0 {
			s, f := newSheet(p, glyphs, turns)
			mainSheet.adoptCellLabels(s, f, mainFrame)
			sheets = append(sheets, s)
		}
	}
	return sheets
}

func newSheet(p *page.Page, glyphs []page.Glyph, turns int) (*sheet, frame) {
	var letters [rightToLeft + 1]int
	for _, g := range glyphs {
		letters[directionOf(g.Text)]++
	}
	f := frame{turns, letters[rightToLeft] > letters[leftToRight]}
	whole := f.rect(page.Rect{Right: p.Width, Bottom: p.Height})
	s := &sheet{top: whole.Top, bottom: whole.Bottom, isWide: whole.Width() > whole.Height()}
	var rules []page.Rect
	for _, rule := range p.Rules {
		rules = append(rules, f.rect(rule))
	}
	for _, drawing := range p.Drawings {
		s.drawings = append(s.drawings, f.rect(drawing))
	}
	s.words = addBullets(wordsOf(glyphs, f, letters[rightToLeft] > 0), s.drawings)
	addUnderscores(s.words, rules)
	for i, w := range s.words {
		w.order = i
	}
	s.useTags(p.Tags)
	s.across, s.down = mergeRules(rules)
	return s, f
}

// turnVerticalWriting gives upright Chinese or Japanese glyphs that follow each other downwards that direction.
func turnVerticalWriting(glyphs []page.Glyph) {
	below := func(i int) bool {
		a, b := &glyphs[i-1], &glyphs[i]
		return math.Abs(b.X-a.X) < 0.6*a.Size && b.Y-a.Y > 0.4*a.Size && b.Y-a.Y < 1.6*a.Size
	}
	isUpright := func(g page.Glyph) bool { return g.Turns == 0 && page.IsCJK(firstRune(g.Text)) }
	pairs, downwards := 0, 0
	for i := 1; i < len(glyphs); i++ {
		if isUpright(glyphs[i]) && isUpright(glyphs[i-1]) {
			pairs++
			if below(i) {
				downwards++
			}
		}
	}
	if 2*downwards <= pairs {
		return
	}
	var stacked []*page.Glyph
	for i := range glyphs {
		if glyphs[i].Turns == 0 && (i > 0 && below(i) || i+1 < len(glyphs) && below(i+1)) {
			stacked = append(stacked, &glyphs[i])
		}
	}
	for _, g := range stacked {
		g.Turns = 1
		g.Box = page.Rect{Left: g.X, Top: g.Y - 0.88*g.Size, Right: g.X + g.Size, Bottom: g.Y + 0.12*g.Size}
		g.X += 0.2 * g.Size
	}
}

// adoptCellLabels takes the turned lines of another sheet that stand in ruled cells, as tables have for headings.
func (s *sheet) adoptCellLabels(other *sheet, from, to frame) {
	const maxLabels = 200
	chunks := chunksOf(other.words)
	if len(chunks) > maxLabels || 2*len(other.words) > len(s.words) {
		return
	}
	other.words = nil
	for _, c := range chunks {
		box := frame{mirrored: from.mirrored}.rect(c.Rect)
		box = to.rect(frame{turns: -from.turns & 3}.rect(box))
		if !s.isBoxedIn(box) {
			other.words = append(other.words, c.words...)
			continue
		}
		label := *c.words[0]
		label.text = newLine(c.words).text()
		label.base = box.MidY() + 0.3*label.size
		label.Rect = page.Rect{Left: box.Left, Right: box.Right}
		label.setHeight()
		label.order += last(s.words).order + 2
		label.tag = page.Untagged
		s.words = append(s.words, &label)
	}
}

// isBoxedIn reports whether a vertical rule runs close by each side of a box.
func (s *sheet) isBoxedIn(box page.Rect) bool {
	ruled := func(left, right float64) bool {
		return slices.ContainsFunc(s.down, func(rule page.Rect) bool {
			return left < rule.Left && rule.Left < right && rule.Top <= box.Top+1 && rule.Bottom >= box.Bottom-1
		})
	}
	reach := 3 * box.Width()
	return ruled(box.Left-reach, box.MidX()) && ruled(box.MidX(), box.Right+reach)
}

// take removes the words that match, and returns them.
func (s *sheet) take(match func(*word) bool) (taken []*word) {
	taken, s.words = partition(s.words, match)
	return taken
}

func (s *sheet) wordsIn(box page.Rect) (words []*word) {
	for _, w := range s.words {
		if box.Holds(w.Rect) {
			words = append(words, w)
		}
	}
	return words
}
