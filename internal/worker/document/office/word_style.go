package office

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// wordStyles are a document's named styles.
type wordStyles struct {
	byID map[string]*node
	// usual holds the id of the default style of each type.
	usual map[string]string
	// defaults are shaped like styles: each has a pPr or an rPr.
	defaults inherited
}

func newWordStyles(root *node) wordStyles {
	s := wordStyles{byID: map[string]*node{}, usual: map[string]string{}, defaults: root.child("w:docDefaults").all()}
	for style := range root.each("w:style") {
		s.byID[style.attr("styleId")] = style
		if style.flag("default", false) {
			s.usual[style.attr("type")] = style.attr("styleId")
		}
	}
	return s
}

// lineage returns a style and those that it is based on. A missing style is the usual one of its type.
func (s wordStyles) lineage(id, kind string) (styles inherited) {
	const maxLineage = 32
	style := cmp.Or(s.byID[id], s.byID[s.usual[kind]])
	for ; style != nil && len(styles) < maxLineage; style = s.byID[style.child("w:basedOn").val()] {
		styles = append(styles, style)
	}
	return styles
}

// runProperties returns the rPr elements that apply to a run, or to the mark of a paragraph with this pPr.
func (w *word) runProperties(holder *node, p *paragraph) inherited {
	own := holder.child("w:rPr")
	styles := slices.Concat(w.styles.lineage(own.child("w:rStyle").val(), "character"), p.styles)
	return append(inherited{own}, styles.below("w:rPr")...)
}

// isVanished reads Word's Hidden. A style cannot switch off what another has switched on.
func isVanished(properties inherited) bool {
	if own := properties[0].child("w:vanish"); own != nil {
		return own.on()
	}
	return slices.ContainsFunc(properties.below("w:vanish"), (*node).on)
}

// shows reports whether a reader can make out a run.
func (w *word) shows(properties inherited, around surroundings) bool {
	const usualSize, minWidthPercent = 10, 20
	sizeName := "w:sz"
	if properties.child("w:rtl").on() || properties.child("w:cs").on() {
		sizeName = "w:szCs"
	}
	size := points(properties.child(sizeName).val(), halfPoints, usualSize)
	width, err := strconv.ParseFloat(strings.TrimSuffix(properties.child("w:w").val(), "%"), 64)
	switch {
	case isVanished(properties), size < minFontSize, err == nil && width > 0 && width < minWidthPercent,
		isCrushed(points(properties.child("w:spacing").val(), twips, 0), size),
		points(properties.child("w:fitText").val(), twips, minFontSize) < minFontSize,
		math.Abs(points(properties.child("w:position").val(), halfPoints, 0)) > w.pageHeight,
		isPictorial(properties.child("w:rFonts").attr("ascii")):
		return false
	}
	background := w.shading(properties.child("w:shd"), around.background)
	highlight, isHighlighted := namedPaint(properties.child("w:highlight").val())
	if isHighlighted {
		background = highlight
	}
	if effect := w.fillIn(properties.child("w14:textFill")); effect != nil {
		outline := w.fillIn(properties.child("w14:textOutline"))
		return effect.middle().showsOn(background) || outline.middle().showsOn(background)
	}
	if color, ok := w.wordColor(properties.child("w:color"), "val"); ok {
		return color.showsOn(background)
	}
	if around.automatic.alpha > 0 {
		return around.automatic.showsOn(background)
	}
	// The automatic colour turns white on dark shading, but not on a highlight.
	return !isHighlighted || black.showsOn(background)
}

// wordColor reads the colour in an attribute, unless one of the theme's outranks it. It is not ok if it is automatic.
func (w *word) wordColor(n *node, value string) (p paint, ok bool) {
	theme, name := "theme", n.attr("themeColor")
	if value == "fill" {
		theme, name = "themeFill", n.attr("themeFill")
	}
	if p, ok = w.scheme(name); !ok {
		return hexPaint(n.attr(value))
	}
	if tint, err := strconv.ParseUint(n.attr(theme+"Tint"), 16, 8); err == nil {
		p = p.tinted(1 - float64(tint)/0xff)
	}
	if shade, err := strconv.ParseUint(n.attr(theme+"Shade"), 16, 8); err == nil {
		p = p.tinted(float64(shade)/0xff - 1)
	}
	return p, true
}

// shading returns what is seen where a shd element lies on a background.
func (w *word) shading(shd *node, background paint) paint {
	if shd == nil || shd.val() == "nil" {
		return background
	}
	if color, ok := w.wordColor(shd, "fill"); ok {
		background = color
	}
	pattern, ok := w.wordColor(shd, "color")
	if !ok {
		pattern = black
	}
	if shd.val() != "solid" {
		percent, _ := strconv.Atoi(strings.TrimPrefix(shd.val(), "pct"))
		pattern.alpha = min(max(float64(percent)/100, 0), 1)
	}
	return pattern.over(background)
}

// isOutOfSight reports whether a paragraph is pushed off the page, or cut down to a sliver.
func (w *word) isOutOfSight(properties inherited) bool {
	length := func(element, attribute string, fallback float64) float64 {
		return points(properties.below(element).with(attribute).attr(attribute), twips, fallback)
	}
	isExact := func(element, rule string) bool { return properties.below(element).with(rule).attr(rule) == "exact" }
	indent := length("w:ind", "left", length("w:ind", "start", 0)) + length("w:ind", "firstLine", 0) -
		length("w:ind", "hanging", 0)
	return indent > w.pageWidth || indent < -w.pageWidth/2 ||
		w.isOffPage(length("w:framePr", "x", 0), length("w:framePr", "y", 0)) ||
		isExact("w:framePr", "hRule") && length("w:framePr", "h", minFontSize) < minFontSize ||
		isExact("w:spacing", "lineRule") && length("w:spacing", "line", minFontSize) < minFontSize
}

// isOffPage reports whether an offset in points leads off the page, wherever on it the offset starts.
func (w *word) isOffPage(x, y float64) bool {
	return math.Abs(x) > w.pageWidth || math.Abs(y) > w.pageHeight
}
