package office

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"
)

// defaultFontSize is DrawingML's, in hundredths of a point.
const defaultFontSize = 1800

// textBody is the text of a shape or of a table's cell.
type textBody struct {
	*drawing
	body *node
	// layout lists bodyPr elements, and styles lists of text styles.
	layout, styles inherited
	// color is that of text for which only styles set one, or nil.
	color fill
	at    frame
	depth int
	// ground is painted under the text alone.
	ground paint
}

func (d *drawing) textOf(s shape) textBody {
	t := textBody{
		drawing: d, body: s.child("txBody"), at: s.at, depth: s.depth,
		layout: s.lineage.below("txBody", "a:bodyPr"),
	}
	t.styles = slices.Concat(s.lineage.below("txBody", "a:lstStyle"), s.textStyles)
	if p, ok := d.in(s.child("style", "a:fontRef")); ok {
		t.color = solid(p)
	}
	return t
}

// textParagraph is a paragraph with the elements that set its properties.
type textParagraph struct {
	*node
	level      int
	properties inherited
	// top, height and width estimate where its text lies, in points from the top of the text.
	top, height, width float64
}

func (t textBody) write(out *flow) {
	numbers := map[int]int{}
	t.eachLine(func(p textParagraph, l *line) {
		var bullet *node
		for _, n := range slices.Backward(p.properties) {
			bullet = cmp.Or(n.child("a:buNone"), n.child("a:buAutoNum"), n.child("a:buChar"), n.child("a:buBlip"), bullet)
		}
		for level := range numbers {
			if level > p.level || level == p.level && !bullet.is("a:buAutoNum") {
				delete(numbers, level)
			}
		}
		switch {
		case bullet == nil, bullet.is("a:buNone"):
			out.element("p", l)
		case bullet.is("a:buAutoNum"):
			out.item(p.level, max(bullet.integer("startAt", 1), 0)+numbers[p.level], l)
			numbers[p.level]++
		default:
			out.item(p.level, unnumbered, l)
		}
	})
}

// oneLine returns all the text, as a title has it.
func (t textBody) oneLine() *line {
	var whole line
	t.eachLine(func(_ textParagraph, l *line) {
		whole.add(" ", look{})
		whole.spans = append(whole.spans, l.spans...)
	})
	return &whole
}

// eachLine calls visit with what a reader sees of each paragraph, unless that is nothing.
func (t textBody) eachLine(visit func(textParagraph, *line)) {
	paragraphs, total := t.layOut()
	for _, p := range paragraphs {
		if t.err != nil || p.find("t") == nil {
			continue
		}
		if l := t.line(p, t.backdrop(t.areaOf(p, total), t.depth)); !l.isBlank() {
			visit(p, l)
		}
	}
}

// layOut estimates the place of each paragraph, from the mean width of a letter. It returns their height too.
func (t textBody) layOut() (paragraphs []textParagraph, total float64) {
	const letterWidth, lineHeight, maxLevel = 0.5, 1.2, 8
	boxWidth, _ := t.at.size()
	wraps := t.layout.with("wrap").attr("wrap") != "none"
	for n := range t.body.each("a:p") {
		p := textParagraph{node: n, level: min(max(n.child("a:pPr").integer("lvl", 0), 0), maxLevel), top: total}
		p.properties = append(inherited{n.child("a:pPr")}, t.styles.below(fmt.Sprintf("a:lvl%dpPr", p.level+1))...)
		size := t.sizeOf(p.runProperties(cmp.Or(n.child("a:r", "a:rPr"), n.child("a:endParaRPr"))))
		for _, text := range n.find("a:t") {
			p.width += float64(utf8.RuneCountInString(text.text)) * size * letterWidth
		}
		lines := 1 + float64(len(n.find("a:br")))
		if wraps && boxWidth > size && p.width > boxWidth {
			lines, p.width = max(lines, math.Ceil(p.width/boxWidth)), boxWidth
		}
		p.height = lines * size * lineHeight
		total += p.height
		paragraphs = append(paragraphs, p)
	}
	return paragraphs, total
}

