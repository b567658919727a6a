package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"baleen/internal/worker/document"
)

const (
	maxRow, maxColumn = excelize.TotalRows, excelize.MaxColumns
	// maxCells bounds the values of a workbook. With more, the page would pass the extractor's limit on nodes.
	maxCells = 1_000_000
	// A row or column below these sizes, in points and in digits, shows no text.
	minRowHeight, minColumnWidth = 4, 0.7
)

// place counts from 1.
type place struct{ row, column int }

// area is a range of cells, with both its corners.
type area struct{ from, to place }

func (a area) has(p place) bool {
	return p.row >= a.from.row && p.row <= a.to.row && p.column >= a.from.column && p.column <= a.to.column
}

func placeOf(name string) (p place, ok bool) {
	column, row, err := excelize.CellNameToCoordinates(name)
	return place{row, column}, err == nil
}

// areaOf reads names such as B2, B2:C9, B:C and 2:9. It returns an empty area for one that does not parse.
func areaOf(name string) area {
	first, last, _ := strings.Cut(name, ":")
	from, fromOK := placeOrEdge(first, place{1, 1})
	to, toOK := placeOrEdge(cmp.Or(last, first), place{maxRow, maxColumn})
	if !fromOK || !toOK {
		return area{}
	}
	return area{
		place{min(from.row, to.row), min(from.column, to.column)},
		place{max(from.row, to.row), max(from.column, to.column)},
	}
}

// placeOrEdge takes from edge the row or the column that a name leaves out.
func placeOrEdge(name string, edge place) (p place, ok bool) {
	name = strings.ReplaceAll(name, "$", "")
	if row, err := strconv.Atoi(name); err == nil {
		return place{row, edge.column}, row >= 1 && row <= maxRow
	}
	if column, err := excelize.ColumnNameToNumber(name); err == nil {
		return place{edge.row, column}, true
	}
	return placeOf(name)
}

// cell is a cell that has a value.
type cell struct {
	place
	// to is the far corner of the cells that are merged with it.
	to place
	cellLook
	// text is the value as it is shown. rich is set instead for a string.
	text string
	rich *node
	link string
	// concealed says that something other than its row, column or colour hides it.
	concealed bool
	// layers are the shapes that lie over it.
	layers []layer
	html   string
}

// sheet is a worksheet while it is read.
type sheet struct {
	*workbook
	root *node
	// defaults has the usual sizes of rows and columns.
	defaults *node
	// cells are ordered by row, and then by column.
	cells []*cell
	last  place
	// rowShown has the rows that the file lists.
	rowShown     map[int]bool
	columnHidden [maxColumn + 1]bool
	// rowHeights has the rows that are not of the usual height.
	rowHeights    map[int]float64
	rows, columns axis
}

func (b *workbook) readSheet(name string, visible bool, out *flow) {
	s := &sheet{workbook: b, rowShown: map[int]bool{}, rowHeights: map[int]float64{}}
	s.root = b.loadWithout(name, s.readRow)
	if s.root == nil {
		if visible {
			b.fail(document.ErrBroken)
		}
		return
	}
	slices.SortStableFunc(s.cells, func(a, b *cell) int { return a.compare(b.place) })
	s.readColumns()
	s.rows = newAxis(s.defaults.number("defaultRowHeight", usualRowHeight), s.rowHeights)
	s.applyRanges()
	s.concealDistant()
	drawings := s.placeDrawings()

	var shown []*cell
	var hidden []string
	for i, c := range s.cells {
		isReplaced := i+1 < len(s.cells) && s.cells[i+1].place == c.place
		if visible && !isReplaced && !c.concealed && s.showsAny(c.place, c.to) && !s.isCovered(c) && b.err == nil {
			c.html = s.cellHTML(c)
		}
		if c.html != "" {
			shown = append(shown, c)
		} else {
			hidden = append(hidden, c.text+takeAll(c.rich))
			b.count(hidden[len(hidden)-1])
		}
		if len(hidden) > 0 && (i+1 == len(s.cells) || s.cells[i+1].row != c.row) {
			b.hidden = append(b.hidden, strings.Join(hidden, " "))
			hidden = nil
		}
		if b.err != nil {
			return
		}
	}
	s.writeRegions(shown, out)
	if visible {
		for _, each := range drawings.shapes {
			drawings.write(each, out)
		}
	}
}

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.row, other.row), cmp.Compare(p.column, other.column))
}

