package view

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
)

// A grid is a table made of other elements. It has ARIA's roles, or else a flat run of cells that starts
// with a header for each column, as Javadoc writes.

// IsHeaderCell reports whether a cell names its column or its row.
func IsHeaderCell(n *html.Node) bool {
	if n.DataAtom == atom.Th || n.DataAtom == atom.Td {
		return n.DataAtom == atom.Th
	}
	role := markup.Attr(n, "role")
	return role == "columnheader" || role == "rowheader" || classHints(markup.Attr(n, "class"))&columnHeader != 0
}

func (e *element) isGrid() bool {
	if e.hasTableRole() {
		return e.DataAtom != atom.Table && holdsOnlyRows(e.Node, true)
	}
	return e.hints&cellRun != 0 && headedColumns(e.Node) >= 2
}

func (e *element) hasTableRole() bool { return e.role == "table" || e.role == "grid" }

func (w *walker) grid(e *element, s *scope) {
	table := w.openBox(e.Node, Table, Tabular)
	if e.hasTableRole() {
		s.part = Row
		w.children(e.Node, s)
	} else {
		w.cellRun(e.Node, headedColumns(e.Node), s)
	}
	w.closeBox(table)
	w.sec.EndLine()
}

func (w *walker) cellRun(n *html.Node, columns int, s *scope) {
	s.part = Cell
	for c := firstElement(n.FirstChild); c != nil && w.err == nil; {
		row := w.openBox(c, Row, 0)
		for range columns {
			w.node(c, s)
			c = firstElement(c.NextSibling)
		}
		w.closeBox(row)
	}
}

// gridPart writes a group of rows, a row or a cell.
func (w *walker) gridPart(e *element, s *scope, part Kind) {
	if part == Row && e.role == "rowgroup" {
		s.part = Row
		w.children(e.Node, s)
		return
	}
	if part == Row {
		s.part = Cell
	}
	box := w.openBox(e.Node, part, 0)
	w.children(e.Node, s)
	w.closeBox(box)
	w.sec.EndLine()
}

// holdsOnlyRows reports whether all the text in n lies in cells, and those in rows. A table has no place for any other.
func holdsOnlyRows(n *html.Node, mayGroup bool) bool {
	return holdsOnly(n, func(c *html.Node) bool {
		role := markup.Attr(c, "role")
		return role == "row" && holdsOnly(c, hasCellRole) || role == "rowgroup" && mayGroup && holdsOnlyRows(c, false)
	})
}

func hasCellRole(n *html.Node) bool {
	role := markup.Attr(n, "role")
	return role == "cell" || role == "gridcell" || role == "columnheader" || role == "rowheader"
}

func holdsOnly(n *html.Node, fits func(*html.Node) bool) bool {
	for c := range n.ChildNodes() {
		if c.Type == html.TextNode && strings.TrimSpace(c.Data) != "" || c.Type == html.ElementNode && !fits(c) {
			return false
		}
	}
	return true
}

// headedColumns counts the headers that a run of cells starts with, if the cells fill their rows.
func headedColumns(n *html.Node) int {
	var headers, cells int
	fits := holdsOnly(n, func(c *html.Node) bool {
		if headers == cells && IsHeaderCell(c) {
			headers++
		}
		cells++
		return c.DataAtom == atom.Div
	})
	if !fits || headers == 0 || cells%headers != 0 {
		return 0
	}
	return headers
}
