package markdown

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/reason"
)

const (
	// maxColumns is HTML's own limit on colspan, and maxSpan its limit on rowspan.
	maxColumns, maxSpan = 1000, 65534
	// maxRepeatBytes is the longest value that is repeated in the rows and header columns it spans.
	maxRepeatBytes = 200
	// maxCellBlocks tells a cell from a column of a page that is laid out as a table.
	maxCellBlocks = 12
)

// cell is a table cell and its place in the grid.
type cell struct {
	box                      int32
	row, column, rows, width int
}

// table writes a table of data. It reports false for one that only lays out other content.
func (r *Renderer) table(index int32) bool {
	rows, hasHeader := r.layOut(index)
	columns := r.usedColumns()
	if r.err != nil {
		return true
	}
	if len(columns) < 2 && !hasHeader || rows < 2 && !hasHeader || len(columns) == 0 {
		return false
	}
	box := &r.Boxes[index]
	for child := index + 1; child < box.End; child = r.Boxes[child].End {
		if r.Boxes[child].Kind != view.Row {
			r.box(child, context{})
		}
	}
	r.tight = false
	r.startBlock()
	if !hasHeader {
		r.write(strings.Repeat("| ", len(columns)), "|")
		r.delimiterRow(len(columns))
		r.newLine()
	}
	slots := make([]cell, len(columns))
	cells := r.grid
	for row := 0; row < rows && !r.full(); row++ {
		for ; len(cells) > 0 && cells[0].row == row; cells = cells[1:] {
			c := cells[0]
			for i, _ := slices.BinarySearch(columns, c.column); i < len(columns) && columns[i] < c.column+c.width; i++ {
				slots[i] = c
			}
		}
		if row > 0 {
			r.newLine()
		}
		for i, c := range slots {
			r.write("| ")
			if row < c.row+c.rows {
				isHeading := row == 0 && hasHeader || view.IsHeaderCell(r.Boxes[c.box].Node)
				// A heading names each column under it, unless it is a title across the table.
				across := c.column <= columns[0] && c.column+c.width > columns[len(columns)-1]
				if first := columns[i] == c.column; first || isHeading && (!across || row == 0 && len(columns) == 2) {
					r.cell(c, !first || row > c.row)
				}
			}
		}
		r.out = append(r.out, '|')
		if row == 0 && hasHeader {
			r.delimiterRow(len(columns))
		}
	}
	return true
}

func (r *Renderer) delimiterRow(columns int) {
	r.newLine()
	r.write(strings.Repeat("| --- ", columns), "|")
}

// cell writes a cell's text into one of the slots that it covers.
func (r *Renderer) cell(c cell, again bool) {
	box := &r.Boxes[c.box]
	blocks := r.Blocks[box.FirstBlock:box.EndBlock]
	if len(blocks) == 0 || again && blocks[len(blocks)-1].End-blocks[0].Start > maxRepeatBytes {
		return
	}
	markers := r.itemMarkers(c.box)
	for i := range blocks {
		if b := &blocks[i]; b.Keep {
			r.write(markers[box.FirstBlock+int32(i)])
			var add view.Style
			if r.Boxes[b.Box].Kind == view.Pre {
				add = view.Code
			}
			l := line{oneLine: true, inCell: true, marked: len(blocks) > 1}
			if view.IsHeaderCell(box.Node) {
				l.ignore = view.Strong
			}
			r.lastLink = 0
			r.inline(b, l, add)
			r.out = append(r.out, ' ')
		}
	}
}

// itemMarkers returns what stands before the first block of each list item in a cell, where all are on one line.
func (r *Renderer) itemMarkers(cell int32) (markers map[int32]string) {
	lists := map[int32]*list{}
	for i := cell + 1; i < r.Boxes[cell].End; i++ {
		item := &r.Boxes[i]
		if item.Kind != view.Item {
			continue
		}
		if markers == nil {
			markers = map[int32]string{}
		}
		markers[item.FirstBlock] = "• "
		if lists[item.Parent] == nil {
			lists[item.Parent] = new(r.readList(item.Parent))
		}
		if l := lists[item.Parent]; l.ordered {
			number := l.take(item.Node)
			markers[item.FirstBlock] = cmp.Or(letters(number, l.style), strconv.Itoa(number)) + ". "
		}
	}
	return markers
}

