package snapshot

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/mazznoer/csscolorparser"
)

type color = csscolorparser.Color

const (
	// leastDifference is the step in some channel, from 0 to 1, at which a reader tells two colours apart.
	leastDifference = 0.08
	transparent     = "rgba(0, 0, 0, 0)"
)

var (
	white = color{R: 1, G: 1, B: 1, A: 1}
	// darkCanvas is Chromium's for a page whose only color-scheme is dark.
	darkCanvas    = color{R: 0.07, G: 0.07, B: 0.07, A: 1}
	colorFunction = regexp.MustCompile(`\b(rgba?|(ok)?l(ab|ch)|color)\([^()]*\)`)
)

// backdrop is what lies behind a text.
type backdrop struct {
	color color
	// unknown says that it is a picture, or not of one colour.
	unknown bool
}

// with returns b with a colour painted over it.
func (b backdrop) with(c color, opacity float64) backdrop {
	alpha := c.A * opacity
	mix := func(over, under float64) float64 { return over*alpha + under*(1-alpha) }
	mixed := color{R: mix(c.R, b.color.R), G: mix(c.G, b.color.G), B: mix(c.B, b.color.B), A: 1}
	return backdrop{mixed, b.unknown && alpha < 1}
}

// shows says whether a colour stands out on b.
func (b backdrop) shows(c color, opacity float64) bool {
	return c.A*opacity >= leastDifference && (b.unknown || !alike(b.with(c, opacity).color, b.color))
}

func alike(a, b color) bool {
	return max(math.Abs(a.R-b.R), math.Abs(a.G-b.G), math.Abs(a.B-b.B), math.Abs(a.A-b.A)) < leastDifference
}

// colorsIn returns the colours that a computed value names, and whether all could be read.
func colorsIn(value string) (colors []color, known bool) {
	for _, text := range colorFunction.FindAllString(value, -1) {
		c, err := csscolorparser.Parse(text)
		if err != nil {
			return nil, false
		}
		colors = append(colors, c)
	}
	return colors, len(colors) > 0
}

// gradientColors returns the colours of an image that consists of gradients.
func gradientColors(image string) (colors []color, isGradient bool) {
	if strings.Contains(image, "url(") {
		return nil, false
	}
	return colorsIn(image)
}

func anyOpaque(colors []color) bool {
	return slices.ContainsFunc(colors, func(c color) bool { return c.A >= leastDifference })
}
