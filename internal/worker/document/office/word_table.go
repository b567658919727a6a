package office

import (
	"slices"
	"strconv"
)

func (w *word) table(table *node, around surroundings, out *flow) {
	styles := w.styles.lineage(table.child("w:tblPr", "w:tblStyle").val(), "table")
	properties := append(inherited{table.child("w:tblPr")}, styles.below("w:tblPr")...)
	position := properties.child("w:tblpPr")
	indent := points(properties.child("w:tblInd").attr("w"), twips, 0)
	if w.isOffPage(indent+points(position.attr("tblpX"), twips, 0), points(position.attr("tblpY"), twips, 0)) {
		return
	}
	around.background = w.shading(properties.child("w:shd"), around.background)

	rows := slices.DeleteFunc(shownChildren(table), func(n *node) bool { return !n.is("w:tr") || isHiddenRow(n) })
	var grid [][]*tableCell
	// merging holds, by its column, the cell that the next row may continue.
	var merging map[int]*tableCell
	for r, row := range rows {
		var cells []*tableCell
		column := max(row.child("w:trPr", "w:gridBefore").integer("val", 0), 0)
		if column > 0 {
			cells = append(cells, &tableCell{moreColumns: column - 1})
		}
		above := merging
		merging = map[int]*tableCell{}
		nodes := slices.DeleteFunc(shownChildren(row), func(n *node) bool { return !n.is("w:tc") })
		for c, n := range nodes {
			own := n.child("w:tcPr")
			width := max(own.child("w:gridSpan").integer("val", 1), 1)
			switch {
			case continuesMerge(own.child("w:vMerge")) && above[column] != nil:
				merging[column] = above[column]
				above[column].moreRows++
			case continuesMerge(own.child("w:hMerge")) && len(cells) > 0:
				cells[len(cells)-1].moreColumns += width
			default:
				parts := styleParts(styles, properties.child("w:tblLook"), r, len(rows), c, len(nodes))
				merging[column] = &tableCell{html: w.cell(n, parts, around), moreColumns: width - 1}
				cells = append(cells, merging[column])
			}
			column += width
		}
		grid = append(grid, cells)
	}
	out.table(grid, isGrid(grid))
}

func continuesMerge(merge *node) bool { return merge != nil && merge.val() != "restart" }

func isHiddenRow(row *node) bool {
	own := row.child("w:trPr")
	height := own.child("w:trHeight")
	return own.child("w:del") != nil || own.child("w:hidden").on() ||
		height.attr("hRule") == "exact" && points(height.val(), twips, minFontSize) < minFontSize
}

func (w *word) cell(n *node, styles inherited, around surroundings) string {
	if n.child("w:tcPr", "w:cellDel") != nil {
		return ""
	}
	shading := append(inherited{n}, styles...).child("w:tcPr", "w:shd")
	var content flow
	w.blocks(n, surroundings{background: w.shading(shading, around.background), tableStyles: styles}, &content)
	return content.html()
}

// styleParts returns the parts of a table's styles that apply to a cell, the strongest first.
func styleParts(styles inherited, options *node, row, rows, column, columns int) (parts inherited) {
	const usualOptions = 0x4a0
	bits, err := strconv.ParseUint(options.val(), 16, 16)
	if err != nil {
		bits = usualOptions
	}
	has := func(name string, bit uint64) bool { return options.flag(name, bits&bit != 0) }
	hasHeader := has("firstRow", 0x20)
	for _, part := range []struct {
		name    string
		applies bool
	}{
		{"firstRow", row == 0 && hasHeader}, {"lastRow", row == rows-1 && has("lastRow", 0x40)},
		{"firstCol", column == 0 && has("firstColumn", 0x80)}, {"lastCol", column == columns-1 && has("lastColumn", 0x100)},
		{"band1Horz", (row%2 == 1) == hasHeader && !has("noHBand", 0x200)},
		{"band2Horz", (row%2 == 0) == hasHeader && !has("noHBand", 0x200)},
	} {
		for _, style := range styles {
			for n := range style.each("w:tblStylePr") {
				if part.applies && n.attr("type") == part.name {
					parts = append(parts, n)
				}
			}
		}
	}
	return append(parts, styles...)
}
