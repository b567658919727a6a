package layout

import (
	"slices"
	"strings"

	"baleen/internal/worker/document/pdf/page"
)

// tableLine is a line of a table, cut into columns.
type tableLine struct {
	*line
	entries []entry
}

func (l tableLine) hasLabel() bool { return l.entries[0].from == 0 }

func (l tableLine) figures() int {
	return count(l.entries, func(e entry) bool { return e.isFigure && e.from > 0 })
}

// isRecord reports whether a line has a label and figures.
func (l tableLine) isRecord() bool { return l.hasLabel() && l.figures() > 0 }

// isFigures reports whether a line has several figures, which are no remarks in brackets on those above.
func (l tableLine) isFigures() bool {
	return l.figures() > 1 && !strings.ContainsAny(last(l.entries).words[0].text, "([±")
}

// rowsOf groups lines into rows, and tells how many of those are the header.
func (t *table) rowsOf(lines []tableLine) (rows [][]tableLine, headers int) {
	if n := t.headerLines(lines); n > 0 {
		rows, lines = append(rows, lines[:n]), lines[n:]
	}
	bands := runsOf(lines, func(a, b tableLine) bool { return t.ruleBetween(a, b) == 0 })
	tallest := 0
	for _, band := range bands {
		tallest = max(tallest, len(band))
	}
	// Where most rows are ruled, all are. Else the rules only set off the header and groups of rows.
	everyRowIsRuled := len(bands) >= 3 && (t.isGrid && 3*tallest <= 2*len(lines) || 3*tallest <= len(lines))
	byCell := isDrawnByCell(lines)
	for i, band := range bands {
		isHeader := i == 0 && len(rows) == 0 && len(bands) > 1 && len(band) <= maxHeaderLines
		records := count(band, func(l tableLine) bool { return l.isRecord() || !isHeader && l.isFigures() })
		if (everyRowIsRuled && (t.isGrid || !hasLabels(band)) || isHeader) && (records < 2 || 2*records < len(band)) {
			rows = append(rows, band)
			continue
		}
		start := 0
		for j := 1; j <= len(band); j++ {
			if j == len(band) || t.startsRow(band[start:j], band[j], byCell) {
				rows = append(rows, band[start:j])
				start = j
			}
		}
	}
	return rows, t.headerRows(rows)
}

const maxHeaderLines = 8

// hasLabels reports whether several lines start a label and fill other columns too.
func hasLabels(lines []tableLine) bool {
	return count(lines, func(l tableLine) bool { return l.hasLabel() && len(l.entries) > 1 && !startsSmall(l.text()) }) > 1
}

// ruleBetween returns the share of the table's width that rules between two lines cover.
func (t *table) ruleBetween(a, b tableLine) float64 {
	length := 0.0
	for _, rule := range t.across {
		if a.base-0.3*a.size < rule.Top && rule.Top <= b.base-0.3*b.size {
			length += max(rule.Intersect(t.Rect).Width(), 0)
		}
	}
	return length / t.Width()
}

// headerLines returns how many lines make up the header of a table that is no grid, or 0 if that is not plain.
func (t *table) headerLines(lines []tableLine) int {
	if t.isGrid {
		return 0
	}
	for i := 1; i < min(len(lines), maxHeaderLines+1) && 2*count(lines[:i], tableLine.isRecord) <= 2; i++ {
		if t.ruleBetween(lines[i-1], lines[i]) > 0.9 && (len(lines[i-1].entries) > 1 || i > 1) && lines[i].hasLabel() {
			return i
		}
	}
	first := slices.IndexFunc(lines, tableLine.isRecord)
	if first > maxHeaderLines || 2*count(lines, tableLine.isRecord) < len(lines)-first {
		return 0
	}
	for first > 0 && len(lines[first-1].entries) == 1 && lines[first-1].hasLabel() { // The label of a group of rows.
		first--
	}
	return max(first, 0)
}

// headerRows counts the first row, unless it is like the others, and those under a row whose cells span columns.
func (t *table) headerRows(rows [][]tableLine) int {
	first := rows[0][0]
	if len(rows) < 2 || !first.isBold() && t.ruleBetween(last(rows[0]), rows[1][0]) == 0 &&
		(first.isRecord() || !slices.ContainsFunc(rows[1:], func(row []tableLine) bool { return row[0].figures() > 0 })) {
		return 0
	}
	n := 1
	for t.isGrid && n < min(3, len(rows)-1) &&
		slices.ContainsFunc(rows[n-1], func(l tableLine) bool {
			return slices.ContainsFunc(l.entries, func(e entry) bool { return e.to > e.from && e.from > 0 })
		}) {
		n++
	}
	return n
}

// isDrawnByCell reports whether the file finishes each row before it starts the next.
func isDrawnByCell(lines []tableLine) bool {
	latest, cuts := -1, 0
	for _, l := range lines {
		if latest >= 0 && l.first > latest {
			cuts++
		}
		latest = max(latest, l.last)
	}
	return cuts >= 2 && 8*cuts > len(lines)
}

// startsRow tells a new row from the further lines of cells, where no rule does.
func (t *table) startsRow(row []tableLine, l tableLine, byCell bool) bool {
	above := map[int]entry{}
	latest := 0
	for _, earlier := range row[max(len(row)-maxHeaderLines, 0):] {
		latest = max(latest, earlier.last)
		for _, e := range earlier.entries {
			above[e.from] = e
		}
	}
	continued, small, wrapped := 0, 0, 0
	for _, e := range l.entries {
		before, ok := above[e.from]
		if !ok {
			continue
		}
		if e.isFigure && before.isFigure || e.to != before.to && len(l.entries) > 1 && l.hasLabel() && len(above) > 1 {
			return true
		}
		continued++
		if startsSmall(e.text()) || strings.HasPrefix(e.text(), "(") {
			small++
		}
		_, right := t.bounds(before.to)
		isFull := before.Right+e.words[0].Width()+1.5*e.size > right && len(before.words) > 1
		if isFull || isHyphen(lastRune(last(before.words).text)) {
			wrapped++
		}
	}
	previous := last(row)
	distance := (l.base - previous.base) / max(l.size, previous.size)
	switch {
	case distance < 0.8, byCell && l.first < latest:
		return false
	case distance > 1.7, l.isBold() != previous.isBold() && small == 0:
		return true
	case !l.hasLabel():
		return small == 0 && wrapped < continued || continued == 0 && len(above) > 1
	case len(l.entries) == 1:
		return small == 0 && (wrapped == 0 || !hangs(l.entries[0], above[0]) || len(above) == 1 && l.share(page.Bold) > 0)
	case len(above) == 1 && row[0].hasLabel(): // The figures stand by the last line of their label.
		return small == 0 || endsSentence(previous.text()) || isMonospace(l.entries[0].line)
	default:
		return small < len(l.entries) || wrapped < len(l.entries)
	}
}

// hangs reports whether an entry is indented under another, as the second line of a label often is.
func hangs(e, above entry) bool { return above.line != nil && e.Left > above.Left+0.3*e.size }
