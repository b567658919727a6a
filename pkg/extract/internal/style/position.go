package style

import (
	"math"
	"strings"
)

// motion is the sum of an element's transforms.
type motion struct {
	scale  float64    // the smaller of the two axes
	pixels [2]float64 // moved right and down
	sizes  [2]float64 // moved further, in the element's own widths and heights
}

func (s *Sheet) motion(l *look) motion {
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
		name, args := call(trim(list[:end]))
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
			m.pixels[0], m.pixels[1] = m.pixels[0]+v[4], m.pixels[1]+v[5]
		}
	}
	return m
}

func (s *Sheet) move(m *motion, l *look, args string, axis int) {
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
	index                          int
	start, end, size               longhand
	marginStart, marginEnd, indent longhand
	screen                         float64
}

func (s *Sheet) offscreen(l *look, m motion) bool {
	const moves = 1<<top | 1<<right | 1<<bottom | 1<<left | 1<<marginTop | 1<<marginLeft | 1<<transform | 1<<translate
	return s.set&moves != 0 &&
		(s.leaves(l, m, &axis{0, left, right, width, marginLeft, marginRight, paddingLeft, screenWidth}) ||
			s.leaves(l, m, &axis{1, top, bottom, height, marginTop, unused, paddingTop, screenHeight}))
}

// leaves reports that a box is moved off the screen in one direction.
func (s *Sheet) leaves(l *look, m motion, a *axis) bool {
	placed := s.value(position)
	fixed := placed == "fixed"
	// A percentage is of a box that we do not know, and 100% is often a step to its side.
	offset := func(p longhand) (float64, bool) {
		v := s.value(p)
		if n, ok := s.length(v, l, a.screen); !ok || fixed || math.Abs(n) >= 2*a.screen || !strings.Contains(v, "%") {
			return n, ok
		}
		return 0, true
	}
	shift, _ := offset(a.marginStart)
	var fromEnd bool
	// An offset needs a position, which a linked sheet may give to a class.
	if placed == "relative" || s.outOfFlow() || placed == "" && s.named {
		start, hasStart := offset(a.start)
		end, hasEnd := offset(a.end)
		if start < 0 && end < 0 { // stretched both ways, to be centred
			return false
		}
		if fromEnd = hasEnd && !hasStart; fromEnd {
			start = -end
		}
		shift += start
	}
	if shift < 0 && s.px(a.marginEnd, l, 0) <= -farAway { // a band that bleeds to both sides
		return false
	}
	size, sized := s.length(s.value(a.size), l, a.screen)
	if !sized || strings.Contains(s.value(a.size), "%") && !fixed {
		size = max(size, farAway)
	}
	sizes := m.sizes[a.index]
	if fixed && (sizes <= -1 && !fromEnd && shift <= 0 || sizes >= 1 && fromEnd && shift >= 0) { // a drawer
		return true
	}
	// The track of a carousel is moved by whole slides, and the reader can move it back.
	if moved := m.pixels[a.index] + sizes*size; math.Abs(moved) >= 6*screenWidth || sizes == 0 && !s.named && s.value(display) != "flex" {
		shift += moved
	}
	if shift < 0 {
		shift += s.px(a.indent, l, 0)
	}
	if fixed && fromEnd {
		shift = -shift
	}
	if fixed {
		return shift <= -max(size, 1) || shift >= a.screen
	}
	// A reader scrolls down, but not to the side.
	return shift <= -max(size, farAway) || a.index == 0 && shift >= 2*a.screen || fromEnd && shift >= 2*a.screen
}
