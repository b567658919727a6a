package layout

import (
	"slices"

	"baleen/internal/worker/document/pdf/page"
)

// table is an area that may be a table, while it is read.
type table struct {
	page.Rect
	sheet *sheet
	lines []*line
	// across are the horizontal rules, and down the inner vertical ones.
	across, down []page.Rect
	// isGrid says that rules run both ways, and isRuled that horizontal ones bound the table.
	isGrid, isRuled bool
	// edges are the places between the columns.
	edges []float64
}

// entry is a line's text in one cell.
type entry struct {
	*line
	// from and to are its first and last column.
	from, to int
	isFigure bool
}

// cell is a cell and its place.
type cell struct {
	lines []*line
	// from and to are its first and last column, and top and bottom its first and last row.
	from, to, top, bottom int
}

// read returns the rows, or nil if the area is no table.
func (t *table) read() [][]Cell {
	const maxColumns = 100
	if len(t.lines) < 2 {
		return nil
	}
	t.findColumns()
	if len(t.edges) == 0 || len(t.edges) >= maxColumns {
		return nil
	}
	var lines []tableLine
	for _, l := range t.lines {
		lines = append(lines, tableLine{l, t.entriesOf(l)})
	}
	rows, headers := t.rowsOf(lines)
	cells, height := []*cell(nil), 0
	headerHeight := 0
	for i, row := range rows {
		stacked := stack(row, height)
		for _, c := range stacked {
			height = max(height, c.bottom+1)
		}
		cells = append(cells, stacked...)
		if i < headers {
			headerHeight = height
		}
	}
	if !t.isPlausible(cells, height) {
		return nil
	}
	if t.isGrid {
		cells = t.spanRows(cells, height)
	}
	return t.write(cells, height, headerHeight)
}

// stack makes the cells of a row from its lines. Under an entry that spans columns, the others start a further row.
func stack(row []tableLine, top int) (cells []*cell) {
	lowest := map[int]*cell{}
	bottom := top
	for _, l := range row {
		for _, e := range l.entries {
			c := lowest[e.from]
			if c == nil || c.from != e.from || c.to != e.to || lowest[e.to] != c {
				c = &cell{from: e.from, to: e.to, top: top}
				for column := e.from; column <= e.to; column++ {
					if above := lowest[column]; above != nil {
						c.top = max(c.top, above.top+1)
					}
					lowest[column] = c
				}
				c.bottom = c.top
				bottom = max(bottom, c.top)
				cells = append(cells, c)
			}
			c.lines = append(c.lines, e.line)
		}
	}
	for _, c := range cells {
		if c.from == c.to && lowest[c.from] == c {
			c.bottom = bottom
		}
	}
	return cells
}

// isPlausible tells a table from code, a formula, the labels of a chart and text that happens to line up.
func (t *table) isPlausible(cells []*cell, height int) bool {
	columns := len(t.edges) + 1
	perRow, perColumn := make([]int, height), make([]int, columns)
	figures, spanning, code, prose := 0, 0, 0, 0
	for _, c := range cells {
		perRow[c.top]++
		perColumn[c.from]++
		if c.to > c.from {
			spanning++
		}
		if isFigure(c.lines[0].text()) && c.from > 0 {
			figures++
		} else if isMonospace(c.lines[0]) {
			code++
		}
		prose = max(prose, count(c.lines, (*line).isProse))
	}
	rows := count(perRow, func(n int) bool { return n > 1 })
	filled := count(perColumn, func(n int) bool { return n > 1 })
	const pageOfText = 25
	switch {
	case rows < 2 && (!t.isGrid || rows == 0 || height < 2), prose > pageOfText:
		return false
	case t.isGrid:
		return 4*len(cells) > rows*columns && 4*rows >= height
	case filled < 2, 3*spanning > len(cells), 3*len(cells) < height*columns, 5*rows < 2*height:
		return false
	case t.sheet.isIllustrated(t.Rect):
		return false
	case t.isRuled:
		return 2*code < len(cells) || code+figures < len(cells)-perRow[0] || len(t.across) > 0 || 3*figures > len(cells)
	case 2*code > len(cells)-figures-perColumn[0] && !isText(cells) && 3*figures < len(cells):
		return false
	case code+figures == len(cells) && !t.sheet.document.isTypewritten() && code > 0: // A program's output.
		return false
	default:
		return rows >= 3 || columns > 2 && 3*figures >= len(cells)
	}
}

// isText reports whether the last column is in an ordinary font, as the descriptions of options are.
func isText(cells []*cell) bool {
	later := slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return c.from == 0 })
	return 2*count(later, func(c *cell) bool { return c.lines[0].share(page.Monospace) < 0.3 }) > len(later)
}

// slotsOf returns the cell that covers each place, row by row.
func slotsOf(cells []*cell, height, columns int) []*cell {
	slots := make([]*cell, height*columns)
	for _, c := range cells {
		for row := c.top; row <= c.bottom; row++ {
			for column := c.from; column <= c.to; column++ {
				slots[row*columns+column] = c
			}
		}
	}
	return slots
}

func (t *table) write(cells []*cell, height, headerHeight int) [][]Cell {
	columns := len(t.edges) + 1
	rows := make([][]Cell, height)
	for i, c := range slotsOf(cells, height, columns) {
		row := i / columns
		switch {
		case c == nil:
			rows[row] = append(rows[row], Cell{RowSpan: 1, ColSpan: 1, Header: row < headerHeight})
		case c.top == row && c.from == i%columns:
			rows[row] = append(rows[row], Cell{
				Spans: t.sheet.document.spans(c.lines), RowSpan: c.bottom - c.top + 1, ColSpan: c.to - c.from + 1,
				Header: row < headerHeight,
			})
		}
	}
	return rows
}
