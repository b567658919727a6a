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
