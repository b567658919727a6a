package snapshot

import (
	"slices"
	"strings"
)

// smallest is the size, in pixels, of the smallest text that a reader can make out.
const smallest = 4

// rect is a box in its document's coordinates.
type rect struct{ left, top, right, bottom float64 }

// rectOf reads x, y, width and height.
func rectOf(r []float64) rect {
	return rect{at(r, 0), at(r, 1), at(r, 0) + at(r, 2), at(r, 1) + at(r, 3)}
}

func (r rect) width() float64  { return max(r.right-r.left, 0) }
func (r rect) height() float64 { return max(r.bottom-r.top, 0) }
func (r rect) area() float64   { return r.width() * r.height() }
func (r rect) isLegible() bool { return r.width() >= smallest && r.height() >= smallest }

func (r rect) intersect(other rect) rect {
	return rect{
		max(r.left, other.left), max(r.top, other.top), min(r.right, other.right), min(r.bottom, other.bottom),
	}
}

// share returns the part of other that lies in r.
func (r rect) share(other rect) float64 { return r.intersect(other).area() / max(other.area(), 1) }

// ownClip returns the box that an element's clip and clip-path leave of it, and whether it has either.
func (n *node) ownClip() (box rect, clipped bool) {
	b := n.bounds
	if edges, ok := arguments(n.style(clip), "rect"); ok && len(edges) == 4 && n.isOutOfFlow() {
		edge := func(i int, auto float64) float64 {
			if edges[i] == "auto" {
				return auto
			}
			return number(edges[i])
		}
		return rect{b.left + edge(3, 0), b.top + edge(0, 0), b.left + edge(1, b.width()), b.top + edge(2, b.height())}, true
	}
	path := n.style(clipPath)
	if strings.Contains(path, "calc(") {
		return b, true
	}
	if edges, ok := arguments(path, "inset"); ok && len(edges) > 0 {
		return b.inset(edges), true
	}
	if points, ok := arguments(path, "polygon"); ok {
		return b.around(points), true
	}
	for _, shape := range []string{"circle", "ellipse"} {
		if radii, ok := arguments(path, shape); ok && strings.HasPrefix(at(radii, 0), "0") {
			return rect{}, true
		}
	}
	return b, path != "none"
}

// length reads pixels, or a percentage of whole.
func length(value string, whole float64) float64 {
	if strings.HasSuffix(value, "%") {
		return number(value) * whole / 100
	}
	return number(value)
}

// inset shrinks r by one to four lengths, in the order of a margin's.
func (r rect) inset(edges []string) rect {
	if i := slices.Index(edges, "round"); i > 0 {
		edges = edges[:i]
	}
	for len(edges) < 4 {
		edges = append(edges, edges[max(len(edges)-2, 0)])
	}
	return rect{
		r.left + length(edges[3], r.width()), r.top + length(edges[0], r.height()),
		r.right - length(edges[1], r.width()), r.bottom - length(edges[2], r.height()),
	}
}

// around returns the box around a polygon whose points are relative to r.
func (r rect) around(points []string) rect {
	points = points[len(points)%2:] // a fill rule
	box := rect{r.right, r.bottom, r.left, r.top}
	for i := 0; i < len(points); i += 2 {
		x, y := r.left+length(points[i], r.width()), r.top+length(points[i+1], r.height())
		box = rect{min(box.left, x), min(box.top, y), max(box.right, x), max(box.bottom, y)}
	}
	return box
}
