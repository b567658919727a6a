package office

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// word reads a WordprocessingML document. Page headers and footers are left out.
type word struct {
	*file
	palette
	styles    wordStyles
	numbering *numbering
	root      *node
	layout    *layout
	// pageWidth and pageHeight are in points, of the largest section.
	pageWidth, pageHeight float64
	// fields are those that have begun and not ended, the innermost last.
	fields []field
	notes  footnotes
	// titled says that a title has taken the first level of headings.
	titled bool
}

// surroundings are what a paragraph gets from the cell or the box that it is in.
type surroundings struct {
	background paint
	// automatic, unless it is clear, is the colour of text that sets none.
	automatic paint
	// tableStyles are the parts of a table's style that apply.
	tableStyles inherited
}

func readWord(f *file, root *node, out *flow) {
	w := &word{file: f, root: root, styles: newWordStyles(root.related("styles")), pageWidth: 612, pageHeight: 842}
	w.theme = root.related("theme")
	w.numbering = newNumbering(root.related("numbering"), w.styles)
	for _, size := range root.find("w:pgSz") {
		w.pageWidth = max(w.pageWidth, points(size.attr("w"), twips, 0))
		w.pageHeight = max(w.pageHeight, points(size.attr("h"), twips, 0))
	}
	page := surroundings{background: white}
	if color, ok := w.wordColor(root.child("w:background"), "color"); ok &&
		root.related("settings").child("w:displayBackgroundShape").on() {
		page.background = color
	}
	w.layout = w.layOut(page.background)
	w.blocks(root.child("w:body"), page, out)
	w.writeNotes(page, out)
}

// shownChildren returns the children of n, with those of the wrappers among them in the wrappers' place.
func shownChildren(n *node) (children []*node) {
	for _, c := range n.all() {
		switch c.name {
		case "w:sdt":
			children = append(children, shownChildren(c.child("w:sdtContent"))...)
		case "w:ins", "w:moveTo", "w:customXml", "w:smartTag", "w:dir", "w:bdo":
			children = append(children, shownChildren(c)...)
		default:
			children = append(children, c)
		}
	}
	return children
}

func (w *word) blocks(container *node, around surroundings, out *flow) {
	for _, n := range shownChildren(container) {
		switch {
		case w.err != nil:
			return
		case n.is("w:p"):
			w.paragraph(n, around, out)
		case n.is("w:tbl"):
			w.table(n, around, out)
		}
	}
}

// paragraph is a w:p while it is read.
type paragraph struct {
	// own are its style and those that it is based on. styles adds those of its table, and the document's defaults.
	own, styles inherited
	properties  inherited
	surroundings
	line line
	// floats holds the text boxes and charts that are anchored in it.
	floats flow
}

func (w *word) newParagraph(n *node, around surroundings) *paragraph {
	p := &paragraph{surroundings: around, own: w.styles.lineage(n.child("w:pPr", "w:pStyle").val(), "paragraph")}
	p.styles = slices.Concat(p.own, around.tableStyles, w.styles.defaults)
	p.properties = append(inherited{n.child("w:pPr")}, p.styles.below("w:pPr")...)
	return p
}

func (w *word) paragraph(n *node, around surroundings, out *flow) {
	p := w.newParagraph(n, around)
	p.background = w.shading(p.properties.child("w:shd"), around.background)
	if w.isOutOfSight(p.properties) {
		return
	}
	w.inline(n, p, "")

	mark := w.runProperties(n.child("w:pPr"), p)
	var item listItem
	if !p.line.isBlank() || mark.child("w:del") == nil && !mark.child("w:vanish").on() {
		item = w.numbering.next(p.properties, p.own)
	}
	if !w.shows(append(inherited{item.format}, mark...), p.surroundings) {
		item.label = ""
	}
	w.count(item.label)
	w.writeParagraph(p, item, out)
	out.block(p.floats.html())
}

func (w *word) writeParagraph(p *paragraph, item listItem, out *flow) {
	const bodyLevel = 9
	l := &p.line
	name := strings.ToLower(p.own.child("w:name").val())
	level := p.properties.child("w:outlineLvl").integer("val", bodyLevel)
	if digit, ok := strings.CutPrefix(name, "heading "); ok && level == bodyLevel {
		level, _ = strconv.Atoi(digit)
		level--
	}
	isHeading := level >= 0 && level < bodyLevel
	if !l.isBlank() && item.label != "" && (isHeading || item.number == unnumbered) {
		l.spans = append(lineOf(item.label+" ").spans, l.spans...)
	}
	switch {
	case name == "source code", name == "html preformatted", name == "preformatted text", name == "code":
		out.code(l)
	case l.isBlank():
	case name == "title":
		w.titled = true
		out.heading(1, l)
	case isHeading && w.titled:
		out.heading(level+2, l)
	case isHeading:
		out.heading(level+1, l)
	case item.listed:
		out.item(item.level, item.number, l)
	case strings.HasSuffix(name, "quote"), name == "block text", name == "quotations":
		out.element("blockquote", l)
	default:
		out.element("p", l)
	}
}

func lineOf(text string) *line {
	var l line
	l.add(text, look{})
	return &l
}

// footnotes are the footnotes and endnotes that visible text refers to.
type footnotes struct {
	byID     map[string]*node
	numbers  map[*node]int
	referred []*node
}

// noteReference returns the HTML of a w:footnoteReference or w:endnoteReference.
func (w *word) noteReference(reference *node) string {
	notes := &w.notes
	if notes.byID == nil {
		notes.byID, notes.numbers = map[string]*node{}, map[*node]int{}
		for _, n := range slices.Concat(w.root.related("footnotes").all(), w.root.related("endnotes").all()) {
			notes.byID[n.name+"Reference"+n.attr("id")] = n
		}
	}
	note := notes.byID[reference.name+reference.attr("id")]
	if note == nil {
		return ""
	}
	if notes.numbers[note] == 0 {
		notes.referred = append(notes.referred, note)
		notes.numbers[note] = len(notes.referred)
	}
	return fmt.Sprintf(`<a href="#note-%d" role="doc-noteref">%[1]d</a>`, notes.numbers[note])
}

func (w *word) writeNotes(page surroundings, out *flow) {
	for i, note := range w.notes.referred {
		var content flow
		w.blocks(note, page, &content)
		out.block(fmt.Sprintf(`<div id="note-%d">%s</div>`, i+1, content.html()))
	}
}