// layOut fills r.grid with the cells of the rows that have kept text, or leaves it empty if the
// table holds what a Markdown cell cannot.
func (r *Renderer) layOut(index int32) (rows int, hasHeader bool) {
	r.grid = r.grid[:0]
	table := &r.Boxes[index]
	if role := markup.Attr(table.Node, "role"); role == "presentation" || role == "none" {
		return 0, false
	}
	for i := index + 1; i < table.End; i++ {
		box := &r.Boxes[i]
		multiline := box.Kind == view.Pre &&
			strings.Contains(strings.TrimSpace(r.BlockText(&r.Blocks[box.FirstBlock])), "\n")
		crowded := box.Kind == view.Cell && box.EndBlock-box.FirstBlock > maxCellBlocks
		if box.Kind == view.Table || multiline || crowded || box.Note != "" {
			return 0, false
		}
	}
	// spanning[c] is the cell in r.grid that covers column c, and left[c] counts its remaining rows.
	var spanning, left []int
	for row := index + 1; row < table.End; row = r.Boxes[row].End {
		if r.Boxes[row].Kind != view.Row {
			continue
		}
		kept := r.holdsKept(&r.Boxes[row])
		column, headings := 0, true
		for i := row + 1; i < r.Boxes[row].End && kept; i = r.Boxes[i].End {
			box := &r.Boxes[i]
			for column < len(left) && left[column] > 0 {
				column++
			}
			c := cell{box: i, row: rows, column: column, rows: 1, width: min(r.span(box, "colspan"), maxColumns)}
			headings = headings && (view.IsHeaderCell(box.Node) || box.FirstBlock == box.EndBlock || r.allStrong(box))
			r.grid = append(r.grid, c)
			r.slots += c.width
			if column+c.width > 2*maxColumns || r.slots > r.limit {
				r.err = reason.New(reason.ContentTooLarge, "max-table-size")
			}
			if r.err != nil {
				return 0, false
			}
			for height := r.span(box, "rowspan"); column < c.column+c.width; column++ {
				if column == len(left) {
					spanning, left = append(spanning, 0), append(left, 0)
				}
				spanning[column], left[column] = len(r.grid)-1, height
			}
		}
		for column := range left {
			if left[column] > 0 && kept {
				c := &r.grid[spanning[column]]
				c.rows = rows + 1 - c.row
			}
			left[column] = max(left[column]-1, 0)
		}
		r.slots += len(left)
		if kept && rows == 0 {
			hasHeader = headings || r.Boxes[row].Node.Parent.DataAtom == atom.Thead
		}
		if kept {
			rows++
		}
	}
	return rows, hasHeader
}

func (r *Renderer) allStrong(box *view.Box) bool {
	runs := r.Runs[r.Blocks[box.FirstBlock].FirstRun:r.Blocks[box.EndBlock-1].EndRun]
	return !slices.ContainsFunc(runs, func(run view.Run) bool { return run.Style&view.Strong == 0 })
}

func (r *Renderer) span(box *view.Box, name string) int {
	value := strings.TrimSpace(markup.Attr(box.Node, name))
	digits := value[:len(value)-len(strings.TrimLeft(value, "0123456789"))]
	if digits == "" {
		return 1
	}
	n, _ := strconv.Atoi(digits) // Too many digits give the largest int.
	if n > maxSpan {
		r.err = reason.New(reason.ContentTooLarge, "max-table-size")
	}
	if n == 0 && name == "rowspan" {
		return maxSpan
	}
	return max(n, 1)
}

// usedColumns lists the columns in which some text starts. The others are spacing.
func (r *Renderer) usedColumns() []int {
	var columns []int
	for _, c := range r.grid {
		if box := &r.Boxes[c.box]; r.holdsKept(box) {
			if i, found := slices.BinarySearch(columns, c.column); !found {
				columns = slices.Insert(columns, i, c.column)
			}
		}
	}
	return columns
}
