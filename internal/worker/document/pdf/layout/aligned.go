package layout

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"baleen/internal/worker/document/pdf/page"
)

var figure = regexp.MustCompile(`^[-–−+±<>≤≥~≈(\[$€£¥ ]*[.,]?\d[-–−+±\d.,:/%‰ ()\[\]$€£*†‡]*[a-zA-Z]?$|` +
	`^([-–—−†‡#*.…]{1,3}|\(?(NA|N/A|n/a|n\.a\.|X)\)?)$`)

// isFigure reports whether a cell is a number, or a sign that stands for one.
func isFigure(text string) bool { return len(text) < 40 && figure.MatchString(text) }

// cellsOf cuts a line at the gaps that are too wide for spaces. A list's marker stays with its item.
func cellsOf(l *line) []*line {
	// The spaces of a justified line can be wide, but then all are.
	narrowest := math.Inf(1)
	for i := 1; i < len(l.words); i++ {
		if gap := l.words[i].Left - l.words[i-1].Right; gap > wordGap*l.size {
			narrowest = min(narrowest, gap)
		}
	}
	marker := markerOf(l)
	return l.split(func(a, b *word) bool {
		gap := b.Left - a.Right
		switch {
		case gap < 0.7*l.size, a == marker && gap < 3*l.size:
			return false
		case gap > 1.5*l.size, isFigure(a.text) && isFigure(b.text):
			return true
		default:
			return gap > 2*narrowest && gap > chunkGap*l.size && !strings.ContainsRune(".:?!", lastRune(a.text))
		}
	})
}

// findAlignedTables replaces the runs of lines whose cells stand in columns by tables.
func (s *sheet) findAlignedTables(lines []*line) (result []*line) {
	cells := make([][]*line, len(lines))
	for i, l := range lines {
		if l.table == nil {
			cells[i] = cellsOf(l)
		}
	}
	done := 0
	for start := 0; start < len(lines); start++ {
		if len(cells[start]) < 2 || caption.MatchString(lines[start].text()) {
			continue
		}
		end := endOfRows(lines, cells, start)
		top := start
		for top > done && len(cells[top-1]) == 1 && isHeaderAbove(lines[top-1], lines[top], cells[start]) {
			top--
		}
		if rows := s.newTable(lines[top:end]).read(); rows != nil {
			result = append(append(result, lines[done:top]...), s.takeTable(rows, wordsOfLines(lines[top:end])))
			done = end
		}
		start = end - 1
	}
	return append(result, lines[done:]...)
}

// endOfRows returns the end of the rows that start at a line.
func endOfRows(lines []*line, cells [][]*line, start int) (end int) {
	end = start + 1
	row, labels := cells[start], 0
	for i := end; i < len(lines) && cells[i] != nil; i++ {
		l, above := lines[i], lines[i-1]
		gap := (l.Top - above.Bottom) / l.size
		if gap > 2.5 || caption.MatchString(l.text()) || l.size > 1.25*max(above.size, lines[start].size) {
			break
		}
		if len(cells[i]) > 1 {
			if i > start+1 && !fitsColumns(cells[i], row) && !fitsColumns(row, cells[i]) {
				break
			}
			if len(cells[i]) >= len(row) || !fitsColumns(cells[i], row) {
				row = cells[i]
			}
			end, labels = i+1, 0
			continue
		}
		covered := count(row, func(c *line) bool { return c.Intersect(l.Rect).Width() > 0 })
		inFirstColumn := l.Left < row[0].Right
		switch {
		case covered > 1 && inFirstColumn && (l.Width() > 0.6*boundsOf(row).Width() || len(row) == 2), labels == 3:
			return end
		case end == i && gap < 0.6 && covered <= 1 && (!inFirstColumn || startsSmall(l.text())): // A cell goes on.
			end++
		default:
			labels++
		}
	}
	return end
}

// fitsColumns reports whether few cells of one row reach over two of another.
func fitsColumns(cells, row []*line) bool {
	const manyColumns = 100
	if len(cells) > manyColumns {
		return false
	}
	return 3*count(cells, func(c *line) bool {
		return count(row, func(other *line) bool { return c.Intersect(other.Rect).Width() > 0 }) > 1
	}) < len(cells)
}

// isHeaderAbove reports whether a lone cell heads some of the columns below it.
func isHeaderAbove(l, below *line, row []*line) bool {
	return below.Top-l.Bottom < l.size && l.Left > row[0].Right && l.size < 1.1*below.size && len(row) > 2 &&
		!caption.MatchString(l.text()) && !endsSentence(l.text())
}

// newTable returns a table without vertical rules, which is yet to be read.
func (s *sheet) newTable(lines []*line) *table {
	t := &table{sheet: s, Rect: boundsOf(lines), lines: lines}
	for _, rule := range s.across {
		if rule.Touches(t.Rect) && !slices.ContainsFunc(lines, func(l *line) bool { return isUnderlined(l, rule) }) {
			t.across = append(t.across, rule)
		}
	}
	return t
}

// isUnderlined reports whether a rule runs close under a line, and only as far as some of its words.
func isUnderlined(l *line, rule page.Rect) bool {
	return rule.Top > l.Top && rule.Top < l.base+0.25*l.size &&
		slices.ContainsFunc(l.words, func(w *word) bool { return math.Abs(w.Left-rule.Left) < 1 }) &&
		slices.ContainsFunc(l.words, func(w *word) bool { return math.Abs(w.Right-rule.Right) < 3 })
}
