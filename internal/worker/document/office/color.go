package office

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/lucasb-eyer/go-colorful"
	"github.com/mazznoer/csscolorparser"
)

// minFontSize is the size in points below which text is only a speck.
const minFontSize = 4

// paint is a colour and how much it covers. Its zero value is clear.
type paint struct {
	colorful.Color
	alpha float64
}

var (
	white = paint{colorful.Color{R: 1, G: 1, B: 1}, 1}
	black = paint{alpha: 1}
)

// over returns what is seen where p lies on another paint.
func (p paint) over(below paint) paint {
	alpha := p.alpha + below.alpha*(1-p.alpha)
	if alpha == 0 {
		return paint{}
	}
	return paint{below.BlendRgb(p.Color, p.alpha/alpha), alpha}
}

// differs reports whether a reader can tell two opaque paints apart, by their brightness or by their hue.
func (p paint) differs(other paint) bool {
	const minContrast, minChannelGap = 1.2, 0.3
	_, a, _ := p.Xyz()
	_, b, _ := other.Xyz()
	contrast := (max(a, b) + 0.05) / (min(a, b) + 0.05) // as WCAG defines it
	gap := max(math.Abs(p.R-other.R), math.Abs(p.G-other.G), math.Abs(p.B-other.B))
	return contrast >= minContrast || gap >= minChannelGap
}

func (p paint) showsOn(background paint) bool { return p.over(background).differs(background) }

// lightened scales and shifts the lightness.
func (p paint) lightened(scale, shift float64) paint {
	h, s, l := p.Hsl()
	return paint{colorful.Hsl(h, s, min(max(l*scale+shift, 0), 1)), p.alpha}
}

// tinted moves the lightness a share of the way to white, or to black if that is negative.
func (p paint) tinted(share float64) paint { return p.lightened(1-math.Abs(share), max(share, 0)) }

func mean(paints []paint) (sum paint) {
	for _, p := range paints {
		sum.R, sum.G, sum.B = sum.R+p.R*p.alpha, sum.G+p.G*p.alpha, sum.B+p.B*p.alpha
		sum.alpha += p.alpha
	}
	if sum.alpha == 0 {
		return paint{}
	}
	color := colorful.Color{R: sum.R / sum.alpha, G: sum.G / sum.alpha, B: sum.B / sum.alpha}
	return paint{color, sum.alpha / float64(len(paints))}
}

// hexPaint reads RRGGBB, or AARRGGBB with an alpha that Office ignores.
func hexPaint(hex string) (p paint, ok bool) {
	value, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(hex), "#"), 16, 32)
	if err != nil {
		return paint{}, false
	}
	channel := func(shift int) float64 { return float64(value>>shift&0xff) / 0xff }
	return paint{colorful.Color{R: channel(16), G: channel(8), B: channel(0)}, 1}, true
}

var colorAbbreviations = strings.NewReplacer("darkYellow", "olive", "dk", "dark", "lt", "light", "med", "medium")

func namedPaint(name string) (p paint, ok bool) {
	c, err := csscolorparser.Parse(name)
	if err != nil {
		c, err = csscolorparser.Parse(colorAbbreviations.Replace(name))
	}
	return paint{colorful.Color{R: c.R, G: c.G, B: c.B}, c.A}, err == nil
}

// palette resolves the colours that name a theme's.
type palette struct {
	theme *node
	// mapping gives the theme's name for roles such as tx1.
	mapping *node
	// placeholder is the colour that a theme's fill is used with.
	placeholder paint
}

var usualRoles = map[string]string{
	"tx1": "dk1", "bg1": "lt1", "tx2": "dk2", "bg2": "lt2",
	"text1": "dk1", "background1": "lt1", "text2": "dk2", "background2": "lt2",
	"dark1": "dk1", "light1": "lt1", "dark2": "dk2", "light2": "lt2",
	"hyperlink": "hlink", "followedHyperlink": "folHlink",
}

func (c palette) scheme(name string) (p paint, ok bool) {
	if name == "phClr" {
		return c.placeholder, true
	}
	name = cmp.Or(c.mapping.attr(name), usualRoles[name], name)
	if entry := c.theme.child("a:themeElements", "a:clrScheme", "a:"+name); entry != nil {
		return palette{}.in(entry)
	}
	if name == "lt1" {
		return white, true
	}
	return black, name == "dk1"
}

// in returns the DrawingML colour that is a child of n.
func (c palette) in(n *node) (p paint, ok bool) {
	for _, color := range n.all() {
		if p, ok := c.color(color); ok {
			return p, true
		}
	}
	return paint{}, false
}

func (c palette) color(n *node) (p paint, ok bool) {
	switch n.local() {
	case "srgbClr":
		p, ok = hexPaint(n.val())
	case "sysClr":
		p, ok = hexPaint(n.attr("lastClr"))
		if n.val() == "window" {
			p, ok = white, true
		}
	case "schemeClr":
		p, ok = c.scheme(n.val())
	case "prstClr":
		p, ok = namedPaint(n.val())
	case "scrgbClr":
		p, ok = paint{colorful.LinearRgb(n.fraction("r", 0), n.fraction("g", 0), n.fraction("b", 0)), 1}, true
	case "hslClr":
		p, ok = paint{colorful.Hsl(n.number("hue", 0)/degrees, n.fraction("sat", 0), n.fraction("lum", 0)), 1}, true
	}
	for _, change := range n.all() {
		p = p.changed(change)
	}
	return p, ok
}

// degrees is how many of DrawingML's units make one.
const degrees = 60_000

func (p paint) changed(change *node) paint {
	switch amount := change.fraction("val", 1); change.local() {
	case "alpha":
		p.alpha = amount
		if change.is("w14:alpha") { // Word stores the transparency.
			p.alpha = 1 - amount
		}
	case "alphaMod":
		p.alpha *= amount
	case "alphaOff":
		p.alpha += amount
	case "lum":
		p = p.lightened(0, amount)
	case "lumMod":
		p = p.lightened(amount, 0)
	case "lumOff":
		p = p.lightened(1, amount)
	case "tint":
		p.Color = white.BlendLinearRgb(p.Color, amount)
	case "shade":
		p.Color = black.BlendLinearRgb(p.Color, amount)
	case "inv":
		p.Color = colorful.Color{R: 1 - p.R, G: 1 - p.G, B: 1 - p.B}
	}
	return paint{p.Clamped(), min(max(p.alpha, 0), 1)}
}

// isPictorial reports whether a font draws pictures for letters.
func isPictorial(font string) bool {
	font = strings.ToLower(font)
	return strings.HasPrefix(font, "wingdings") || font == "webdings" || font == "marlett"
}

func isMonospace(font string) bool {
	font = strings.ToLower(font)
	return strings.HasPrefix(font, "courier") || font == "consolas" || font == "menlo" || strings.HasSuffix(font, " mono")
}
