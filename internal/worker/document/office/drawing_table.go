package office

import "slices"

func (d *drawing) writeTable(s shape, table *node, out *flow) {
	var edges []float64
	right := 0.0
	for column := range table.child("a:tblGrid").each("a:gridCol") {
		edges = append(edges, right)
		right += column.number("w", 0) / emus
	}
	edge := func(i int) float64 {
		if i >= 0 && i < len(edges) {
			return edges[i]
		}
		return right
	}
	style := d.tableStyleOf(table)
	rows := slices.Collect(table.each("a:tr"))
	var grid [][]*tableCell
	top := s.at.origin.y
	for r, row := range rows {
		const leastHeight = 12 // a row grows to hold its text
		height := max(row.number("h", 0)/emus, leastHeight)
		var cells []*tableCell
		for c, n := range slices.Collect(row.each("a:tc")) {
			if n.flag("hMerge", false) || n.flag("vMerge", false) {
				continue
			}
			cell := &tableCell{moreRows: n.integer("rowSpan", 1) - 1, moreColumns: n.integer("gridSpan", 1) - 1}
			t := textBody{
				drawing: d, body: n.child("a:txBody"), styles: s.textStyles, depth: s.depth,
				at: box(s.at.origin.x+edge(c), top, max(edge(c+1+cell.moreColumns)-edge(c), 1), height),
			}
			t.ground, t.color = style.paints(r, c, r == len(rows)-1, c == len(edges)-1)
			if own := d.fillIn(n.child("a:tcPr")); own != nil {
				t.ground = own.middle()
			}
			var content flow
			t.write(&content)
			cell.html = content.html()
			cells = append(cells, cell)
		}
		grid = append(grid, cells)
		top += height
	}
	out.table(grid, isGrid(grid))
}

// tableStyle gives the cells of a table their colours.
type tableStyle struct {
	palette
	// options is the tblPr element. definition is nil for a style that the file only names.
	options, definition *node
}

func (d *drawing) tableStyleOf(table *node) tableStyle {
	style := tableStyle{palette: d.palette, options: table.child("a:tblPr")}
	style.definition = style.options.child("a:tableStyle")
	id := style.options.child("a:tableStyleId").content()
	for n := range d.mainPart().related("tableStyles").each("a:tblStyle") {
		if n.attr("styleId") == id {
			style.definition = n
		}
	}
	return style
}

// paints returns the fill of a cell, and the colour of its text if the style sets one.
func (s tableStyle) paints(row, column int, isLastRow, isLastColumn bool) (ground paint, text fill) {
	var parts inherited
	for _, part := range []struct {
		option, name string
		applies      bool
	}{
		{"firstRow", "a:firstRow", row == 0}, {"lastRow", "a:lastRow", isLastRow},
		{"firstCol", "a:firstCol", column == 0}, {"lastCol", "a:lastCol", isLastColumn},
		{"bandRow", "a:band1H", (row%2 == 1) == s.options.flag("firstRow", false)},
	} {
		if part.applies && s.options.flag(part.option, false) {
			parts = append(parts, s.definition.child(part.name))
		}
	}
	if s.definition == nil && s.options.child("a:tableStyleId").content() == usualTableStyle {
		return s.usualPaints(row == 0 && s.options.flag("firstRow", false))
	}
	parts = append(parts, s.definition.child("a:wholeTbl"))
	if colors := s.palette.paints(parts.below("a:tcTxStyle")...); len(colors) > 0 {
		text = solid(colors[0])
	}
	background := s.definition.child("a:tblBg")
	ground = s.styleFill(inherited{background})
	return s.styleFill(parts.below("a:tcStyle")).over(ground), text
}

func (s tableStyle) styleFill(styles inherited) paint {
	for _, n := range styles {
		if f := s.fillIn(n.child("a:fill")); f != nil {
			return f.middle()
		}
		if f := s.themeFill(n.child("a:fillRef")); f != nil {
			return f.middle()
		}
	}
	return paint{}
}

// usualTableStyle is Medium Style 2, which programs name without defining it.
const usualTableStyle = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"

func (s tableStyle) usualPaints(isHeader bool) (ground paint, text fill) {
	accent, _ := s.scheme("accent1")
	if isHeader {
		return accent, solid(white)
	}
	return white, solid(black)
}
