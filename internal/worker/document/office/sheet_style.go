package office

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
)

// cellStyle is what decides how a cell's value is shown.
type cellStyle struct {
	format numberFormat
	font   *node
	ground paint
	// formatColors outrank the font's colour.
	formatColors []paint
}

func (b *workbook) styleAt(index int) *cellStyle {
	if style := b.styles[index]; style != nil {
		return style
	}
	entry := b.styleSheet.child("x:cellXfs").at(index)
	style := &cellStyle{
		format: numberFormat{id: entry.integer("numFmtId", 0)},
		font:   b.styleSheet.child("x:fonts").at(entry.integer("fontId", 0)),
	}
	for n := range b.styleSheet.child("x:numFmts").each("x:numFmt") {
		if n.integer("numFmtId", 0) == style.format.id {
			style.format.code = n.attr("formatCode")
		}
	}
	style.formatColors = style.format.colors(b.indexedColor)
	style.ground = b.cellFill(b.styleSheet.child("x:fills").at(entry.integer("fillId", 0)))
	b.styles[index] = style
	return style
}

func (b *workbook) cellFill(n *node) paint {
	var paints []paint
	pattern := n.child("x:patternFill")
	colors := n.child("x:gradientFill").find("x:color")
	switch pattern.attr("patternType") {
	case "", "none":
	case "solid":
		colors = append(colors, pattern.child("x:fgColor"))
	default:
		colors = append(colors, pattern.child("x:bgColor"))
	}
	for _, color := range colors {
		if p, ok := b.cellColor(color); ok {
			paints = append(paints, p)
		}
	}
	return mean(paints)
}

// themeOrder is how cells number the theme's colours.
var themeOrder = strings.Fields("lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink")

// cellColor is not ok for the automatic colour.
func (b *workbook) cellColor(n *node) (p paint, ok bool) {
	switch theme := n.integer("theme", -1); {
	case theme >= 0 && theme < len(themeOrder):
		p, ok = b.scheme(themeOrder[theme])
	case n.attr("indexed") != "":
		p, ok = b.indexedColor(n.integer("indexed", 0)), true
	default:
		p, ok = hexPaint(n.attr("rgb"))
	}
	return p.tinted(n.number("tint", 0)), ok
}

func (b *workbook) indexedColor(index int) paint {
	const windowBackground = 65
	hex := b.styleSheet.child("x:colors", "x:indexedColors").at(index).attr("rgb")
	if hex == "" && index >= 0 && index < len(excelize.IndexedColorMapping) {
		hex = excelize.IndexedColorMapping[index]
	}
	if p, ok := hexPaint(hex); ok {
		return p
	}
	if index == windowBackground {
		return white
	}
	return black
}

// showsFont reports whether text can be made out. fonts lists a run's properties, and then its cell's font.
func (b *workbook) showsFont(fonts inherited, ground paint) bool {
	color, ok := b.cellColor(fonts.child("x:color"))
	if !ok {
		color = black
	}
	name := cmp.Or(fonts.child("x:rFont"), fonts.child("x:name")).val()
	return fonts.child("x:sz").number("val", minFontSize) >= minFontSize && !isPictorial(name) && color.showsOn(ground)
}

func (l cellLook) background() paint { return l.style.ground.over(l.ground.over(white)) }

// cellHTML returns what a reader sees of a cell.
func (b *workbook) cellHTML(c *cell) string {
	ground := c.background()
	if slices.ContainsFunc(c.style.formatColors, func(p paint) bool { return !p.showsOn(ground) }) && c.hasWords() {
		return ""
	}
	var l line
	if c.rich == nil && b.showsFont(inherited{c.style.font}, ground) {
		l.add(c.text, look{link: c.link})
	}
	var hidden string
	for _, n := range c.rich.all() {
		text, own := n, n.child("x:rPr")
		if n.is("x:r") {
			text = n.child("x:t")
		}
		if !text.is("x:t") {
			continue
		}
		if !b.showsFont(inherited{own, c.style.font}, ground) {
			hidden += text.take()
			continue
		}
		position := own.child("x:vertAlign").val()
		l.add(unescape(text.take()), look{
			link: c.link, strike: inherited{own, c.style.font}.child("x:strike").on(),
			raised: position == "superscript", lowered: position == "subscript",
		})
	}
	if l.isBlank() {
		return ""
	}
	if hidden != "" {
		b.hidden = append(b.hidden, hidden)
	}
	markup := l.html()
	b.count(markup + hidden)
	return markup
}

func (c *cell) hasWords() bool {
	return c.rich != nil || strings.ContainsFunc(c.text, unicode.IsLetter)
}

// takeAll returns the whole text of a string.
func takeAll(rich *node) (text string) {
	for _, t := range rich.find("x:t") {
		text += t.take()
	}
	return unescape(text)
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescape undoes Excel's spelling of the characters that XML cannot hold.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}

var filledHeaderStyle = regexp.MustCompile(`^TableStyle(Medium([1-9]|1\d|2[01])|Light([89]|1[0-4])|Dark\d+)$`)

// applyTableStyle fills a table's header, on which a file may repeat the style's white for its text.
func (s *sheet) applyTableStyle(table *node) {
	style := table.child("x:tableStyleInfo").attr("name")
	if table.attr("headerRowCount") == "0" || !filledHeaderStyle.MatchString(style) {
		return
	}
	header := areaOf(table.attr("ref"))
	header.to.row = header.from.row
	s.eachIn(header, func(c *cell) { c.ground = white.tinted(-0.5) })
}
