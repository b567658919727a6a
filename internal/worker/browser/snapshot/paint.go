package snapshot

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// Backgrounds are found by the bands of the page that they touch, unless they touch many.
	bandHeight = 256
	maxBands   = 16
	// opaque is the opacity from which a box hides what it covers.
	opaque = 1 - leastDifference
	// maxTextOverWatermark is the text, in bytes, that a picture over a whole page may leave above or beside it.
	maxTextOverWatermark = 200
)

// background is a box that paints something.
type background struct {
	*node
	shown rect
	// colors are painted in turn. A picture, or a gradient of several colours, lies over them.
	colors  []color
	picture bool
	// solid says that nothing shows through. A picture is not fetched, so it is taken to be so.
	solid bool
}

// backgrounds are those of one layer.
type backgrounds struct {
	byBand map[int][]*background
	tall   []*background
}

// background returns what an element paints, or nil.
func (n *node) background() *background {
	isPicture := slices.Contains([]string{"img", "video", "canvas", "svg"}, n.name)
	hasColor, hasImage := n.style(backgroundColor) != transparent, n.style(backgroundImage) != "none"
	if n.kind != elementNode || n.style(visibility) != "visible" || n.opacity == 0 ||
		!isPicture && !hasColor && !hasImage && !n.isFilledPicture() || n.style(backgroundClip) == "text" {
		return nil
	}
	b := &background{node: n, shown: n.clip.intersect(n.bounds), picture: isPicture}
	var known bool
	b.colors, known = colorsIn(n.style(backgroundColor))
	b.picture = b.picture || !known
	b.solid = known && b.colors[0].A >= opaque
	if hasImage {
		stops, isGradient := gradientColors(n.style(backgroundImage))
		if isGradient && !slices.ContainsFunc(stops, func(c color) bool { return !alike(c, stops[0]) }) {
			b.colors = append(b.colors, stops[0])
		} else {
			b.picture = true
		}
		b.solid = b.solid || !slices.ContainsFunc(stops, func(c color) bool { return c.A < opaque })
	}
	// The box of an inline element is the one around all its lines.
	b.solid = b.solid && n.style(display) != "inline" || n.isFilledPicture()
	b.solid = b.solid && n.opacity >= opaque && !n.ragged
	return b
}

// isFilledPicture says whether an element's content may fill its box. An SVG's own box is clear.
func (n *node) isFilledPicture() bool {
	switch n.name {
	case "img", "image", "video", "canvas", "embed", "object", "iframe":
		return true
	case "rect":
		colors, known := colorsIn(n.style(fill))
		return known && colors[0].A*number(n.style(fillOpacity)) >= opaque
	}
	return false
}

// isWatermark says whether b is a picture over a whole page. A reader would see nothing unless that were clear.
func (d *document) isWatermark(b *background) bool {
	if !b.picture || b.shown.width() < d.screen.width()/2 || b.shown.height() < d.screen.height()/2 {
		return false
	}
	above := 0
	*d.work += len(d.nodes)
	for i := range d.nodes {
		n := &d.nodes[i]
		if len(n.lines) > 0 && (n.paintOrder >= b.paintOrder || b.layer.fixed == nil && b.bounds.share(n.bounds) < 0.5) {
			above += len(n.value)
		}
	}
	return above <= maxTextOverWatermark
}

func (d *document) addBackground(n *node) {
	b := n.background()
	if b == nil || b.shown.area() == 0 {
		return
	}
	if b.solid && n.style(pointerEvents) == "none" && *d.work <= maxWork && d.isWatermark(b) {
		b.solid = false
	}
	if b.shown.height() > maxBands*bandHeight {
		n.layer.tall = append(n.layer.tall, b)
		return
	}
	if n.layer.byBand == nil {
		n.layer.byBand = map[int][]*background{}
	}
	first := int(b.shown.top / bandHeight)
	for i := range int(b.shown.height()/bandHeight) + 2 {
		n.layer.byBand[first+i] = append(n.layer.byBand[first+i], b)
	}
}

// over returns a backdrop with b painted on it.
func (b *background) over(behind backdrop) backdrop {
	for _, c := range b.colors {
		behind = behind.with(c, b.opacity)
	}
	behind.unknown = behind.unknown || b.picture
	return behind
}

// paintCanvas spreads the background of the root, or else of the body, over the whole page, and returns that.
func (d *document) paintCanvas(html, body *node) *node {
	if scheme := html.style(colorScheme); strings.Contains(scheme, "dark") && !strings.Contains(scheme, "light") {
		d.canvas = backdrop{color: darkCanvas}
	}
	for _, n := range []*node{html, body} {
		n.opacity = 1 // until it is placed
		if b := n.background(); b != nil {
			d.canvas = b.over(d.canvas)
			return n
		}
	}
	return nil
}