// areaOf returns where a paragraph's text lies on the canvas.
func (t textBody) areaOf(p textParagraph, total float64) frame {
	if vertical := t.layout.with("vert").attr("vert"); vertical != "" && vertical != "horz" {
		return t.at
	}
	inset := func(name string) float64 { return t.layout.with(name).number(name, 0) / emus }
	boxWidth, boxHeight := t.at.size()
	left := inset("lIns") + p.properties.with("marL").number("marL", 0)/emus
	across := map[string]float64{"ctr": 0.5, "r": 1}[p.properties.with("algn").attr("algn")]
	down := map[string]float64{"ctr": 0.5, "b": 1}[t.layout.with("anchor").attr("anchor")]
	// The estimate is rough, so text that seems to overflow its box a little is taken to fit.
	squeeze := min(max(boxHeight/total, 0.5), 1)
	x := left + across*(boxWidth-left-inset("rIns")-p.width)
	y := inset("tIns") + down*(boxHeight-inset("tIns")-inset("bIns")-total*squeeze) + p.top*squeeze
	return box(x/boxWidth, y/boxHeight, p.width/boxWidth, p.height*squeeze/boxHeight).within(t.at)
}

func (p textParagraph) runProperties(own *node) inherited {
	return append(inherited{own}, p.properties[1:].below("a:defRPr")...)
}

func (t textBody) sizeOf(properties inherited) float64 {
	scale := t.body.child("a:bodyPr", "a:normAutofit").fraction("fontScale", 1)
	return properties.with("sz").number("sz", defaultFontSize) / 100 * scale
}

func (t textBody) line(p textParagraph, behind backdrop) *line {
	var l line
	shows := func(run *node) bool { return t.shows(p.runProperties(run.child("a:rPr")), behind) }
	for _, n := range p.children {
		switch {
		case n.is("a:br"):
			l.add("\n", look{})
		case n.is("a14:m"):
			equation{shows}.addTo(&l, n.first())
		case (n.is("a:r") || n.is("a:fld")) && shows(n):
			own := n.child("a:rPr")
			text := n.child("a:t").take()
			t.count(text)
			l.add(text, look{
				link: own.child("a:hlinkClick").address(), bold: own.flag("b", false), italic: own.flag("i", false),
				strike: own.attr("strike") == "sngStrike" || own.attr("strike") == "dblStrike",
				code:   isMonospace(own.child("a:latin").attr("typeface")),
				raised: own.fraction("baseline", 0) > 0, lowered: own.fraction("baseline", 0) < 0,
			})
		}
	}
	return &l
}

// shows reports whether a reader can make out a run.
func (t textBody) shows(properties inherited, behind backdrop) bool {
	size := t.sizeOf(properties)
	spacing := points(properties.with("spc").attr("spc"), 100, 0)
	if size < minFontSize || isCrushed(spacing, size) || isPictorial(properties.child("a:latin").attr("typeface")) {
		return false
	}
	highlight, _ := t.in(properties.child("a:highlight"))
	highlight = highlight.over(t.ground)
	outline := t.fillIn(properties.child("a:ln")).middle()
	return behind.shows(t.paintOf(properties), highlight) || behind.shows(outline, highlight)
}

// isCrushed reports whether letters are drawn so close together that they make a blot.
func isCrushed(spacing, size float64) bool { return spacing < -0.3*size }

func (t textBody) paintOf(properties inherited) paint {
	if link, ok := t.scheme("hlink"); ok && properties[0].child("a:hlinkClick") != nil &&
		t.fillIn(properties[0]) == nil {
		return link
	}
	for i, n := range properties {
		if i > 0 && t.color != nil && n.part != t.body.part {
			break
		}
		if f := t.fillIn(n); f != nil {
			return f.middle()
		}
	}
	if t.color != nil {
		return t.color.middle()
	}
	text, _ := t.scheme("tx1")
	return text
}
