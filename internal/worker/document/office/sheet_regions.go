package office

import (
	"maps"
	"slices"

	"baleen/internal/worker/document"
)

// writeRegions writes a sheet's visible cells as tables, which empty rows and columns set apart.
func (s *sheet) writeRegions(cells []*cell, out *flow) {
	for _, band := range s.bands(cells) {
		for _, region := range s.sideBySide(band) {
			s.writeRegion(region, out)
		}
	}
}

// bands splits cells at empty rows. After one such row, a table goes on if the next row has its columns and a number.
func (s *sheet) bands(cells []*cell) (bands [][]*cell) {
	start, bottom := 0, 0
	for i, c := range cells {
		if gap := visibleBetween(bottom, c.row, s.showsRow); i > 0 && gap > 0 &&
			(gap > 1 || !continues(cells[start:i], firstRow(cells[i:]))) {
			bands, start = append(bands, cells[start:i]), i
		}
		bottom = max(bottom, c.to.row)
	}
	if start < len(cells) {
		bands = append(bands, cells[start:])
	}
	return bands
}

// visibleBetween counts, up to 2, the rows or columns that are shown between two others.
func visibleBetween(before, after int, shows func(int) bool) (n int) {
	for i := before + 1; i < after && n < 2; i++ {
		if shows(i) {
			n++
		}
	}
	return n
}

func firstRow(cells []*cell) []*cell {
	if end := slices.IndexFunc(cells, func(c *cell) bool { return c.row != cells[0].row }); end >= 0 {
		return cells[:end]
	}
	return cells
}

func continues(table, row []*cell) bool {
	last := table[len(table)-1]
	hasNumber := slices.ContainsFunc(row, func(c *cell) bool { return c.rich == nil })
	return len(row) > 1 && hasNumber && len(table) > 1 && table[len(table)-2].row == last.row &&
		row[len(row)-1].column == last.column
}

// sideBySide splits a band at empty columns, unless one only spaces a table's labels from its values.
func (s *sheet) sideBySide(band []*cell) (regions [][]*cell) {
	reach := map[int]int{}
	for _, c := range band {
		reach[c.column] = max(reach[c.column], c.to.column)
	}
	columns := slices.Sorted(maps.Keys(reach))
	regionOf := map[int]int{}
	right, width := 0, 0
	for i, column := range columns {
		startsTable := i+1 < len(columns) && visibleBetween(reach[column], columns[i+1], s.showsColumn) == 0
		gap := visibleBetween(right, column, s.showsColumn)
		if i == 0 || gap > 0 && width > 1 && (startsTable || gap > 1) {
			regions, width = append(regions, nil), 0
		}
		regionOf[column] = len(regions) - 1
		right = max(right, reach[column])
		width++
	}
	for _, c := range band {
		regions[regionOf[c.column]] = append(regions[regionOf[c.column]], c)
	}
	return regions
}

// writeRegion writes the lone cells at the top as paragraphs, since they are titles, and the rest as a table.
func (s *sheet) writeRegion(cells []*cell, out *flow) {
	for len(cells) > 0 && len(firstRow(cells)) == 1 && (len(cells) == 1 || cells[1].row > cells[0].to.row) {
		if len(cells) > 1 && cells[0].column > cells[1].column && cells[0].to == cells[0].place {
			break // it heads the second column
		}
		out.block("<p>" + cells[0].html + "</p>")
		cells = cells[1:]
	}
	var rows, columns []int
	for _, c := range cells {
		rows, columns = append(rows, c.row), append(columns, c.column)
	}
	slices.Sort(columns)
	rows, columns = slices.Compact(rows), slices.Compact(columns)
	if len(rows)*len(columns) > maxCells {
		s.fail(document.ErrTooLarge)
		return
	}
	out.table(gridOf(cells, rows, columns), true)
}

// gridOf places cells in the rows and columns that have any.
func gridOf(cells []*cell, rows, columns []int) [][]*tableCell {
	empty := &tableCell{}
	grid := make([][]*tableCell, len(rows))
	for i := range grid {
		grid[i] = slices.Repeat([]*tableCell{empty}, len(columns))
	}
	span := func(list []int, first, last int) (start, end int) {
		start, _ = slices.BinarySearch(list, first)
		end, _ = slices.BinarySearch(list, last+1)
		return start, end
	}
	for _, c := range cells {
		top, bottom := span(rows, c.row, c.to.row)
		left, right := span(columns, c.column, c.to.column)
		for _, row := range grid[top:bottom] {
			clear(row[left:right])
		}
		grid[top][left] = &tableCell{html: c.html, moreRows: bottom - top - 1, moreColumns: right - left - 1}
	}
	for i, row := range grid {
		grid[i] = slices.DeleteFunc(row, func(c *tableCell) bool { return c == nil })
	}
	return grid
}
