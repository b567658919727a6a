package office

import (
	"slices"
	"unicode/utf8"
)

// alignments give the share of the free room that comes first.
var alignments = map[string]float64{"center": 0.5, "right": 1, "end": 1, "bottom": 1}

// layout estimates where a document's runs and floating shapes lie, from the mean width of a letter.
type layout struct {
	*word
	// paper and text are the boxes of a page, and of the part within its margins.
	paper, text frame
	// page is the current one, and y is how far down it is filled.
	page *wordPage
	y    float64
	runs map[*node]placedRun
	// floats has each wp:anchor, and each VML shape.
	floats map[*node]*floating
}

// placedRun has points spread along the text of a run.
type placedRun struct {
	page   *wordPage
	points []point
}

// layOut places nothing in a document without floating shapes.
func (w *word) layOut(ground paint) *layout {
	l := &layout{word: w, runs: map[*node]placedRun{}, floats: map[*node]*floating{}}
	body := w.root.child("w:body")
	if body.find("wp:anchor") == nil && body.find("w:pict") == nil {
		return l
	}
	size, margins := body.child("w:sectPr", "w:pgSz"), body.child("w:sectPr", "w:pgMar")
	margin := func(side string) float64 { return points(margins.attr(side), twips, 72) }
	width, height := points(size.attr("w"), twips, 612), points(size.attr("h"), twips, 792)
	l.paper = box(0, 0, width, height)
	l.text = box(margin("left"), margin("top"),
		width-margin("left")-margin("right"), height-margin("top")-margin("bottom"))
	l.turnPage()
	l.placeBlocks(body, l.text.origin.x, l.text.across.x)
	for _, f := range l.floats {
		f.page.paintFloats(ground)
	}
	return l
}

func (l *layout) turnPage() {
	if l.page == nil || l.y > l.text.origin.y {
		l.page, l.y = &wordPage{drawing: drawing{file: l.file, palette: l.palette}}, l.text.origin.y
	}
}

func (l *layout) placeBlocks(container *node, left, width float64) {
	for _, n := range shownChildren(container) {
		switch n.name {
		case "w:p":
			l.placeParagraph(n, left, width)
		case "w:tbl":
			l.placeBlocks(n, left, width)
		case "w:tr":
			l.placeRow(n, left, width)
		}
	}
}

func (l *layout) placeRow(row *node, left, width float64) {
	if isHiddenRow(row) {
		return
	}
	cells := slices.DeleteFunc(shownChildren(row), func(n *node) bool { return !n.is("w:tc") })
	page, top := l.page, l.y
	lastPage, bottom := page, top+points(row.child("w:trPr", "w:trHeight").val(), twips, 0)
	for _, n := range cells {
		cellWidth := width / float64(len(cells))
		if set := n.child("w:tcPr", "w:tcW"); set.attr("type") == "dxa" && set.number("w", 0) > 0 {
			cellWidth = set.number("w", 0) / twips
		}
		l.page, l.y = page, top
		l.placeBlocks(n, left, cellWidth)
		if l.page != page || lastPage == page && l.y > bottom {
			lastPage, bottom = l.page, l.y
		}
		left += cellWidth
	}
	l.page, l.y = lastPage, bottom
}

func (l *layout) placeParagraph(n *node, left, width float64) {
	const letterWidth, lineHeight, usualSize, singleSpacing = 0.47, 1.2, 10, 12
	p := l.newParagraph(n, surroundings{})
	spacing := p.properties.below("w:spacing")
	space := func(name string, usual float64) float64 { return points(spacing.with(name).attr(name), twips, usual) }
	sizeOf := func(holder *node) float64 {
		return points(l.runProperties(holder, p).child("w:sz").val(), halfPoints, usualSize)
	}
	runs := slices.DeleteFunc(runsIn(n), func(run *node) bool { return isVanished(l.runProperties(run, p)) })
	size := sizeOf(n.child("w:pPr"))
	if len(runs) > 0 {
		size = sizeOf(runs[0])
	}
	height := size * lineHeight * space("line", singleSpacing) / singleSpacing
	if rule := spacing.with("lineRule").attr("lineRule"); rule == "exact" || rule == "atLeast" {
		height = max(space("line", 0), size)
	}
	if p.properties.child("w:pageBreakBefore").on() || l.y+height > l.text.apply(point{1, 1}).y {
		l.turnPage()
	}
	lengthOf := func(t *node, size float64) float64 {
		return float64(utf8.RuneCountInString(t.content())) * size * letterWidth
	}
	var total float64
	for _, run := range runs {
		total += lengthOf(run.child("w:t"), size)
	}
	indent := points(p.properties.below("w:ind").with("left").attr("left"), twips, 0)
	column, lineWidth := box(left, l.y, width, height), max(width-indent, minFontSize)
	x := max(lineWidth-total, 0) * alignments[p.properties.child("w:jc").val()]
	l.y += space("before", 0)
	for _, run := range runs {
		for _, c := range run.children {
			switch {
			case c.is("w:lastRenderedPageBreak"), c.is("w:br") && c.attr("type") == "page":
				l.turnPage()
				column.origin.y = l.y
			case c.is("w:br"):
				x, l.y = 0, l.y+height
			case c.is("w:pict"), c.child("wp:anchor") != nil:
				l.addFloats(c, column)
			case c.is("w:drawing"):
				l.y += max(c.child("wp:inline", "wp:extent").number("cy", 0)/emus-height, 0)
			case c.is("w:t"):
				placed, step := placedRun{l.page, l.runs[run].points}, lengthOf(c, sizeOf(run))/sampleColumns/2
				for i := range 2 * sampleColumns { // a point in the middle of each stretch
					lines := float64(int((x + step) / lineWidth))
					x, l.y = x+step-lines*lineWidth, l.y+lines*height
					if i%2 == 0 {
						placed.points = append(placed.points, point{left + indent + x, l.y + height/2})
					}
				}
				l.runs[run] = placed
			}
		}
	}
	l.y += height + space("after", 0)
	if section := n.child("w:pPr", "w:sectPr"); section != nil && section.child("w:type").val() != "continuous" {
		l.turnPage()
	}
}

// runsIn returns the runs of a paragraph, without those that are deleted or moved away.
func runsIn(container *node) (runs []*node) {
	for _, n := range shownChildren(container) {
		switch n.name {
		case "w:r":
			runs = append(runs, n)
		case "w:hyperlink", "w:fldSimple":
			runs = append(runs, runsIn(n)...)
		}
	}
	return runs
}
