package snapshot

import "strings"

// layer is a set of boxes that move together: the page, a scrolling box's content, or a fixed or sticky box.
type layer struct {
	parent *layer
	// port is the part of the parent in which a reader can come to see the layer's boxes.
	port rect
	// fixed is the element of a layer that is fixed to the screen.
	fixed *node
	backgrounds
}

// region is where a box can be seen.
type region struct {
	layer *layer
	clip  rect
}

// placement is what a node's ancestors and its own style make of it.
type placement struct {
	region
	// opacity is the product of its own and all above it.
	opacity float64
	// ragged says that the box is not painted as the rectangle around it.
	ragged bool
	// belowContent says that the box or an ancestor has a negative z-index, and context is the paint order of the
	// stacking context in which it does.
	belowContent bool
	context      int
	// These are the regions of its children, by their position. An absolute or fixed box escapes the overflow of
	// what lies between it and its containing block.
	inFlow, absolute, fixed region
}

// document is the layout of a page or a frame.
type document struct {
	nodes []node
	page  *layer
	// screen is the part of the page that is in view, and scrolls says that there is more.
	screen  rect
	scrolls bool
	fixed   []*layer
	canvas  backdrop
	// work counts the boxes that were compared with a text.
	work *int
}

// layOut places the nodes of a document, which is shown in a box of some size and on some backdrop.
func (s *Snapshot) layOut(raw *rawDocument, size rect, behind backdrop, work *int) *document {
	d := &document{nodes: s.nodes(raw), page: &layer{}, canvas: behind, work: work}
	d.screen = rectOf([]float64{raw.ScrollOffsetX, raw.ScrollOffsetY, size.width(), size.height()})
	d.scrolls = raw.ContentHeight > size.height()
	html := child(&d.nodes[0], "html")
	body := child(html, "body")
	// The screen takes its overflow from the root, or else from the body.
	forScreen := html
	if html.style(overflowX) == "visible" && html.style(overflowY) == "visible" {
		forScreen = body
	}
	// A page that cannot be scrolled down is most often behind a dialog, so only its width is held to the screen.
	reach := rect{0, 0, max(raw.ContentWidth, size.width()), max(raw.ContentHeight, size.height())}
	switch {
	case forScreen.style(overflowX) == "hidden", forScreen.style(overflowX) == "clip":
		reach.left, reach.right = d.screen.left, d.screen.right
	case body.style(direction) == "rtl":
		reach.left = size.width() - reach.right
	}
	page := region{d.page, reach}
	d.nodes[0].placement = placement{
		region: page, opacity: 1, inFlow: page, absolute: page, fixed: region{d.page, d.screen},
	}
	forCanvas := d.paintCanvas(html, body)
	for i := 1; i < len(d.nodes); i++ {
		n := &d.nodes[i]
		d.place(n, n != html && n != forScreen)
		if n != forCanvas {
			d.addBackground(n)
		}
	}
	return d
}

// child returns the first child with a name, or else an empty node.
func child(parent *node, name string) *node {
	for _, n := range parent.children {
		if n.name == name && n.kind == elementNode {
			return n
		}
	}
	return &node{}
}

func (n *node) isOutOfFlow() bool {
	return n.style(position) == "absolute" || n.style(position) == "fixed"
}

func (d *document) place(n *node, ownsOverflow bool) {
	n.placement = n.parent.placement
	n.region = n.parent.inFlow
	n.enclosingOrder = n.parent.enclosingOrder
	if n.parent.hasBox() {
		n.enclosingOrder = n.parent.paintOrder
	}
	if n.parent.style(contentVisibility) == "hidden" {
		n.opacity = 0
	}
	if n.kind != elementNode || !n.hasBox() {
		return
	}
	switch n.style(position) {
	case "absolute":
		n.region = n.parent.absolute
	case "fixed":
		n.region = n.parent.fixed
		if n.layer == d.page && n.clip == d.screen {
			n.layer = &layer{parent: d.page, fixed: n}
			d.fixed = append(d.fixed, n.layer)
		}
	case "sticky":
		n.layer = &layer{parent: n.layer, port: n.bounds}
	}
	n.applyEffects()
	n.applyZIndex()
	// A reader could scroll there, but has no cause to.
	isMoved := n.style(position) != "static" || n.style(transform) != "none"
	if isMoved && n.layer == d.page && n.bounds.left > 2*ScreenWidth {
		n.opacity = 0
	}
	if box, clipped := n.ownClip(); clipped {
		n.ragged = true
		n.clip = n.clip.intersect(box)
		if !box.isLegible() {
			n.opacity = 0
		}
	}
	n.inFlow = n.region
	if ownsOverflow && n.style(display) != "inline" {
		n.applyOverflow()
	}
	if n.style(position) != "static" || n.style(transform) != "none" {
		n.absolute = n.inFlow
	}
	if n.style(transform) != "none" {
		n.fixed = n.inFlow
	}
}

func (n *node) applyEffects() {
	n.opacity *= number(n.style(opacity))
	if amount, ok := arguments(n.style(filter), "opacity"); ok {
		n.opacity *= number(at(amount, 0))
	}
	if radius, ok := arguments(n.style(filter), "blur"); ok && number(at(radius, 0)) >= smallest {
		n.opacity = 0
	}
	if mask := n.style(maskImage); mask != "none" {
		n.ragged = true
		if colors, isGradient := gradientColors(mask); isGradient && !anyOpaque(colors) {
			n.opacity = 0
		}
	}
	matrix, _ := arguments(n.style(transform), "matrix")
	isTurned := number(at(matrix, 1)) != 0 || strings.HasPrefix(n.style(transform), "matrix3d")
	n.ragged = n.ragged || isTurned || n.style(blendMode) != "normal"
}

// applyOverflow narrows the region of an element's children to its box, or to what it can be scrolled to.
func (n *node) applyOverflow() {
	inside, port := n.clip, n.clip.intersect(n.bounds)
	if n.style(overflowX) != "visible" {
		inside.left, inside.right = port.left, port.right
	}
	if n.style(overflowY) != "visible" {
		inside.top, inside.bottom = port.top, port.bottom
	}
	n.inFlow.clip = inside
	moreX, moreY := n.scrollRange(overflowX, 2), n.scrollRange(overflowY, 3)
	if moreX+moreY == 0 || !port.isLegible() {
		return
	}
	// The scroll position runs from 0 up, or in a reversed box from 0 down.
	beforeX, beforeY := at(n.scroll, 0), at(n.scroll, 1)
	isFlex := strings.Contains(n.style(display), "flex")
	if (n.style(direction) == "rtl") != (isFlex && n.style(flexDirection) == "row-reverse") {
		beforeX += moreX
	}
	if isFlex && n.style(flexDirection) == "column-reverse" {
		beforeY += moreY
	}
	if moreX > 0 {
		inside.left, inside.right = n.bounds.left-beforeX, n.bounds.right+moreX-beforeX
	}
	if moreY > 0 {
		inside.top, inside.bottom = n.bounds.top-beforeY, n.bounds.bottom+moreY-beforeY
	}
	n.inFlow = region{&layer{parent: n.layer, port: port}, inside}
}

// scrollRange returns how far a reader can scroll an element along an axis, whose size has an index in a rectangle.
func (n *node) scrollRange(overflow property, size int) float64 {
	if n.style(overflow) != "auto" && n.style(overflow) != "scroll" {
		return 0
	}
	return max(at(n.scroll, size)-at(n.client, size), 0)
}
