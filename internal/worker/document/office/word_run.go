package office

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"baleen/internal/worker/document"
)

// field is a computed stretch of text. Its code comes first, and is not shown.
type field struct {
	code     string
	inResult bool
	// link is where the result leads, if the field is a hyperlink.
	link string
}

var hyperlinkCode = regexp.MustCompile(`^\s*HYPERLINK\s+"([^"]+)"(?:\s+\\l\s+"([^"]+)")?`)

func linkOfCode(code string) string {
	if found := hyperlinkCode.FindStringSubmatch(code); found != nil {
		return withFragment(found[1], found[2])
	}
	return ""
}

func withFragment(address, fragment string) string {
	if address == "" || fragment == "" {
		return address
	}
	return address + "#" + fragment
}

// inline adds the runs in a container to a paragraph.
func (w *word) inline(container *node, p *paragraph, link string) {
	for _, n := range shownChildren(container) {
		switch n.name {
		case "w:r":
			w.run(n, p, link)
		case "w:hyperlink":
			w.inline(n, p, withFragment(n.address(), n.attr("anchor")))
		case "w:fldSimple":
			w.inline(n, p, cmp.Or(linkOfCode(n.attr("instr")), link))
		case "m:oMath", "m:oMathPara":
			shows := func(run *node) bool {
				return run.child("w:del") == nil && !w.inFieldCode() && w.shows(w.runProperties(run, p), p.surroundings)
			}
			equation{shows}.addTo(&p.line, n)
		}
	}
}

func (w *word) inFieldCode() bool {
	return slices.ContainsFunc(w.fields, func(f field) bool { return !f.inResult })
}

func (w *word) run(run *node, p *paragraph, link string) {
	properties := w.runProperties(run, p)
	shown := w.layout.showsRun(run, properties, p.surroundings)
	for _, f := range w.fields {
		link = cmp.Or(f.link, link)
	}
	k := lookOf(properties[:len(properties)-len(p.styles.below("w:rPr"))], link)
	for _, n := range shownChildren(run) {
		switch {
		case n.is("w:fldChar"):
			w.fieldMark(n, p, shown)
		case n.is("w:instrText") && len(w.fields) > 0:
			w.fields[len(w.fields)-1].code += n.text
		case w.inFieldCode(), isVanished(properties):
		case n.is("w:drawing"), n.is("w:pict"):
			w.float(n, p)
		case !shown && n.is("w:t") && n.text == " ":
			p.line.add(" ", look{})
		case !shown:
		case n.is("w:footnoteReference"), n.is("w:endnoteReference"):
			p.line.addHTML(w.noteReference(n), look{})
		case n.is("w:ruby"):
			w.inline(n.child("w:rubyBase"), p, link)
		default:
			text := runText(n)
			w.count(text + k.link)
			p.line.add(text, k)
		}
	}
}

// lookOf reads a run's own properties. What the paragraph's style sets is no emphasis.
func lookOf(own inherited, link string) look {
	position := own.child("w:vertAlign").val()
	return look{
		link: link, bold: own.child("w:b").on(), italic: own.child("w:i").on(),
		strike: own.child("w:strike").on() || own.child("w:dstrike").on(),
		code:   isMonospace(own.child("w:rFonts").attr("ascii")),
		raised: position == "superscript", lowered: position == "subscript",
	}
}

func runText(n *node) string {
	switch n.name {
	case "w:t":
		return n.take()
	case "w:tab", "w:ptab":
		return "\t"
	case "w:br", "w:cr":
		return "\n"
	case "w:noBreakHyphen":
		return "-"
	case "w:sym":
		return symbolText(n)
	}
	return ""
}

// The Symbol font has Greek letters in the places of the Latin ones.
var (
	symbolLetters = []rune("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ")
	symbolSigns   = map[string]map[byte]string{
		"Symbol": {
			0x2d: "−", 0xa3: "≤", 0xa5: "∞", 0xac: "←", 0xae: "→", 0xb0: "°", 0xb1: "±", 0xb3: "≥", 0xb4: "×", 0xb7: "•",
			0xb8: "÷", 0xb9: "≠", 0xbb: "≈",
		},
		"Wingdings": {0x6f: "☐", 0xa8: "☐", 0xdf: "←", 0xe0: "→", 0xfb: "✗", 0xfc: "✓", 0xfd: "☒", 0xfe: "☑"},
	}
)

func symbolText(n *node) string {
	code, _ := strconv.ParseUint(n.attr("char"), 16, 16)
	place, font := byte(code), n.attr("font")
	if font == "Symbol" && place >= 'A' && place <= 'z' {
		return string(symbolLetters[place-'A'])
	}
	return symbolSigns[font][place]
}

func (w *word) fieldMark(mark *node, p *paragraph, shown bool) {
	const maxNesting = 100
	last := len(w.fields) - 1
	switch kind := mark.attr("fldCharType"); {
	case kind == "begin" && last < maxNesting:
		if tick := mark.child("w:ffData", "w:checkBox"); tick != nil && shown && !w.inFieldCode() {
			p.line.add(checkBox(cmp.Or(tick.child("w:checked"), tick.child("w:default")).on()), look{})
		}
		w.fields = append(w.fields, field{})
	case kind == "begin":
		w.fail(document.ErrBroken)
	case kind == "separate" && last >= 0:
		w.fields[last] = field{inResult: true, link: linkOfCode(w.fields[last].code)}
	case kind == "end" && last >= 0:
		w.fields = w.fields[:last]
	}
}

func checkBox(checked bool) string {
	if checked {
		return "☒"
	}
	return "☐"
}
