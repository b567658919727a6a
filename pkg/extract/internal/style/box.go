package style

import (
	"math"
	"strings"

	"golang.org/x/net/html"
)

const (
	hiddenOpacity = 0.05 // opacity at which text is lost
	smallestBox   = 2    // pixels of a box that show no text
	hiddenScale   = 0.05 // scale at which a box shows no text
	farAway       = 900  // pixels that carry a box of unknown size off the screen
)

// boxHiding applies the properties that hide an element with all its descendants.
func (s *Sheet) boxHiding(n *html.Node, l *appearance) subtreeHiding {
	if s.value(display) == "none" || s.value(contentVisibility) == "hidden" {
		return hiddenByCSS
	}
	m := s.motion(l)
	l.scale *= float32(m.scale)
	switch {
	case s.opacity() <= hiddenOpacity && !s.awaitsEntrance(n, m):
		return hiddenByCSS
	case m.scale <= hiddenScale, s.collapsed(n, l), s.clipped(l):
		return hiddenBySize
	case s.offscreen(n, l, m):
		return hiddenOffscreen
	}
	return notHidden
}

func (s *Sheet) opacity() float64 {
	if !s.has(opacity) && !s.has(filter) {
		return 1
	}
	alpha, ok := factor(s.value(opacity))
	if !ok {
		alpha = 1
	}
	for effect := range parts(s.value(filter), space) {
		if name, arg := splitCall(effect); name == "opacity" {
			if n, ok := factor(trim(arg)); ok {
				alpha *= n
			}
		}
	}
	return alpha
}

func (s *Sheet) clips(overflow longhand) bool {
	v := s.value(overflow)
	return v == "hidden" || v == "clip" || v == "auto" || v == "scroll"
}

func (s *Sheet) clipsOverflow() bool { return s.clips(overflowX) || s.clips(overflowY) }

// collapsed reports a box with no room that cuts off what overflows.
func (s *Sheet) collapsed(n *html.Node, l *appearance) bool {
	if !s.clipsOverflow() {
		return false
	}
	// A table's cells grow to fit, and the overflow of the root and the body goes to the window.
	if oneOf(n.Data, "td th tr table html body") && !s.has(display) || strings.HasPrefix(s.value(display), "table") {
		return false
	}
	return s.noRoom(l, &vertical) || s.noRoom(l, &horizontal)
}

// extent names the longhands that size a box in one direction.
type extent struct{ size, most, least, before, after longhand }

var (
	vertical   = extent{height, maxHeight, minHeight, paddingTop, paddingBottom}
	horizontal = extent{width, maxWidth, minWidth, paddingLeft, paddingRight}
)

func (s *Sheet) noRoom(l *appearance, e *extent) bool {
	tiny := func(p longhand) bool {
		n, ok := s.length(s.value(p), l, screenWidth)
		return ok && n <= smallestBox
	}
	grows := s.isSet(flexGrow) && !s.outOfFlow()
	return (tiny(e.most) || tiny(e.size) && !grows) && !s.keepsRoom(l, e)
}

// keepsRoom reports a minimum or a padding, which gives a box room whatever its size.
func (s *Sheet) keepsRoom(l *appearance, e *extent) bool {
	roomy := func(p longhand) bool {
		return s.value(p) == unresolved || s.px(p, l, screenWidth) > 4*smallestBox
	}
	return roomy(e.least) || roomy(e.before) || roomy(e.after)
}

// hasOwnRoom reports a box that has room without its content, and without its container.
func (s *Sheet) hasOwnRoom(l *appearance, e *extent) bool {
	return s.px(e.size, l, 0) > smallestBox || s.keepsRoom(l, e)
}

func (s *Sheet) positioned() bool { return s.isSet(position) && s.value(position) != "static" }

func (s *Sheet) outOfFlow() bool {
	p := s.value(position)
	return p == "absolute" || p == "fixed"
}

// clipped reports a clip or a clip-path that leaves no area.
func (s *Sheet) clipped(l *appearance) bool {
	if !s.has(clip) && !s.has(clipPath) {
		return false
	}
	// Clip needs an absolute position, which a linked sheet may give.
	name, args := splitCall(s.value(clip))
	if name == "rect" && (s.outOfFlow() || !s.has(position)) && s.emptyRect(args, l) {
		return true
	}
	shape, _ := cut(s.value(clipPath), space)
	name, args = splitCall(shape)
	const box = 1000 // stands in for the box's size, which we do not know
	switch name {
	case "rect":
		return s.emptyRect(args, l)
	case "inset":
		args, _, _ = strings.Cut(args, "round")
		var sides [4]float64
		for i := range sides {
			sides[i], _ = s.length(pickSide(s, args, i), l, box)
		}
		return sides[0]+sides[2] >= box-smallestBox || sides[1]+sides[3] >= box-smallestBox
	case "circle", "ellipse":
		args, _, _ = strings.Cut(args, "at")
		for radius := range parts(args, space) {
			if n, ok := s.length(radius, l, box); ok && n <= 1 {
				return true
			}
		}
	case "polygon":
		return s.emptyPolygon(args, l, box)
	}
	return false
}

func (s *Sheet) emptyRect(args string, l *appearance) bool {
	sides := [4]float64{0, screenWidth, screenHeight, 0} // what auto means
	for i := range sides {
		var side string
		side, args = cut(args, space|comma)
		if n, ok := s.length(side, l, screenHeight); ok {
			sides[i] = n
		}
	}
	return sides[2]-sides[0] <= smallestBox || sides[1]-sides[3] <= smallestBox
}

func (s *Sheet) emptyPolygon(points string, l *appearance, box float64) bool {
	low, high := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	for point := range parts(points, comma) {
		for axis := range 2 {
			n, ok := s.length(pickSide(s, point, axis), l, box)
			if !ok {
				return false
			}
			low[axis], high[axis] = min(low[axis], n), max(high[axis], n)
		}
	}
	return points != "" && (high[0]-low[0] <= smallestBox || high[1]-low[1] <= smallestBox)
}
