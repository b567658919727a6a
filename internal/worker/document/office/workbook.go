package office

import (
	"slices"
	"strings"
)

// workbook reads a SpreadsheetML file.
type workbook struct {
	*file
	palette
	styleSheet, sharedStrings *node
	// styles holds the cell styles that have been used, by their index.
	styles map[int]*cellStyle
	// cells counts those that have a value.
	cells int
}

func readWorkbook(f *file, root *node, out *flow) {
	b := &workbook{
		file: f, styleSheet: root.related("styles"), sharedStrings: root.related("sharedStrings"),
		styles: map[int]*cellStyle{},
	}
	b.theme = root.related("theme")
	sheets := slices.Collect(root.child("x:sheets").each("x:sheet"))
	f.checkPages(len(sheets))
	for _, entry := range sheets {
		var content flow
		visible := !strings.Contains(strings.ToLower(entry.attr("state")), "hidden")
		b.readSheet(entry.target("r:id"), visible, &content)
		if shown := content.html(); shown != "" {
			out.heading(2, lineOf(entry.attr("name")))
			out.block(shown)
		} else {
			f.other = append(f.other, entry.attr("name"))
		}
	}
}

// writeDrawings adds a sheet's text boxes and charts. The cells behind them count as white.
func (s *sheet) writeDrawings(out *flow) {
	for _, anchor := range s.root.child("x:drawing").follow("r:id").all() {
		from, to := cornerOf(anchor.child("xdr:from")), cornerOf(anchor.child("xdr:to"))
		isSpan := anchor.child("xdr:to") != nil
		const margin = 200 // rows or columns past the last value, where nobody looks
		if isSpan && !s.showsAny(from, to) || from.row > s.last.row+margin || from.column > s.last.column+margin {
			continue
		}
		d := &drawing{file: s.file, palette: s.palette, canvas: canvas{ground: white}}
		d.place(anchor.all(), identity, nil)
		for _, each := range d.shapes {
			// Only the anchor has a chart's size.
			const columnWidth, rowHeight = 48, 15
			if each.local() == "graphicFrame" && isSpan {
				each.at = box(0, 0, float64(to.column-from.column+1)*columnWidth, float64(to.row-from.row+1)*rowHeight)
			} else if each.local() == "graphicFrame" {
				each.at = boxOf(nil, anchor.child("xdr:ext"))
			}
			d.write(each, out)
		}
	}
}

func cornerOf(n *node) place {
	index := func(name string) int { return int(min(max(points(n.child(name).content(), 1, 0), 0), maxRow)) + 1 }
	return place{index("xdr:row"), index("xdr:col")}
}

// showsAny reports whether some row and some column are visible between two corners.
func (s *sheet) showsAny(from, to place) bool {
	anyOf := func(first, last int, shows func(int) bool) bool {
		const reach = 100
		for i := first; i <= min(last, first+reach); i++ {
			if shows(i) {
				return true
			}
		}
		return false
	}
	return anyOf(from.row, to.row, s.showsRow) && anyOf(from.column, to.column, s.showsColumn)
}
