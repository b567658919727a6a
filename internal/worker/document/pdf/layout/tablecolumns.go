package layout

import (
	"math"
	"slices"
	"sort"

	"baleen/internal/worker/document/pdf/page"
)

// findColumns sets the edges: at the vertical rules, and in the gaps that the lines have in common.
func (t *table) findColumns() {
	t.edges = nil
	for _, rule := range t.down {
		t.edges = append(t.edges, rule.Left)
	}
	slices.Sort(t.edges)
	var pieces [][]*line
	for _, l := range t.lines {
		pieces = append(pieces, t.piecesOf(l))
	}
	t.dropEmptyColumns(pieces)
	ruled := slices.Clone(t.edges)
	for _, x := range valleys(pieces) {
		i := sort.SearchFloat64s(ruled, x)
		left, right := math.Inf(-1), math.Inf(1)
		if i > 0 {
			left = ruled[i-1]
		}
		if i < len(ruled) {
			right = ruled[i]
		}
		if !t.isGrid || dividesFigures(pieces, left, x, right) {
			t.edges = append(t.edges, x)
		}
	}
	slices.Sort(t.edges)
	if !t.isGrid {
		t.dropUnsupportedEdges(pieces)
	}
}

// piecesOf cuts a line wherever a column could end.
func (t *table) piecesOf(l *line) []*line {
	marker := markerOf(l)
	return l.split(func(a, b *word) bool {
		gap := (b.Left - a.Right) / l.size
		wide := 0.6
		if a.style&b.style&page.Monospace != 0 {
			wide = 0.9
		}
		switch {
		case t.isRuledBetween(l, a.MidX(), b.MidX()):
			return true
		case a == marker && isBullet(a.text), isCurrency(a.text):
			return false
		default:
			return gap > wide || gap > 0.4 && isFigure(a.text) && isFigure(b.text)
		}
	})
}

func isCurrency(text string) bool {
	return text == "$" || text == "€" || text == "£" || text == "¥"
}

func (t *table) isRuledBetween(l *line, left, right float64) bool {
	return slices.ContainsFunc(t.down, page.Rect{Left: left, Right: right, Top: l.MidY(), Bottom: l.MidY()}.Touches)
}

func (t *table) columnAt(x float64) int { return sort.SearchFloat64s(t.edges, x) }

func (t *table) bounds(column int) (left, right float64) {
	left, right = t.Left, t.Right
	if column > 0 {
		left = t.edges[column-1]
	}
	if column < len(t.edges) {
		right = t.edges[column]
	}
	return left, right
}

func (t *table) middle(column int) float64 {
	left, right := t.bounds(column)
	return (left + right) / 2
}

// dropEmptyColumns removes the edges of double rules and of spacing.
func (t *table) dropEmptyColumns(pieces [][]*line) {
	filled := make([]bool, len(t.edges)+1)
	for _, p := range slices.Concat(pieces...) {
		column := t.columnAt(p.MidX())
		if left, right := t.bounds(column); right-left > min(p.Width(), 2*p.size) {
			filled[column] = true
		}
	}
	var edges []float64
	for i, x := range t.edges {
		if filled[i] && slices.Contains(filled[i+1:], true) {
			edges = append(edges, x)
		}
	}
	t.edges = edges
}

// valleys returns the places that far fewer lines cover than the places on both sides.
func valleys(pieces [][]*line) (places []float64) {
	type step struct {
		x      float64
		change int
	}
	var steps []step
	for _, p := range slices.Concat(pieces...) {
		steps = append(steps, step{p.Left - 0.5, 1}, step{p.Right + 0.5, -1})
	}
	sortBy(steps, func(s step) float64 { return s.x })
	cover, peak := 0, 0
	low, lowWidth, lowAt := math.MaxInt, 0.0, 0.0
	for i, s := range steps[:len(steps)-1] {
		cover += s.change
		width := steps[i+1].x - s.x
		switch {
		case low < math.MaxInt && cover > 2*low && peak > 2*low:
			places = append(places, lowAt)
			peak, low = cover, math.MaxInt
		case cover >= peak:
			peak, low = cover, math.MaxInt
		case cover < low || cover == low && width > lowWidth:
			low, lowWidth, lowAt = cover, width, s.x+width/2
		}
	}
	return places
}

// dividesFigures reports whether a gap inside a ruled column has a number on its right in several lines.
func dividesFigures(pieces [][]*line, left, x, right float64) bool {
	divided, others := 0, 0
	for _, line := range pieces {
		for i, p := range line {
			if p.Left < x && x < p.Right {
				others++
			}
			if i > 0 && left < line[i-1].MidX() && line[i-1].Right < x && x < p.Left && p.MidX() < right && isFigure(p.text()) {
				divided++
			}
		}
	}
	return divided >= 3 && divided > others && 3*divided > len(pieces)
}

