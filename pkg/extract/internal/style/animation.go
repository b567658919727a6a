package style

import (
	"math"
	"strings"

	"golang.org/x/net/html"
)

// animate gives the element the values that it has once its animations have run.
func (s *Sheet) animate() {
	if !s.isSet(animationName) {
		return
	}
	names := s.value(animationName)
	fill := s.value(animationFill)
	stays := (strings.Contains(fill, "forwards") || strings.Contains(fill, "both")) && !s.isSet(animationTimeline) &&
		!strings.Contains(names, "infinite") && !strings.Contains(names, "reverse") && !strings.Contains(names, "paused")
	for name := range parts(names, space|comma) {
		frames, ok := s.keyframes[name]
		if ok && s.chargeWork(len(frames)) {
			s.play(frames, stays)
		}
	}
}

// play drops the values that the frames change, and puts in the last frame if it stays.
func (s *Sheet) play(frames string, stays bool) {
	var last *block
	for i := 0; ; {
		start := find(frames, i, brace)
		if start == len(frames) || frames[start] == '}' {
			break
		}
		end := skip(frames, start)
		b := s.inlineBlock(strings.TrimSuffix(frames[start+1:end], "}"))
		for _, d := range b.declarations {
			if s.priorities[d.longhand]&importantBit == 0 {
				s.set &^= 1 << d.longhand
			}
		}
		for offset := range parts(frames[i:start], comma) {
			offset = normalized(offset)
			if offset == "to" || offset == "100%" {
				last = b
			}
		}
		i = end
	}
	if stays && last != nil {
		s.offer(last, inlineBit, maxLayers)
	}
}

// awaitsEntrance reports an element that is transparent or invisible only until it is brought in,
// by an animation from a linked sheet or by a script as the reader scrolls to it.
func (s *Sheet) awaitsEntrance(n *html.Node, m motion) bool {
	if s.isSet(animationName) && !s.hasKeyframes() && s.page(n).unseenStyles {
		return true
	}
	// Menus and tooltips wait in the same way, but for a click and outside the flow.
	if s.outOfFlow() || oneOf(s.attribute(n, "role"), "menu listbox dialog tooltip") {
		return false
	}
	distance := math.Hypot(m.pixels[0], m.pixels[1]) + 200*math.Hypot(m.sizes[0], m.sizes[1])
	nearlyInPlace := m.scale >= 0.5 && distance <= 200 && (distance > 0 || m.scale != 1) && s.value(visibility) != "hidden"
	return (nearlyInPlace || hasEntranceMark(n)) && s.page(n).scripts
}

func (s *Sheet) hasKeyframes() bool {
	for name := range parts(s.value(animationName), space|comma) {
		if _, known := s.keyframes[name]; known {
			return true
		}
	}
	return false
}

// hasEntranceMark knows the marks of the common scroll-animation libraries and page builders.
func hasEntranceMark(n *html.Node) bool {
	for _, a := range n.Attr {
		if oneOf(a.Key, "data-aos data-sal data-w-id data-framer-appear-id") || strings.HasPrefix(a.Key, "data-anim") {
			return true
		}
		if a.Key != "class" {
			continue
		}
		for name := range strings.FieldsSeq(a.Val) {
			if oneOf(name, "wow elementor-invisible et_animated et-waypoint animate-on-scroll") {
				return true
			}
		}
	}
	return false
}
