package style

import (
	"math"
	"strings"

	"golang.org/x/net/html"
)

// motion is the sum of an element's transforms.
type motion struct {
	scale  float64    // the smaller of the two axes
	pixels [2]float64 // moved right and down
	sizes  [2]float64 // moved further, in the element's own widths and heights
}

func (s *Sheet) motion(l *appearance) motion {
	m := motion{scale: 1}
	if s.set&(1<<transform|1<<translate|1<<scale|1<<zoom) == 0 {
		return m
	}
	if n, ok := factor(s.value(zoom)); ok && n > 0 {
		m.scale = n
	}
	s.move(&m, l, s.value(translate), 0)
	m.resize(s.value(scale))
	for list := s.value(transform); strings.Contains(list, "("); {
		end := skip(list, strings.IndexByte(list, '('))
		name, args := splitCall(trim(list[:end]))
		list = list[end:]
		switch name {
		case "translate", "translatex", "translate3d":
			s.move(&m, l, args, 0)
		case "translatey":
			s.move(&m, l, args, 1)
		case "scale", "scalex", "scaley", "scale3d":
			m.resize(args)
		case "rotatex", "rotatey":
			if degrees, ok := factor(trim(args)); ok {
				m.scale *= math.Abs(math.Cos(degrees * math.Pi / 180))
			}
		case "matrix":
			var v [6]float64
			for i := range v {
				var arg string
				arg, args = cut(args, comma)
				v[i], _ = factor(arg)
			}
			m.scale *= min(math.Hypot(v[0], v[1]), math.Hypot(v[2], v[3]))
			m.pixels[0] += v[4]
			m.pixels[1] += v[5]
		}
	}
	return m
}

func (s *Sheet) move(m *motion, l *appearance, args string, axis int) {
	for ; axis < 2; axis++ {
		var arg string
		arg, args = cut(args, space|comma)
		pixels, _ := s.length(arg, l, 0)
		both, _ := s.length(arg, l, 1)
		m.pixels[axis] += pixels
		m.sizes[axis] += both - pixels
	}
}

func (m *motion) resize(args string) {
	smallest := math.Inf(1)
	for range 2 {
		var arg string
		arg, args = cut(args, space|comma)
		if n, ok := factor(arg); ok {
			smallest = min(smallest, math.Abs(n))
		}
	}
	if !math.IsInf(smallest, 1) {
		m.scale *= smallest
	}
}

// axis names the longhands of one direction.
type axis struct {
	index                           int
	start, end, size                longhand
	marginStart, marginEnd, padding longhand
	screen                          float64
	usualSize                       float64 // of a box that is placed by hand and has no stated size
}

// hugeFont is the size in pixels past which a few ems are no longer small.
const hugeFont = 100

func isSmallMargin(l longhand, value string) bool {
	n, unit, ok := number(value)
	return marginTop <= l && l <= marginLeft &&
		(value == "auto" || ok && n >= 0 && (n <= 4 && unit == "em" || n <= 400 && (unit == "px" || n == 0)))
}

func (s *Sheet) offscreen(n *html.Node, l *appearance, m motion) bool {
	const moves = 1<<top | 1<<right | 1<<bottom | 1<<left | 1<<transform | 1<<translate
	// Most styled elements have a small margin and nothing else, and are spared the arithmetic.
	mayMove := func(margin longhand) bool {
		return s.has(margin) && (!s.winner[margin].smallMargin || l.font > hugeFont)
	}
	return (s.set&moves != 0 || mayMove(marginTop) || mayMove(marginLeft)) &&
		(s.leavesScreen(n, l, m, &axis{0, left, right, width, marginLeft, marginRight, paddingLeft, screenWidth, 500}) ||
			s.leavesScreen(n, l, m, &axis{1, top, bottom, height, marginTop, unused, paddingTop, screenHeight, 100}))
}

// leavesScreen reports that a box is moved off the screen in one direction.
func (s *Sheet) leavesScreen(n *html.Node, l *appearance, m motion, a *axis) bool {
	shift, fromEnd := s.shift(l, a)
	fixed, sizes := s.value(position) == "fixed", m.sizes[a.index]
	if fixed && (sizes <= -1 && !fromEnd && shift <= 0 || sizes >= 1 && fromEnd && shift >= 0) { // a drawer
		return true
	}
	if shift == 0 && sizes == 0 && m.pixels[a.index] == 0 {
		return false
	}
	size, sized := s.length(s.value(a.size), l, a.screen)
	if !sized {
		size = a.usualSize
	}
	// The track of a carousel is moved by whole slides, and the reader can move it back.
	moved := m.pixels[a.index] + sizes*size
	if math.Abs(moved) >= 6*screenWidth || a.index == 1 && sizes == 0 || !s.isCarousel(n) {
		shift += moved
	}
	if shift < 0 {
		shift += s.px(a.padding, l, 0)
	}
	if fixed && fromEnd {
		shift = -shift
	}
	switch past := shift <= -max(size, 1); {
	case fixed:
		return past || shift >= a.screen
	case past:
		return shift <= -farAway ||
			s.value(position) == "absolute" && s.has(a.start) && !fromEnd && !l.anchored && !s.page(n).unseenStyles
	}
	// A reader scrolls down, but not to the side.
	return shift >= 2*a.screen && (a.index == 0 || fromEnd)
}

// shift returns how far offsets and margins move a box right or down, and from which edge.
func (s *Sheet) shift(l *appearance, a *axis) (shift float64, fromEnd bool) {
	placed := s.value(position)
	// A percentage is of a box that we do not know, and 100% is often a step to its side.
	offset := func(p longhand) (float64, bool) {
		v := s.value(p)
		n, ok := s.length(v, l, a.screen)
		if !ok || placed == "fixed" || math.Abs(n) >= 4*a.screen || !strings.Contains(v, "%") {
			return n, ok
		}
		return 0, true
	}
	shift, _ = offset(a.marginStart)
	// A band across the page is pulled out on both sides, and padded back in.
	if shift < 0 && s.px(a.marginEnd, l, 0) <= -farAway && s.px(a.padding, l, 0) > 0 {
		shift = 0
	}
	// An offset needs a position, which a linked sheet may give to a class.
	if placed != "relative" && !s.outOfFlow() && (placed != "" || !s.named) {
		return shift, false
	}
	start, hasStart := offset(a.start)
	end, hasEnd := offset(a.end)
	switch {
	case start < 0 && end < 0 && s.value(a.marginStart) == "auto": // stretched both ways, to be centred
		return 0, false
	case hasEnd && !hasStart:
		return shift - end, true
	}
	return shift + start, false
}

// isCarousel reports that n could hold the slides of a carousel, or be one of them.
func (s *Sheet) isCarousel(n *html.Node) bool {
	first := n.FirstChild
	if first != nil && first.Type != html.ElementNode {
		first = s.sibling(first, true)
	}
	return s.named && first != nil && (s.sibling(first, true) != nil || s.outOfFlow())
}
