package office

import (
	"math"
	"slices"
	"strings"
)

// layer is something painted on a canvas.
type layer struct {
	toUnit frame
	// low and high are the corners of the upright box around it.
	low, high point
	fill      fill
}

// canvas is a slide or a drawing, with its layers from the bottom up.
type canvas struct {
	// toUnit maps what can be seen to the unit square. It is nil for a canvas without edges.
	toUnit *frame
	ground paint
	layers []layer
}

// paint adds a shape, whose outline is in properties.
func (c *canvas) paint(at frame, f fill, properties inherited) {
	if f != nil {
		inside := outlineOf(properties)
		low, high := at.bounds()
		c.layers = append(c.layers, layer{at.inverse(), low, high, func(p point) paint {
			if !inside(p) {
				return paint{}
			}
			return f(p)
		}})
	}
}

// outlineOf returns whether a point of its box lies in a shape. Most presets count as the ellipse in their box.
func outlineOf(properties inherited) func(point) bool {
	if paths := properties.child("a:custGeom", "a:pathLst"); paths != nil {
		return func(p point) bool {
			return slices.ContainsFunc(paths.all(), func(path *node) bool { return encloses(path, p) })
		}
	}
	preset := strings.ToLower(properties.child("a:prstGeom").attr("prst"))
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(preset, word) })
	}
	switch {
	case preset == "", has("rect", "process", "homeplate"):
		return func(point) bool { return true }
	case preset == "line", has("lineinv", "bentconn", "curvedconn", "straightconn", "brac", "frame", "arc", "donut",
		"circular", "curved", "uturn", "corner"):
		return func(point) bool { return false }
	}
	return func(p point) bool { return math.Hypot(p.x-0.5, p.y-0.5) <= 0.5 }
}

// encloses takes a path for the polygon of its points, and counts the edges that a ray from p crosses.
func encloses(path *node, p point) (inside bool) {
	corners := path.find("a:pt")
	corner := func(i int) point {
		n := corners[i%len(corners)]
		return point{n.number("x", 0) / path.number("w", 1), n.number("y", 0) / path.number("h", 1)}
	}
	for i := range corners {
		a, b := corner(i), corner(i+1)
		if (a.y > p.y) != (b.y > p.y) && p.x < a.x+(p.y-a.y)/(b.y-a.y)*(b.x-a.x) {
			inside = !inside
		}
	}
	return inside && path.attr("fill") != "none"
}

// backdrop is what lies under and over some text, at points spread across it. Points off the canvas are left out.
type backdrop []struct{ under, over paint }

const sampleColumns, sampleRows = 5, 3

// backdrop samples the area of some text that lies on the first depth layers.
func (c *canvas) backdrop(area frame, depth int) (samples backdrop) {
	below, above := layersNear(area, c.layers[:depth]), layersNear(area, c.layers[depth:])
	for i := range sampleColumns * sampleRows {
		p := area.apply(point{
			(float64(i%sampleColumns) + 0.5) / sampleColumns, (float64(i/sampleColumns) + 0.5) / sampleRows,
		})
		if c.toUnit == nil || c.toUnit.apply(p).inUnitSquare() {
			under, over := flatten(below, p).over(c.ground), flatten(above, p)
			samples = append(samples, struct{ under, over paint }{under, over})
		}
	}
	return samples
}

// layersNear leaves out the layers that lie wholly beside an area.
func layersNear(area frame, layers []layer) (near []layer) {
	low, high := area.bounds()
	for i := range layers {
		l := &layers[i]
		if beside := l.high.x < low.x || l.low.x > high.x || l.high.y < low.y || l.low.y > high.y; !beside {
			near = append(near, *l)
		}
	}
	return near
}

func flatten(layers []layer, p point) (seen paint) {
	for _, l := range slices.Backward(layers) {
		if within := l.toUnit.apply(p); seen.alpha < 1 && within.inUnitSquare() {
			seen = seen.over(l.fill(within))
		}
	}
	return seen
}

// shows reports whether text in a paint, on its highlight, stands out at a fifth of the points or more.
func (b backdrop) shows(text, highlight paint) bool {
	seen := 0
	for _, sample := range b {
		under := highlight.over(sample.under)
		if sample.over.over(text.over(under)).differs(sample.over.over(under)) {
			seen++
		}
	}
	return 5*seen >= sampleColumns*sampleRows
}
