package office

import (
	"cmp"
	"slices"
)

// wordPage holds the floating shapes of a page.
type wordPage struct {
	drawing
	floats []*floating
	// behind and inFront are the layers that text does not wrap around.
	behind, inFront []layer
}

type floating struct {
	*node
	page            *wordPage
	at              frame
	isBehind, wraps bool
	order           float64
	shapes          []shape
}

// addFloats notes the shapes in a w:drawing or a w:pict. paragraph is the first line of the one that holds it.
func (l *layout) addFloats(holder *node, paragraph frame) {
	base := func(name string) frame {
		switch name {
		case "page", "leftMargin", "topMargin":
			return l.paper
		case "margin":
			return l.text
		}
		return paragraph
	}
	for _, n := range holder.children {
		f := &floating{node: n, page: l.page}
		switch style := legacyStyle(n); {
		case n.is("wp:anchor") && !n.child("wp:docPr").flag("hidden", false) && !n.flag("hidden", false):
			f.at = boxOf(nil, n.child("wp:extent"))
			f.order = n.number("relativeHeight", 0)
			f.isBehind = n.flag("behindDoc", false)
			f.wraps = n.child("wp:wrapNone") == nil
			across, down := n.child("wp:positionH"), n.child("wp:positionV")
			h, v := base(across.attr("relativeFrom")), base(down.attr("relativeFrom"))
			f.at.origin = point{
				h.origin.x + offsetOf(across, h.across.x-f.at.across.x), v.origin.y + offsetOf(down, v.down.y-f.at.down.y),
			}
		case (n.is("v:rect") || n.is("v:roundrect") || n.child("v:textbox") != nil) &&
			style["position"] == "absolute" && style["visibility"] != "hidden" && style["display"] != "none":
			length := func(name string) float64 { return points(style[name], 1/pointsPerUnit["px"], 0) }
			f.at = box(base(style["mso-position-horizontal-relative"]).origin.x+length("margin-left"),
				base(style["mso-position-vertical-relative"]).origin.y+length("margin-top"), length("width"), length("height"))
			f.order = points(style["z-index"], 1, 0)
			f.isBehind, f.wraps = f.order < 0, n.child(":wrap").attr("type") != ""
		default:
			continue
		}
		l.floats[n] = f
		l.page.floats = append(l.page.floats, f)
		if n.child("wp:wrapTopAndBottom") != nil {
			l.y += f.at.down.y
		}
	}
}

// offsetOf reads a position. room is what the shape leaves of the box that it is aligned in.
func offsetOf(position *node, room float64) float64 {
	share := alignments[position.child("wp:align").content()]
	return points(position.child("wp:posOffset").content(), emus, share*room)
}

// paintFloats paints the page's shapes from the bottom up, once.
func (p *wordPage) paintFloats(ground paint) {
	p.ground = ground
	slices.SortStableFunc(p.floats, func(a, b *floating) int {
		side := map[bool]int{false: 1}
		return cmp.Or(side[a.isBehind]-side[b.isBehind], cmp.Compare(a.order, b.order))
	})
	for _, f := range p.floats {
		layers, shapes := len(p.layers), len(p.shapes)
		if f.is("wp:anchor") {
			p.placeGraphic(f.node, f.at)
		} else {
			p.paint(f.at, solid(legacyFill(f.node)), nil)
		}
		f.shapes = p.shapes[shapes:]
		if !f.wraps && f.isBehind {
			p.behind = append(p.behind, p.layers[layers:]...)
		} else if !f.wraps {
			p.inFront = append(p.inFront, p.layers[layers:]...)
		}
	}
	p.floats = nil
}

// showsRun reports whether a reader can make out a run among the floating shapes.
func (l *layout) showsRun(run *node, properties inherited, around surroundings) bool {
	const opaque = 0.9
	placed, shown := l.runs[run], l.shows(properties, around)
	if placed.page == nil || placed.page.layers == nil {
		return shown
	}
	seen := 0
	for _, at := range placed.points {
		here := around
		// Shading lies over the shapes behind the text, and only shading turns the automatic colour white.
		if under := flatten(placed.page.behind, at); under.alpha > 0 && around.background == placed.page.ground {
			here.background = under.over(around.background)
			if properties.child("w:shd") == nil {
				here.automatic = black
			}
		}
		if flatten(placed.page.inFront, at).alpha < opaque && l.shows(properties, here) {
			seen++
		}
	}
	if !shown { // The place is an estimate, so text that needs a shape behind it must lie well within it.
		return 5*seen >= 4*len(placed.points)
	}
	return 5*seen >= len(placed.points)
}
