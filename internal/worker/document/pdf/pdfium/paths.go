package pdfium

import (
	"math"
	"slices"

	"baleen/internal/worker/document/pdf/page"
)

const (
	// maxRuleWidth is the thickest filled rectangle that is one line.
	maxRuleWidth = 3.0
	// maxRules is far above what a page of tables has. The further lines of a map or a plot are not read.
	maxRules = 20_000
)

// readPath adds a path's straight lines to the rules, and the rest to the drawings.
func (r *reader) readPath(object handle, toPage matrix) {
	if len(r.result.Rules)+len(r.result.Drawings) > maxRules {
		return
	}
	r.call("FPDFPath_GetDrawMode", object, r.slot(0), r.slot(1))
	if filled, stroked := r.uintAt(0) != 0, r.uintAt(1) != 0; !filled && !stroked {
		return
	}
	r.call("FPDFPageObj_GetMatrix", object, r.out)
	toPage = r.matrixResult().then(toPage)

	var s subpath
	for i := range min(r.count("FPDFPath_CountSegments", object), maxRules) {
		const line, move = 0, 2
		segment := r.call("FPDFPath_GetPathSegment", object, i)
		r.call("FPDFPathSegment_GetPoint", segment, r.slot(0), r.slot(1))
		x, y := toPage.point(r.floatAt(0), r.floatAt(1))
		kind := r.int("FPDFPathSegment_GetType", segment)
		if kind == move || i == 0 {
			r.addSubpath(&s)
			s = subpath{box: page.Between(x, y, x, y), x: x, y: y, edges: s.edges[:0]}
		} else {
			s.lineTo(x, y, kind == line)
		}
	}
	r.addSubpath(&s)
}

type subpath struct {
	box   page.Rect
	x, y  float64
	edges []page.Rect
	// slanted is the length that is neither horizontal nor vertical.
	slanted float64
}

func (s *subpath) lineTo(x, y float64, straight bool) {
	edge := page.Between(s.x, s.y, x, y)
	s.box = s.box.Union(edge)
	s.x, s.y = x, y
	if straight && min(edge.Width(), edge.Height()) < 0.6 {
		s.edges = append(s.edges, edge)
	} else {
		s.slanted += math.Hypot(edge.Width(), edge.Height())
	}
}

func (r *reader) addSubpath(s *subpath) {
	switch thickness := min(s.box.Width(), s.box.Height()); {
	case thickness <= maxRuleWidth:
		r.addRule(s.box)
	case s.slanted > (s.box.Width()+s.box.Height())/2: // A box with round corners has less.
		r.result.Drawings = append(r.result.Drawings, s.box)
	default:
		for _, edge := range s.edges {
			r.addRule(edge)
		}
	}
}

func (r *reader) addRule(box page.Rect) {
	if box.Width() > box.Height() {
		box.Top, box.Bottom = box.MidY(), box.MidY()
	} else {
		box.Left, box.Right = box.MidX(), box.MidX()
	}
	if box.Width()+box.Height() > 1 {
		r.result.Rules = append(r.result.Rules, box)
	}
}

// dropUnseenRules removes white and covered lines, and the edges between areas of one colour.
func (c *canvas) dropUnseenRules(bare picture) {
	c.result.Rules = slices.DeleteFunc(c.result.Rules, func(rule page.Rect) bool {
		const faintest = 6
		seen := 0
		for _, share := range []float64{0.2, 0.5, 0.8} {
			x, y := rule.Left+share*rule.Width(), rule.Top+share*rule.Height()
			across := page.Rect{Left: x, Top: y - 1.5, Right: x, Bottom: y + 1.5}
			if rule.Width() == 0 {
				across = page.Rect{Left: x - 1.5, Top: y, Right: x + 1.5, Bottom: y}
			}
			if darkest, lightest := bare.extremes(c.pixelsOf(across)); lightest-darkest >= faintest {
				seen++
			}
		}
		return seen < 2
	})
}
