package layout

import (
	"math"
	"slices"

	"baleen/internal/worker/document/pdf/page"
)

const (
	// ruleSlack is how far apart two rules may be, in points, and still meet or count as one.
	ruleSlack = 2.5
	// maxRules is more than any table has in one direction. A page with more is a drawing.
	maxRules = 600
)

// mergeRules joins the pieces of each line, and returns the horizontal and the vertical ones.
func mergeRules(rules []page.Rect) (across, down []page.Rect) {
	across, down = partition(rules, func(r page.Rect) bool { return r.Width() > r.Height() })
	across = mergeAcross(across)
	down = transposed(mergeAcross(transposed(down)))
	if max(len(across), len(down)) > maxRules {
		return nil, nil
	}
	return across, down
}

func transposed(rules []page.Rect) []page.Rect {
	for i, r := range rules {
		rules[i] = page.Rect{Left: r.Top, Top: r.Left, Right: r.Bottom, Bottom: r.Right}
	}
	return rules
}

func mergeAcross(rules []page.Rect) (merged []page.Rect) {
	const shortest = 5
	sortBy(rules, func(r page.Rect) float64 { return r.Top })
	for len(rules) > 0 {
		n, y := 1, rules[0].Top
		for n < len(rules) && rules[n].Top-y <= ruleSlack {
			n++
		}
		level := rules[:n]
		rules = rules[n:]
		sortBy(level, func(r page.Rect) float64 { return r.Left })
		start := len(merged)
		for _, r := range level {
			if n := len(merged); n > start && r.Left <= merged[n-1].Right+ruleSlack {
				merged[n-1].Right = max(merged[n-1].Right, r.Right)
			} else {
				merged = append(merged, page.Rect{Left: r.Left, Top: y, Right: r.Right, Bottom: y})
			}
		}
	}
	return slices.DeleteFunc(merged, func(r page.Rect) bool { return r.Width() < shortest })
}

// takeGrids removes the tables that have both horizontal and vertical rules.
func (s *sheet) takeGrids() (tables []*line) {
	for _, g := range s.grids() {
		words := s.wordsIn(g.Rect)
		if len(words) == 0 || s.isIllustrated(g.Rect) {
			continue
		}
		g.lines = linesOf(chunksOf(words))
		g.trimCaptions()
		if rows := g.read(); rows != nil {
			tables = append(tables, s.takeTable(rows, wordsOfLines(g.lines)))
		}
	}
	return tables
}

// grids returns the sets of rules that cross each other and have a vertical one inside, the smallest first.
func (s *sheet) grids() (grids []*table) {
	rules := slices.Concat(s.across, s.down)
	seen := make([]bool, len(rules))
	for start := range s.across {
		if seen[start] {
			continue
		}
		seen[start] = true
		g := &table{sheet: s, Rect: rules[start], isGrid: true}
		for pending := []int{start}; len(pending) > 0; pending = pending[1:] {
			rule := rules[pending[0]]
			g.Rect = g.Union(rule)
			if pending[0] < len(s.across) {
				g.across = append(g.across, rule)
			} else {
				g.down = append(g.down, rule)
			}
			for i, other := range rules {
				if !seen[i] && rule.Grow(ruleSlack).Touches(other) {
					seen[i] = true
					pending = append(pending, i)
				}
			}
		}
		inner := g.Grow(-2 * ruleSlack)
		if g.down = slices.DeleteFunc(g.down, func(r page.Rect) bool { return !r.Touches(inner) }); len(g.down) > 0 {
			grids = append(grids, g)
		}
	}
	sortBy(grids, func(g *table) float64 { return g.Area() })
	return grids
}

// isIllustrated reports whether an area has the curves or slanted lines of a chart or a diagram.
func (s *sheet) isIllustrated(box page.Rect) bool {
	area := 0.0
	for _, d := range s.drawings {
		if box.Holds(d) && d.Area() < 0.9*box.Area() {
			area += d.Area()
		}
	}
	return area > 0.1*box.Area()
}

