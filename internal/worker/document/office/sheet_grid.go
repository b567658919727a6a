package office

import (
	"cmp"
	"maps"
	"slices"
	"sort"
)

const (
	// digitWidth is the points in a unit of column width, and usualRowHeight is in points.
	digitWidth, usualColumnWidth, usualRowHeight = 5.25, 9.14, 15
	// Nobody scrolls past this many points of empty rows or columns: about 1,000 and 100.
	maxRowGap, maxColumnGap = 15_000, 5_000
)

// axis gives the places of a sheet's rows, or of its columns, in points.
type axis struct {
	usual float64
	// listed are the indexes that have a size of their own, in order, and ends are where they end.
	listed []int
	ends   []float64
}

func newAxis(usual float64, sizes map[int]float64) axis {
	a := axis{usual: usual}
	for _, index := range slices.Sorted(maps.Keys(sizes)) {
		a.add(index, sizes[index])
	}
	return a
}

// add gives a size to an index past all that are listed.
func (a *axis) add(index int, size float64) {
	a.ends = append(a.ends, a.startAfter(len(a.listed), index)+size)
	a.listed = append(a.listed, index)
}

func (a axis) start(index int) float64 {
	before, _ := slices.BinarySearch(a.listed, index)
	return a.startAfter(before, index)
}

// startAfter is start, given how many listed indexes come before.
func (a axis) startAfter(before, index int) float64 {
	if before == 0 {
		return float64(index-1) * a.usual
	}
	return a.ends[before-1] + float64(index-1-a.listed[before-1])*a.usual
}

// indexAt returns the row or column that holds an offset.
func (a axis) indexAt(offset float64) int {
	return 1 + sort.Search(maxRow, func(i int) bool { return a.start(i+2) > offset })
}

// reach returns the first and last index that a reader finds by scrolling from one, over those in use.
func (a axis) reach(from int, used []int, maxGap float64) (first, last int) {
	used = append(used, from)
	slices.Sort(used)
	isNear := func(i int) bool { return a.start(used[i+1])-a.start(used[i]+1) <= maxGap }
	low := slices.Index(used, from)
	high := low
	for low > 0 && isNear(low-1) {
		low--
	}
	for high+1 < len(used) && isNear(high) {
		high++
	}
	return used[low], used[high]
}

// concealDistant hides the cells that lie far from A1, from where the sheet opens, and from the cells around those.
func (s *sheet) concealDistant() {
	var rows, columns []int
	for _, c := range s.cells {
		rows, columns = append(rows, c.row), append(columns, c.column)
	}
	around := func(p place) (a area) {
		a.from.row, a.to.row = s.rows.reach(p.row, slices.Clone(rows), maxRowGap)
		a.from.column, a.to.column = s.columns.reach(p.column, slices.Clone(columns), maxColumnGap)
		return a
	}
	view := s.root.child("x:sheetViews", "x:sheetView")
	home := around(place{1, 1})
	opened := home
	if corner, ok := placeOf(cmp.Or(view.child("x:pane").attr("topLeftCell"), view.attr("topLeftCell"))); ok {
		opened = around(corner)
	}
	for _, c := range s.cells {
		c.concealed = c.concealed || !home.has(c.place) && !opened.has(c.place)
	}
}

// boxOfCells returns where an area lies.
func (s *sheet) boxOfCells(a area) frame {
	x, y := s.columns.start(a.from.column), s.rows.start(a.from.row)
	return box(x, y, s.columns.start(a.to.column+1)-x, s.rows.start(a.to.row+1)-y)
}
