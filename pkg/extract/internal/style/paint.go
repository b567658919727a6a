package style

import (
	"strings"

	"github.com/mazznoer/csscolorparser"
	"golang.org/x/net/html"
)

// sameColourDistance is the distance in one channel, of 255, within which text is lost in its background.
const sameColourDistance = 16

type rgba [4]uint8

// certainty says how far a colour can be trusted.
type certainty uint8

const (
	known    certainty = iota
	presumed           // unless the page has styles that we never saw
	unknown
)

// paint is the colour of text and of what lies behind it.
type paint struct {
	text, fill, background    rgba
	textTrust, backTrust      certainty
	filled                    bool     // fill overrides text
	outlined, clipsBackground bool     // text shows by a shadow or a stroke; by a background clipped to it
	backdrop                  backdrop // what lies over the background, and may be behind a layered box
	blends                    bool     // the verdict: the text cannot be told from its background
}

func defaultPaint() paint {
	return paint{text: rgba{0, 0, 0, 255}, background: rgba{255, 255, 255, 255}, textTrust: presumed, backTrust: presumed}
}

type parsedColour struct {
	rgba
	ok bool
}

func (s *Sheet) colour(value string) (rgba, bool) {
	c, seen := s.colours[value]
	if !seen {
		// The parser also takes hex digits without their #.
		if strings.Trim(value, "0123456789abcdef") != "" && len(value) < 128 {
			if parsed, err := csscolorparser.Parse(value); err == nil {
				r, g, b, a := parsed.Clamp().RGBA255()
				c = parsedColour{rgba{r, g, b, a}, true}
			}
		}
		put(&s.colours, value, c)
	}
	return c.rgba, c.ok
}

// colourOf parses the value of a longhand, unless that was done with its declaration.
func (s *Sheet) colourOf(l longhand, value string) (rgba, bool) {
	if d := s.winner[l]; d.shorthand == nil {
		return d.colour.rgba, d.colour.ok
	}
	return s.colour(value)
}

// isColour also accepts the colours whose value we do not work out.
func (s *Sheet) isColour(value string) bool {
	if value == "" || value[0] <= '9' && value[0] != '#' {
		return false
	}
	_, ok := s.colour(value)
	return ok || strings.Contains(value, "(") || oneOf(value,
		"currentcolor canvas canvastext linktext buttontext buttonface field fieldtext graytext highlight highlighttext")
}

func (s *Sheet) applyPaint(n *html.Node, st *State) {
	p := &st.own.paint
	inherited := *p
	if s.named {
		p.textTrust, p.backTrust = max(p.textTrust, presumed), max(p.backTrust, presumed)
	}
	switch n.Data { // the browser's own colours
	case "a":
		if !s.has(colour) && s.attribute(n, "href") != "" {
			p.text, p.textTrust = rgba{0, 0, 238, 255}, presumed
		}
	case "button", "select", "textarea", "mark", "dialog":
		p.text[3] = 255
		p.textTrust, p.backTrust = unknown, unknown
	}
	if s.set != 0 {
		s.applyTextColour(p)
		s.applyBackground(n, st)
	}
	if p.backTrust != unknown && s.generatesPaint(n, st) {
		p.backdrop = backdropDisplaced
	}
	if p.backTrust != unknown && s.layered() {
		s.applyBackdrop(p, s.backdropIn(n, st))
	}
	if *p == inherited { // the parent's verdict holds
		return
	}
	ink := p.text
	if p.filled {
		ink = p.fill
	}
	switch trust := max(p.textTrust, p.backTrust); {
	case p.outlined, p.clipsBackground:
		p.blends = false
	case ink[3] <= 255*5/100:
		p.blends = true
	default:
		p.blends = trust != unknown && alike(over(ink, p.background), p.background) &&
			(trust == known || !s.page(n).unseenStyles)
	}
}

func (s *Sheet) applyTextColour(p *paint) {
	if strings.HasPrefix(strings.TrimPrefix(s.value(colourScheme), "only "), "dark") &&
		!strings.Contains(s.value(colourScheme), "light") {
		p.textTrust, p.backTrust = unknown, unknown
	}
	if v := s.value(colour); v != "" && v != "currentcolor" {
		var ok bool
		p.text, ok = s.colourOf(colour, v)
		if ok {
			p.textTrust = known
		} else {
			p.text[3], p.textTrust = 255, unknown
		}
	}
	if v := s.value(textFill); v != "" {
		p.fill, p.filled = s.colourOf(textFill, v)
		if p.filled {
			p.textTrust = known
		}
	}
	if s.has(textShadow) || s.has(textStroke) {
		p.outlined = s.isSet(textShadow) || s.isSet(textStroke) && !strings.HasPrefix(s.value(textStroke), "0px")
	}
}

func (s *Sheet) applyBackground(n *html.Node, st *State) {
	p := &st.own.paint
	if p.backTrust != unknown && s.layered() {
		s.applyBackdrop(p, s.backdropIn(n.Parent, st))
	}
	if v := s.value(backgroundColour); v != "" && v != "initial" {
		c, ok := s.colourOf(backgroundColour, v)
		trust := known
		if v == "currentcolor" {
			c, ok = p.text, true
			trust = p.textTrust
		}
		if c[3] < 255 {
			trust = max(trust, p.backTrust)
		}
		p.background, p.backTrust = over(c, p.background), trust
		if c[3] == 255 {
			p.backdrop = noBackdrop
		}
		if !ok {
			p.backTrust = unknown
		}
	}
	// Lazy loaders hold pictures back with an important "none" until the reader scrolls to them.
	heldBack := s.value(backgroundImage) == "none" && s.winner[backgroundImage].important && s.page(n).scripts
	if heldBack || s.showsImage(p.background) || s.isSet(blendMode) || strings.Contains(s.value(filter), "invert") ||
		strings.Contains(s.value(boxShadow), "inset") {
		p.backTrust = unknown
	}
	if s.value(backgroundClip) == "text" &&
		(s.isSet(backgroundImage) || s.isSet(backgroundColour) || s.page(n).unseenStyles) {
		p.clipsBackground = true
	}
}

// showsImage reports a background image, other than a gradient that leaves the ground as it is.
func (s *Sheet) showsImage(ground rgba) bool {
	if !s.isSet(backgroundImage) {
		return false
	}
	for image := range parts(s.value(backgroundImage), comma) {
		name, stops := splitCall(image)
		if !strings.HasSuffix(name, "-gradient") {
			return true
		}
		for word := range parts(stops, space|comma) {
			c, parsed := s.colour(word)
			if parsed && over(c, ground) != ground || !parsed && s.isColour(word) {
				return true
			}
		}
	}
	return false
}

// over lays a colour on an opaque one.
func over(c, ground rgba) rgba {
	for i := range 3 {
		ground[i] = uint8((int(c[i])*int(c[3]) + int(ground[i])*int(255-c[3])) / 255)
	}
	return ground
}

func alike(a, b rgba) bool {
	for i := range 3 {
		if max(a[i], b[i])-min(a[i], b[i]) > sameColourDistance {
			return false
		}
	}
	return true
}
