package office

import (
	"cmp"
	"math"
	"slices"
)

// drawing is a set of DrawingML shapes on one canvas. All three formats have them.
type drawing struct {
	*file
	palette
	canvas
	shapes []shape
	// placeholders, if set, returns what a shape inherits from: other shapes, and then lists of text styles.
	placeholders func(*node) (shapes, textStyles inherited)
}

// shape is an element that has been painted, and may hold text.
type shape struct {
	*node
	// lineage is the shape and those that it inherits from.
	lineage, textStyles inherited
	at                  frame
	// depth is the number of layers that its text lies on.
	depth int
}

// place paints the members of a group, in their order. outer maps their space to the canvas.
func (d *drawing) place(members []*node, outer frame, groupFill fill) {
	for _, n := range members {
		if n.child("cNvPr").flag("hidden", false) || n.first().child("cNvPr").flag("hidden", false) {
			continue
		}
		switch n.local() {
		case "grpSp", "wgp", "wpc":
			properties := n.child("grpSpPr")
			inner := d.fillIn(properties)
			if inner == nil {
				inner = groupFill
			}
			d.place(n.children, groupFrame(properties.child("a:xfrm")).within(outer), inner)
		case "sp", "wsp", "pic", "graphicFrame":
			d.placeShape(n, outer, groupFill)
		}
	}
}

// placeIn paints shapes so that each fills the box of its anchor, which outranks the shape's own.
func (d *drawing) placeIn(members []*node, at frame) {
	for _, n := range members {
		xfrm := cmp.Or(n.child("xfrm"), n.child("spPr", "a:xfrm"), n.child("grpSpPr", "a:xfrm"))
		own := boxOf(xfrm.child("a:off"), xfrm.child("a:ext"))
		// A sheet anchors a shape that stands on its side by the turned box.
		sin, cos := math.Sincos(xfrm.number("rot", 0) / degrees * math.Pi / 180)
		if n.is("xdr:"+n.local()) && math.Abs(sin) > math.Abs(cos) {
			middle, width, height := own.apply(point{0.5, 0.5}), own.down.y, own.across.x
			own = box(middle.x-width/2, middle.y-height/2, width, height)
		}
		d.place([]*node{n}, own.inverse().within(at), nil)
	}
}

// chartFill returns the background of the chart in a frame, or nil. One that sets none is white, except on a slide.
func (d *drawing) chartFill(holder *node) fill {
	chart := holder.child("a:graphic", "a:graphicData", "c:chart").follow("r:id")
	f := d.fillIn(chart.child("c:spPr"))
	if f == nil && chart != nil && !holder.is("p:graphicFrame") {
		return solid(white)
	}
	return f
}

func (d *drawing) placeShape(n *node, outer frame, groupFill fill) {
	s := shape{node: n, lineage: inherited{n}}
	if d.placeholders != nil {
		var parents inherited
		parents, s.textStyles = d.placeholders(n)
		s.lineage = append(s.lineage, parents...)
	}
	properties := s.lineage.below("spPr")
	s.at = frameOf(slices.Concat(inherited{n}, properties).child("xfrm")).within(outer)
	var f fill
	isUnused := s.placeholder() != nil && n.is("p:sp") && n.find("a:t") == nil // a slide show leaves it out
	if n.local() == "graphicFrame" {
		f = d.chartFill(n)
	} else if !isUnused {
		f = d.shapeFill(s.lineage, groupFill)
	}
	d.paint(s.at, f, properties)
	d.placeFrame(s)
}

// placeFrame notes a shape that has been painted, and paints the diagram that it holds.
func (d *drawing) placeFrame(s shape) {
	s.depth = len(d.layers)
	if diagram := diagramOf(s.node); diagram != nil {
		width, height := s.at.size()
		inner := box(0, 0, width, height).inverse().within(s.at)
		d.place(slices.Collect(diagram.each("dsp:sp")), inner, nil)
	}
	d.shapes = append(d.shapes, s)
}

func (n *node) placeholder() *node { return n.first().child("p:nvPr", "p:ph") }

// diagramOf returns the shapes that Office saved for a SmartArt frame.
func diagramOf(holder *node) *node {
	reference := holder.child("a:graphic", "a:graphicData", "dgm:relIds")
	saved := reference.follow("r:dm").find("dsp:dataModelExt")
	if len(saved) == 0 {
		return nil
	}
	shapes := holder.part.archive.load(holder.part.targets[saved[0].attr("relId")]).child("dsp:spTree")
	if shapes.find("a:graphic") != nil { // it could hold itself
		return nil
	}
	return shapes
}

// write adds the text, table or chart of a shape to a flow.
func (d *drawing) write(s shape, out *flow) {
	content := s.child("a:graphic", "a:graphicData")
	switch {
	case d.err != nil:
	case content.child("a:tbl") != nil:
		d.writeTable(s, content.child("a:tbl"), out)
	case content.child("c:chart") != nil:
		d.writeChart(s, content.child("c:chart").follow("r:id"), out)
	default:
		d.textOf(s).write(out)
	}
}
