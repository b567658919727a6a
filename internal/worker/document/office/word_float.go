package office

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// float reads the text boxes, diagrams and charts in a w:drawing or a w:pict.
func (w *word) float(n *node, p *paragraph) {
	if n.is("w:pict") {
		w.legacyShapes(n, p)
		return
	}
	anchor := n.first()
	if anchor.child("wp:docPr").flag("hidden", false) || anchor.flag("hidden", false) || w.liesOffPage(anchor) {
		return
	}
	d := &drawing{file: w.file, palette: w.palette, canvas: canvas{ground: p.background}}
	if f := w.layout.floats[anchor]; f != nil {
		d.layers, d.shapes = f.page.layers, f.shapes
	} else {
		d.placeGraphic(anchor, boxOf(nil, anchor.child("wp:extent")))
	}
	for _, s := range d.shapes {
		if text := s.child("wps:txbx", "w:txbxContent"); text != nil {
			w.textBox(d, s, text, p)
		} else {
			d.write(s, &p.floats)
		}
	}
}

// placeGraphic paints what a wp:anchor or a wp:inline holds.
func (d *drawing) placeGraphic(anchor *node, at frame) {
	content := anchor.child("a:graphic", "a:graphicData")
	switch {
	case content.child("c:chart") != nil, content.child("dgm:relIds") != nil:
		d.paint(at, d.chartFill(anchor), nil)
		d.placeFrame(shape{node: anchor, at: at})
	case anchor.child("wp:extent") == nil, content.child("wpc:wpc") != nil:
		d.place(content.all(), box(at.origin.x, at.origin.y, 1, 1), nil)
	default:
		d.placeIn(content.all(), at)
	}
}

// liesOffPage reports whether a floating drawing is wholly outside the page.
func (w *word) liesOffPage(anchor *node) bool {
	width, height := boxOf(nil, anchor.child("wp:extent")).size()
	isOutside := func(position *node, size, pageSize, margin float64) bool {
		offset := points(position.child("wp:posOffset").content(), emus, 0)
		if position.attr("relativeFrom") == "page" {
			margin = 0
		}
		return offset > pageSize || offset+size < -margin
	}
	return isOutside(anchor.child("wp:positionH"), width, w.pageWidth, w.pageWidth/2) ||
		isOutside(anchor.child("wp:positionV"), height, w.pageHeight, w.pageHeight)
}

func (w *word) textBox(d *drawing, s shape, text *node, p *paragraph) {
	width, height := s.at.size()
	layout := s.child("wps:bodyPr")
	if layout.child("a:spAutoFit") == nil && !fits(text, width, height) {
		return
	}
	behind := d.backdrop(s.at, s.depth)
	background := behind[len(behind)/2].under
	if !behind.shows(black, paint{}) && !behind.shows(white, paint{}) {
		return
	}
	around := surroundings{background: background}
	if color, ok := d.in(s.child("wps:style", "a:fontRef")); ok {
		around.automatic = color
	}
	w.blocks(text, around, &p.floats)
}

// fits reports whether a box could hold its text. Word cuts off what does not fit.
func fits(text *node, width, height float64) bool {
	const leastLetterArea = 12 // square points, as at a size of 5
	letters := 0
	for _, t := range text.find("w:t") {
		letters += utf8.RuneCountInString(t.text)
	}
	return min(width, height) >= minFontSize && float64(letters)*leastLetterArea <= width*height
}

// legacyShapes reads the text boxes of VML, which Word wrote before 2010.
func (w *word) legacyShapes(group *node, p *paragraph) {
	for _, n := range group.all() {
		style := legacyStyle(n)
		// The members of a group have their lengths in the group's own units.
		length := func(name string, fallback float64) float64 {
			if group.is("v:group") {
				return fallback
			}
			return points(style[name], 1/pointsPerUnit["px"], fallback)
		}
		if style["visibility"] == "hidden" || style["display"] == "none" ||
			w.isOffPage(length("margin-left", 0)+length("left", 0), length("margin-top", 0)+length("top", 0)) {
			continue
		}
		if n.is("v:group") {
			w.legacyShapes(n, p)
		}
		text := n.child("v:textbox", "w:txbxContent")
		grows := strings.Contains(n.child("v:textbox").attr("style"), "mso-fit-shape-to-text:t")
		if text != nil && (grows || fits(text, length("width", w.pageWidth), length("height", w.pageHeight))) {
			w.blocks(text, surroundings{background: legacyFill(n).over(p.background)}, &p.floats)
		}
	}
}

func legacyStyle(n *node) map[string]string {
	style := map[string]string{}
	for declaration := range strings.SplitSeq(strings.ToLower(n.attr("style")), ";") {
		name, value, _ := strings.Cut(declaration, ":")
		style[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return style
}

func legacyFill(n *node) paint {
	if strings.HasPrefix(n.attr("filled"), "f") {
		return paint{}
	}
	name, _, _ := strings.Cut(n.attr("fillcolor"), " ")
	color, _ := namedPaint(cmp.Or(name, "white"))
	if opacity := n.child("v:fill").attr("opacity"); strings.HasSuffix(opacity, "f") { // in 65,536ths
		color.alpha = points(strings.TrimSuffix(opacity, "f"), 1<<16, 1)
	} else {
		color.alpha *= points(opacity, 1, 1)
	}
	return color
}