// readRow takes the cells of a row, so that the sheet's tree need not hold them.
func (s *sheet) readRow(row *node) (consumed bool) {
	if row.is("x:sheetFormatPr") {
		s.defaults = row
	}
	if !row.is("x:row") {
		return false
	}
	at := place{row: min(max(row.integer("r", s.last.row+1), 1), maxRow)}
	s.last.row = at.row
	height := row.number("ht", minRowHeight)
	if s.defaults.flag("customHeight", false) {
		height = row.number("ht", s.defaults.number("defaultRowHeight", minRowHeight))
	}
	s.rowShown[at.row] = !row.flag("hidden", false) && height >= minRowHeight
	if !s.rowShown[at.row] {
		s.rowHeights[at.row] = 0
	} else if row.attr("ht") != "" {
		s.rowHeights[at.row] = height
	}
	for n := range row.each("x:c") {
		at.column = min(at.column+1, maxColumn)
		if named, ok := placeOf(n.attr("r")); ok {
			at.column = named.column
		}
		if c := s.readCell(n); c != nil {
			c.place, c.to = at, at
			s.cells = append(s.cells, c)
			s.last.column = max(s.last.column, at.column)
		}
	}
	if s.workbook.cells > maxCells {
		s.fail(document.ErrTooLarge)
	}
	return true
}

func (s *sheet) readCell(n *node) *cell {
	value, formula := n.child("x:v").content(), n.child("x:f").content()
	if value == "" && formula == "" && n.child("x:is") == nil || s.err != nil {
		return nil
	}
	s.workbook.cells++
	c := &cell{cellLook: cellLook{style: s.styleAt(n.integer("s", 0))}}
	if strings.Contains(formula, `"`) {
		s.other = append(s.other, formula)
	}
	switch kind := n.attr("t"); {
	case n.child("x:is") != nil:
		c.rich = n.child("x:is")
	case value == "" && kind != "str" && !strings.Contains(formula, `"`): // no program has computed it yet
		c.text = "=" + formula
	case value == "":
		return nil
	case kind == "s":
		index, _ := strconv.Atoi(strings.TrimSpace(value))
		c.rich = s.sharedStrings.at(index)
	case kind == "b":
		c.text = strings.ToUpper(strconv.FormatBool(value == "1" || value == "true"))
	case kind == "str", kind == "e", kind == "d":
		c.text = value
	default:
		c.text = s.formatter().number(value, c.style.format)
		if _, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err != nil {
			s.hidden = append(s.hidden, value)
		}
		return c
	}
	c.concealed = !c.style.format.showsText()
	return c
}

func (s *sheet) readColumns() {
	if s.defaults.number("defaultColWidth", minColumnWidth) < minColumnWidth {
		for i := range s.columnHidden {
			s.columnHidden[i] = true
		}
	}
	usual := s.defaults.number("defaultColWidth", usualColumnWidth)
	// Excel often gives all 16,384 columns a width, in one range.
	widths := slices.Repeat([]float64{usual}, maxColumn+1)
	for _, n := range s.root.find("x:col") {
		hidden := n.flag("hidden", false) || n.number("width", minColumnWidth) < minColumnWidth
		width, last := n.number("width", usual), min(n.integer("max", 0), maxColumn)
		if hidden {
			width = 0
		}
		for i := max(n.integer("min", 1), 1); i <= last; i++ {
			s.columnHidden[i], widths[i] = hidden, width
		}
	}
	s.columns = axis{usual: usual * digitWidth}
	for i, width := range widths {
		if width != usual {
			s.columns.add(i, width*digitWidth)
		}
	}
}

func (s *sheet) showsRow(row int) bool {
	shown, listed := s.rowShown[row]
	return shown || !listed
}

func (s *sheet) showsColumn(column int) bool { return column <= maxColumn && !s.columnHidden[column] }

// eachIn calls visit for the cells in an area.
func (s *sheet) eachIn(a area, visit func(*cell)) {
	seek := func(p place) int {
		i, _ := slices.BinarySearchFunc(s.cells, p, func(c *cell, p place) int { return c.compare(p) })
		return i
	}
	for i := seek(a.from); i < len(s.cells) && s.cells[i].row <= a.to.row; {
		switch c := s.cells[i]; {
		case a.has(c.place):
			visit(c)
			i++
		case c.column < a.from.column:
			i = seek(place{c.row, a.from.column})
		default:
			i = seek(place{c.row + 1, 0})
		}
	}
}

// applyRanges gives the cells what the sheet sets for areas: merges, links, and the looks of tables and of rules.
func (s *sheet) applyRanges() {
	for n := range s.root.child("x:mergeCells").each("x:mergeCell") {
		merged := areaOf(n.attr("ref"))
		s.eachIn(merged, func(c *cell) {
			if c.place == merged.from {
				c.to = merged.to
			} else {
				c.concealed = true
			}
		})
	}
	for n := range s.root.child("x:hyperlinks").each("x:hyperlink") {
		s.eachIn(areaOf(n.attr("ref")), func(c *cell) { c.link = withFragment(n.address(), n.attr("location")) })
	}
	for n := range s.root.child("x:tableParts").each("x:tablePart") {
		s.applyTableStyle(n.follow("r:id"))
	}
	s.applyRules()
}
