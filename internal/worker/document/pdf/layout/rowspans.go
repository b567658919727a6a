package layout

import (
	"slices"

	"baleen/internal/worker/document/pdf/page"
)

// spanRows joins the cells of a grid that no rule separates, where other columns have one.
func (t *table) spanRows(cells []*cell, height int) []*cell {
	columns := len(t.edges) + 1
	at := slotsOf(cells, height, columns)
	middles := make([]page.Rect, height)
	for _, c := range cells {
		if box := boundsOf(c.lines); middles[c.top].Area() == 0 {
			middles[c.top] = box
		} else {
			middles[c.top] = middles[c.top].Union(box)
		}
	}
	// open[row] tells for each column whether it lacks the rule that others have above the row.
	open := make([][]bool, height)
	for row := 1; row < height; row++ {
		between := page.Rect{Top: middles[row-1].MidY(), Bottom: middles[row].MidY()}
		for column := range columns {
			between.Left, between.Right = t.middle(column), t.middle(column)
			open[row] = append(open[row], !slices.ContainsFunc(t.across, between.Touches))
		}
		if !slices.Contains(open[row], false) {
			clear(open[row])
		}
	}
	for column := range columns {
		for top, end := 0, 1; top < height; top, end = end, end+1 {
			for end < height && open[end][column] {
				end++
			}
			joinDown(at[top*columns:end*columns], columns, column, top)
		}
	}
	return slices.DeleteFunc(cells, func(c *cell) bool { return c.lines == nil })
}

// joinDown makes one cell of a column's in some rows, unless they are entries of their own.
func joinDown(at []*cell, columns, column, top int) {
	rows := len(at) / columns
	var parts []*cell
	for row := range rows {
		if c := at[row*columns+column]; c != nil && !slices.Contains(parts, c) {
			parts = append(parts, c)
		}
	}
	if rows < 2 || len(parts) == 0 || parts[0].from != column || parts[0].top < top {
		return
	}
	whole := parts[0]
	for i, c := range parts {
		if c.from != whole.from || c.to != whole.to || c.lines == nil || c.bottom >= top+rows {
			return
		}
		if i > 0 && (c.lines[0].Top-last(parts[i-1].lines).Bottom > 0.6*c.lines[0].size ||
			isFigure(c.lines[0].text()) && isFigure(whole.lines[0].text())) {
			return
		}
	}
	for i, c := range at {
		if c != nil && i%columns >= whole.from && i%columns <= whole.to && !slices.Contains(parts, c) {
			return
		}
	}
	for _, c := range parts[1:] {
		whole.lines = append(whole.lines, c.lines...)
		c.lines = nil
	}
	whole.top, whole.bottom = top, top+rows-1
}