// stack returns the backgrounds that lie under or over a box of a node wherever the reader scrolls it, in the order
// in which they are painted.
func (d *document) stack(n *node, box rect) (stack []*background) {
	collect := func(l *layer, box rect) {
		near := l.byBand[int((box.top+box.bottom)/2/bandHeight)]
		*d.work += 1 + len(near) + len(l.tall)
		for _, list := range [][]*background{near, l.tall} {
			for _, b := range list {
				if b.shown.share(box) > 0.5 {
					stack = append(stack, b)
				}
			}
		}
	}
	var own *layer
	for l := n.layer; l != nil; l = l.parent {
		collect(l, box)
		switch {
		case l.fixed != nil:
			own = l
		case l.parent != nil:
			box = l.port
		}
	}
	scrolled := own == nil && d.scrolls
	if scrolled {
		box.top, box.bottom = d.screen.top, d.screen.bottom
	}
	for _, l := range d.fixed {
		// A box with a button, such as a notice about cookies, is one that the reader can dismiss.
		if l != own && (!l.fixed.hasButton || l.fixed.paintOrder < n.paintOrder) {
			collect(l, box)
		}
	}
	slices.SortFunc(stack, func(a, b *background) int {
		return cmp.Or(comparePainting(a.node, b.node), cmp.Compare(a.index, b.index))
	})
	return stack
}

// applyZIndex notes a box that is painted before the content of its stacking context. The snapshot's paint order
// has it after all of that.
func (n *node) applyZIndex() {
	if n.belowContent || number(n.style(zIndex)) >= 0 || n.paintOrder == n.enclosingOrder {
		return
	}
	for e := n.parent; e != nil; e = e.parent {
		if e.hasBox() && e.paintOrder < n.paintOrder {
			n.belowContent, n.context = true, e.paintOrder
			return
		}
	}
}

// comparePainting orders two nodes by when they are painted: in each stacking context its own box comes first,
// then those with a negative z-index, and then its content.
func comparePainting(a, b *node) int {
	step := func(n *node) []int {
		switch {
		case n.belowContent:
			return []int{n.context, 1, n.paintOrder}
		case n.kind == elementNode && n.paintOrder != n.enclosingOrder:
			return []int{n.paintOrder, 0}
		default:
			return []int{n.paintOrder, 2}
		}
	}
	return slices.Compare(step(a), step(b))
}

// isOver says whether b is painted after a node. Among boxes of one paint order, backgrounds come before text, but
// for pictures and those of items and inline blocks.
func (b *background) isOver(n *node) bool {
	if order := comparePainting(b.node, n); order != 0 {
		return order > 0
	}
	container := b.parent.style(display)
	return b.index > n.end && (b.isFilledPicture() || strings.HasPrefix(b.style(display), "inline-") ||
		strings.HasSuffix(container, "flex") || strings.HasSuffix(container, "grid"))
}

// sees says whether a box of a node is in view and not covered, and returns what lies behind it.
func (d *document) sees(n *node, box rect) (behind backdrop, seen bool) {
	shown := n.clip.intersect(box)
	if n.opacity < leastDifference || n.style(visibility) != "visible" || shown.height() < smallest ||
		shown.height() < box.height()/2 || shown.width() < box.width()/4 || *d.work > maxWork {
		return behind, false
	}
	behind = d.canvas
	for _, b := range d.stack(n, shown) {
		switch {
		case !b.isOver(n):
			behind = b.over(behind)
		case b.solid:
			return behind, false
		}
	}
	return behind, true
}

// reads says whether a reader can make out a line of a text.
func (d *document) reads(n *node, l line) bool {
	// Letters that are squeezed into each other take less than a pixel each.
	if number(n.style(fontSize)) < smallest || l.length > smallest && l.bounds.width() < float64(l.length) {
		return false
	}
	behind, seen := d.sees(n, l.bounds)
	if !seen {
		return false
	}
	inks, known := colorsIn(n.style(textColor) + n.style(textShadow))
	if !known || number(n.style(strokeWidth)) > 0 ||
		slices.ContainsFunc(inks, func(ink color) bool { return behind.shows(ink, n.opacity) }) {
		return true
	}
	// Transparent text may let an ancestor's background through, and a blend may invert it.
	for e := n.parent; e != nil; e = e.parent {
		*d.work++
		if e.style(blendMode) == "difference" {
			return true
		}
		if e.style(backgroundClip) == "text" && inks[0].A < opaque {
			stops, isGradient := gradientColors(e.style(backgroundImage) + e.style(backgroundColor))
			return !isGradient || slices.ContainsFunc(stops, func(c color) bool { return behind.shows(c, n.opacity) })
		}
	}
	return false
}
