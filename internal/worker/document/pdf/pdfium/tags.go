package pdfium

import (
	"baleen/internal/worker/document/pdf/page"
)

// inlineRoles are the structure types that continue the block around them.
var inlineRoles = map[string]bool{
	"Span": true, "Link": true, "Quote": true, "Reference": true, "Annot": true, "Em": true, "Strong": true,
	"Sub": true, "NonStruct": true, "Lbl": true, "LBody": true, "Ruby": true, "RB": true, "RT": true, "RP": true,
	"Code": true, "Formula": true,
}

// tagWalk numbers the structure elements of one page.
type tagWalk struct {
	*reader
	elements   int
	table, row int
	// tags has the value of Glyph.Tag for each marked-content id.
	tags map[int]int
}

func (r *reader) readTags() {
	tree := r.call("FPDF_StructTree_GetForPage", r.page)
	if tree == 0 {
		return
	}
	w := tagWalk{reader: r, tags: map[int]int{}}
	for i := range r.count("FPDF_StructTree_CountChildren", tree) {
		if child := r.call("FPDF_StructTree_GetChildAtIndex", tree, i); child != 0 {
			w.element(child, page.Tag{}, 0)
		}
	}
	r.call("FPDF_StructTree_Close", tree)
	for _, t := range r.texts {
		t.tag = w.tags[t.marks.id]
	}
}

func (w *tagWalk) element(element handle, tag page.Tag, depth int) {
	const maxDepth, maxElements = 64, 200_000 // An element can be its own descendant.
	if depth > maxDepth || w.elements > maxElements {
		return
	}
	w.elements++
	w.addMetadata(w.utf16("FPDF_StructElement_GetAltText", element))
	w.addMetadata(w.utf16("FPDF_StructElement_GetActualText", element))
	role := w.utf16("FPDF_StructElement_GetType", element)
	if !inlineRoles[role] {
		tag.Block, tag.Role = w.elements, role
	}
	switch role {
	case "L":
		tag.ListDepth++
	case "LI":
		tag.Item = w.elements
	case "Table":
		outerTable, outerRow := w.table, w.row
		defer func() { w.table, w.row = outerTable, outerRow }()
		w.table = w.elements
	case "TR":
		w.row = w.elements
	case "TD", "TH":
		tag.Cell = &page.Cell{
			Table: w.table, Row: w.row, ID: w.elements, Header: role == "TH",
			RowSpan: w.cellSpan(element, "RowSpan"), ColSpan: w.cellSpan(element, "ColSpan"),
		}
		w.result.Tags = append(w.result.Tags, tag) // An empty cell takes its place too.
	}
	for i := range w.count("FPDF_StructElement_CountChildren", element) {
		if child := w.call("FPDF_StructElement_GetChildAtIndex", element, i); child != 0 {
			w.element(child, tag, depth+1)
		} else if id := w.int("FPDF_StructElement_GetChildMarkedContentID", element, i); id >= 0 {
			w.result.Tags = append(w.result.Tags, tag)
			w.tags[id] = len(w.result.Tags)
		}
	}
}

func (w *tagWalk) cellSpan(element handle, name string) int {
	const maxSpan = 100
	for i := range w.count("FPDF_StructElement_GetAttributeCount", element) {
		attributes := w.call("FPDF_StructElement_GetAttributeAtIndex", element, i)
		value := w.call("FPDF_StructElement_Attr_GetValue", attributes, w.key(name))
		if value != 0 && w.ok("FPDF_StructElement_Attr_GetNumberValue", value, w.out) {
			return max(1, min(int(w.floatAt(0)), maxSpan))
		}
	}
	return 1
}
