package office

import "math"

// point is in points on a canvas, and from 0 to 1 within a shape.
type point struct{ x, y float64 }

func (p point) inUnitSquare() bool { return p.x >= 0 && p.x <= 1 && p.y >= 0 && p.y <= 1 }

// frame maps one space to another. A shape's maps the unit square to where the shape lies.
type frame struct{ origin, across, down point }

var identity = box(0, 0, 1, 1)

func box(x, y, width, height float64) frame {
	return frame{point{x, y}, point{width, 0}, point{0, height}}
}

func (f frame) apply(p point) point {
	return point{f.origin.x + p.x*f.across.x + p.y*f.down.x, f.origin.y + p.x*f.across.y + p.y*f.down.y}
}

// within returns the frame that applies f and then outer.
func (f frame) within(outer frame) frame {
	linear := frame{across: outer.across, down: outer.down}
	return frame{outer.apply(f.origin), linear.apply(f.across), linear.apply(f.down)}
}

// inverse of a frame with no area gives points that lie nowhere.
func (f frame) inverse() frame {
	area := f.across.x*f.down.y - f.across.y*f.down.x
	back := frame{across: point{f.down.y / area, -f.across.y / area}, down: point{-f.down.x / area, f.across.x / area}}
	back.origin = back.apply(point{-f.origin.x, -f.origin.y})
	return back
}

func (f frame) size() (width, height float64) {
	return math.Hypot(f.across.x, f.across.y), math.Hypot(f.down.x, f.down.y)
}

// bounds returns the corners of the upright box around the frame.
func (f frame) bounds() (low, high point) {
	low, high = f.origin, f.origin
	for _, corner := range []point{{0, 1}, {1, 0}, {1, 1}} {
		p := f.apply(corner)
		low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
	}
	return low, high
}

// boxOf reads an offset and an extent. Each side has a little length, so that text in an empty box has a place.
func boxOf(offset, extent *node) frame {
	const least = 0.01
	return box(offset.number("x", 0)/emus, offset.number("y", 0)/emus,
		max(extent.number("cx", 0)/emus, least), max(extent.number("cy", 0)/emus, least))
}

// frameOf reads an xfrm element.
func frameOf(xfrm *node) frame {
	f := boxOf(xfrm.child("a:off"), xfrm.child("a:ext"))
	middle := f.apply(point{0.5, 0.5})
	sin, cos := math.Sincos(xfrm.number("rot", 0) / degrees * math.Pi / 180)
	turn := frame{middle, point{cos, sin}, point{-sin, cos}}
	return f.within(box(-middle.x, -middle.y, 1, 1)).within(turn)
}

// groupFrame maps the space of a group's members to that of the group.
func groupFrame(xfrm *node) frame {
	if xfrm.child("a:chExt").number("cx", 0) == 0 && xfrm.child("a:chExt").number("cy", 0) == 0 {
		return identity
	}
	return boxOf(xfrm.child("a:chOff"), xfrm.child("a:chExt")).inverse().within(frameOf(xfrm))
}