// trimCaptions leaves out a title and notes that are inside the table's frame, above and below its columns.
func (t *table) trimCaptions() {
	columns := t.down[0]
	for _, rule := range t.down {
		columns = columns.Union(rule)
	}
	isOutside := func(l *line) bool {
		return (l.MidY() < columns.Top || l.MidY() > columns.Bottom) && len(cellsOf(l)) == 1
	}
	for len(t.lines) > 0 && isOutside(t.lines[0]) {
		t.lines = t.lines[1:]
	}
	for len(t.lines) > 0 && isOutside(last(t.lines)) {
		t.lines = t.lines[:len(t.lines)-1]
	}
}

// takeRuledTables removes the tables that lie between horizontal rules of one length.
func (s *sheet) takeRuledTables() (tables []*line) {
	const slack, narrowest = 6, 60
	pending := slices.Clone(s.across)
	for len(pending) > 0 {
		var stack []page.Rect
		top := pending[0]
		stack, pending = partition(pending, func(r page.Rect) bool {
			return math.Abs(r.Left-top.Left) < slack && math.Abs(r.Right-top.Right) < slack
		})
		if top.Width() < narrowest {
			continue
		}
		var lines []*line
		for i := 1; i <= len(stack); i++ {
			if i < len(stack) {
				if between, ok := s.rowsBetween(stack[i-1].Union(stack[i]), len(lines) > 0); ok {
					lines = append(lines, between...)
					continue
				}
			}
			if t := s.readRuled(lines); t != nil {
				tables = append(tables, t)
			}
			lines = nil
		}
	}
	return tables
}

// rowsBetween returns the lines between two rules, and whether they can be rows of a table.
func (s *sheet) rowsBetween(box page.Rect, goesOn bool) ([]*line, bool) {
	chunks := chunksOf(s.wordsIn(box))
	if len(chunks) == 0 {
		return nil, box.Height() < 20
	}
	if bounds := boundsOf(chunks); bounds.Left < box.Left-10 || bounds.Right > box.Right+10 {
		return nil, false
	}
	const columnOfText = 12
	if count(chunks, (*line).isProse) > columnOfText && len(flowsOf(slices.Clone(chunks), maxNesting-1)) > 1 {
		return nil, false
	}
	lines := linesOf(chunks)
	rows, wide := 0, 0
	for i, l := range lines {
		cells := cellsOf(l)
		switch {
		case caption.MatchString(l.text()), i > 0 && l.Top-lines[i-1].Bottom > 4*l.size:
			return nil, false
		case len(cells) > 1:
			rows++
		case l.Width() > 0.7*box.Width() && l.Left < box.Left+0.1*box.Width():
			wide++
		}
	}
	if rows == 0 {
		return lines, len(lines) <= 2 && box.Height() < 4*lines[0].size && (goesOn || lines[0].Left > box.Left+20)
	}
	return lines, 6*wide <= rows && box.Height() < boundsOf(lines).Height()+5*lines[0].size
}

func (s *sheet) readRuled(lines []*line) *line {
	if len(lines) < 2 {
		return nil
	}
	// A title or a note may have rules of its own.
	width := boundsOf(lines).Width()
	if len(lines) > 2 && len(cellsOf(lines[0])) == 1 && s.isRuledOff(lines[0], lines[1], width) {
		lines = lines[1:]
	}
	for n := len(lines); n > 2 && len(cellsOf(lines[n-1])) == 1 && s.isRuledOff(lines[n-2], lines[n-1], width); n-- {
		lines = lines[:n-1]
	}
	t := s.newTable(lines)
	t.isRuled = true
	if rows := t.read(); rows != nil {
		return s.takeTable(rows, wordsOfLines(lines))
	}
	return nil
}

// isRuledOff reports whether a rule of about a table's width lies between two of its lines.
func (s *sheet) isRuledOff(above, below *line, width float64) bool {
	gap := page.Rect{Left: below.Left, Right: below.Right, Top: above.base, Bottom: below.MidY()}
	return slices.ContainsFunc(s.across, func(r page.Rect) bool { return r.Touches(gap) && r.Width() > 0.95*width })
}

func wordsOfLines(lines []*line) (words []*word) {
	for _, l := range lines {
		words = append(words, l.words...)
	}
	return words
}