// dropUnsupportedEdges joins neighbouring columns that hardly a line has both of, such as a heading that is
// aligned to the left and its figures that are aligned to the right.
func (t *table) dropUnsupportedEdges(pieces [][]*line) {
	for edge := 0; edge < len(t.edges); {
		both, crossing := 0, 0
		for _, line := range pieces {
			for i, p := range line {
				if p.Left < t.edges[edge] && t.edges[edge] < p.Right {
					crossing++
				}
				if i > 0 && t.columnAt(line[i-1].Right) == edge && t.columnAt(p.Left) == edge+1 {
					both++
				}
			}
		}
		if both > crossing/2 {
			edge++
		} else {
			t.edges = slices.Delete(t.edges, edge, edge+1)
		}
	}
}

// entriesOf returns a line's text by columns.
func (t *table) entriesOf(l *line) (entries []entry) {
	for _, piece := range t.piecesOf(l) {
		for _, p := range t.cutAtEdges(piece) {
			e := t.place(p)
			if n := len(entries); n > 0 && entries[n-1].to >= e.from {
				if before := &entries[n-1]; before.from < e.from && p.Left-before.Right > p.size {
					before.to = e.from - 1
				} else if e.to > before.to && p.Left-before.Right > p.size {
					e.from = before.to + 1
				} else {
					e = entry{line: newLine(slices.Concat(before.words, p.words)), from: before.from, to: max(before.to, e.to)}
					entries = entries[:n-1]
				}
			}
			e.isFigure = isFigure(e.text())
			entries = append(entries, e)
		}
	}
	t.widen(l, entries)
	return entries
}

// cutAtEdges divides a piece where an edge passes between two figures, or through more than a space.
func (t *table) cutAtEdges(piece *line) []*line {
	return piece.split(func(a, b *word) bool {
		if t.columnAt(a.Right-1) == t.columnAt(b.Left+1) || b.Left-a.Right < wordGap*piece.size {
			return false
		}
		return !t.isGrid && (isFigure(a.text) && isFigure(b.text) || b.order != a.order+1 ||
			b.Left-a.Right > 0.45*piece.size && a.style&page.Monospace == 0)
	})
}

func (t *table) place(p *line) entry {
	if t.isRuledBetween(p, p.Left, p.Right) { // The text runs over its cell's border.
		column := t.columnAt(min(p.MidX(), p.Left+2*p.size))
		return entry{line: p, from: column, to: column}
	}
	slack := min(p.Width()/2, 0.3*p.size)
	return entry{line: p, from: t.columnAt(p.Left + slack), to: t.columnAt(p.Right - slack)}
}

// widen lets entries span the columns that a grid does not divide there, or that a short rule under them covers.
func (t *table) widen(l *line, entries []entry) {
	for i := range entries {
		e := &entries[i]
		from, to := t.ruledSpan(l, *e)
		if (i == 0 || entries[i-1].to < from) && (i+1 == len(entries) || entries[i+1].from > to) {
			e.from, e.to = from, to
		}
	}
}

func (t *table) ruledSpan(l *line, e entry) (from, to int) {
	from, to = e.from, e.to
	if t.isGrid {
		// A figure stays in its column: some tables rule only their headers.
		isOpen := func(edge int) bool {
			x := t.edges[edge]
			return !t.isRuledBetween(l, x-3*ruleSlack, x+3*ruleSlack) && (!e.isFigure || l == t.lines[0])
		}
		for from > 0 && isOpen(from-1) && t.isRuledEdge(from-1) {
			from--
		}
		for to < len(t.edges) && isOpen(to) && t.isRuledEdge(to) {
			to++
		}
		return from, to
	}
	for _, rule := range t.across {
		if below := rule.Top - l.base; below > 0 && below < 1.2*l.size && rule.Left < e.MidX() && e.MidX() < rule.Right &&
			rule.Width() < 0.9*t.Width() && math.Abs(rule.MidX()-e.MidX()) < 0.15*rule.Width() {
			span := t.place(&line{Rect: rule.Grow(-min(1.5*l.size, rule.Width()/3)), size: l.size})
			return min(from, span.from), max(to, span.to)
		}
	}
	return from, to
}

func (t *table) isRuledEdge(edge int) bool {
	return slices.ContainsFunc(t.down, func(rule page.Rect) bool { return rule.Left == t.edges[edge] })
}
