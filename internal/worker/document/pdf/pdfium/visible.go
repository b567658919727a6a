package pdfium

import (
	"slices"
	"strings"
	"unicode"

	"baleen/internal/worker/document/pdf/page"
)

const (
	// minSize is the smallest legible font size, in pixels, and minWidth that of a condensed font.
	minSize, minWidth = 2.5, 1.5
	// minLetter is the smallest legible letter, in pixels, whatever size its font claims.
	minLetter = 1.0
	// minContrast is the least change of lightness, out of 255, that a reader notices.
	minContrast = 20
	// minTrace is enough for a thin glyph, such as a full stop, in a string whose other glyphs are seen.
	minTrace = 2
)

// findHidden marks the glyphs that a reader does not see. The test is whether the page looks different without
// them, which holds however they were hidden: by colour, a cover, a clip, a mask or a layer that is switched off.
func (r *reader) findHidden() {
	c := newCanvas(r)
	r.adoptCopies()
	r.standInForMissingFonts()
	readsOCR := r.ocrLayer && r.isScan()
	var painted, unpainted []*glyph
	for i := range r.glyphs {
		g := &r.glyphs[i]
		switch {
		case g.hidden || g.object.collapsed || c.isTiny(g) || !c.isOnPage(g):
			g.hidden = true
		case readsOCR && (g.object.paint.none || r.isUnderPicture(g)):
			unpainted = append(unpainted, g)
		case g.object.paint.none:
			g.hidden = true
		default:
			painted = append(painted, g)
		}
	}
	r.hasOCRLayer = len(unpainted) > 0
	if len(painted)+len(unpainted) == 0 {
		return
	}
	c.skipImagesWithoutText()
	bare := c.draw(func(*textObject) bool { return false })
	whole := c.draw(func(*textObject) bool { return true })
	c.hideUnchanged(painted, whole, bare)
	c.hideCamouflaged(painted, c.view(bare))
	c.hideOverlapped(bare)
	c.hideIllegible(painted, c.view(whole), c.view(bare))
	c.hideUnlikeFields(painted, whole, bare)
	c.hideUnderStandIns()
	c.hideOverBlank(unpainted, c.view(bare))
	c.dropUnseenRules(c.view(bare))
	c.addTicks(c.view(bare))
	c.release(0)
}

// isUnderPicture reports whether an image of much of the page is drawn over a glyph. Some OCR programs put their
// text there.
func (r *reader) isUnderPicture(g *glyph) bool {
	return slices.ContainsFunc(r.images, func(picture imageObject) bool {
		return picture.order > g.object.order && picture.box.Holds(g.ink) &&
			3*picture.box.Area() > r.result.Width*r.result.Height
	})
}

// adoptCopies gives a string the paint of the copy that is drawn over it, as over its shadow.
func (r *reader) adoptCopies() {
	const reach = 5 // As far as PDFium looks for the original.
	for i, copied := range r.texts {
		if copied.font != nil || copied.paint.none {
			continue
		}
		box := r.bounds(copied.handle, copied.toPage)
		for _, t := range r.texts[max(i-reach, 0):i] {
			other := r.bounds(t.handle, t.toPage)
			if t.font != nil && box.Intersect(other).Area() > box.Union(other).Area()/2 {
				t.paint, copied.isCopy = copied.paint, true
			}
		}
	}
}

func (c *canvas) isTiny(g *glyph) bool {
	if max(g.ink.Width(), g.ink.Height())*c.scale < minLetter && strings.ContainsFunc(g.Text, isLetter) {
		return true
	}
	size := g.Size * c.scale
	return size < minSize || size*g.object.width < minWidth*g.object.size
}

func isLetter(c rune) bool { return unicode.In(c, unicode.Lu, unicode.Ll, unicode.Lo) }

func (c *canvas) isOnPage(g *glyph) bool {
	return page.Rect{Right: c.result.Width, Bottom: c.result.Height}.Holds(g.ink)
}

// skipImagesWithoutText spares the decoding of images that can neither cover text nor lie behind it.
func (c *canvas) skipImagesWithoutText() {
	const worthChecking = 100
	for _, picture := range c.images[:min(len(c.images), worthChecking)] {
		box := picture.box.Grow(2 / c.scale)
		if !slices.ContainsFunc(c.glyphs, func(g glyph) bool { return !g.hidden && g.ink.Touches(box) }) {
			c.setActive(picture.handle, false)
		}
	}
}

// hideUnchanged hides the glyphs at whose place two bitmaps look alike. A glyph that is only faint, or only in part
// to be seen, goes with the others of its string.
func (c *canvas) hideUnchanged(glyphs []*glyph, with, without handle) {
	a, b := c.view(with), c.view(without)
	var doubtful []*glyph
	// balance is the glyphs of a string that are plain to see, less those that leave only a trace.
	balance := map[*textObject]int{}
	for _, g := range glyphs {
		box := c.pixelsOf(g.ink)
		drawn := box
		if box.Dy() <= 2 { // A baseline is rounded to a whole pixel, which can move a dash out of its box.
			drawn.Min.Y--
			drawn.Max.Y++
		}
		contrast, changed, rows := a.difference(b, drawn)
		if g.object.standIn {
			changed, rows = box, box.Dy()
		}
		switch {
		case contrast < minTrace:
			g.hidden = true
		case 2*changed.Dy() < box.Dy()-3, 2*changed.Dx() < box.Dx()-3: // A sliver cannot be read.
			g.hidden = true
			balance[g.object]--
		case contrast < minContrast, isCased(g) && changed.Dy()-rows >= max(2, changed.Dy()/3): // Faint, or cut in two.
			doubtful = append(doubtful, g)
			balance[g.object]--
		case changed.Dy() < box.Dy()-2:
			doubtful = append(doubtful, g)
		default:
			balance[g.object]++
		}
	}
	for _, g := range doubtful {
		g.hidden = g.hidden || balance[g.object] < 0
	}
}

// hideCamouflaged hides glyphs with the colour of what is behind them. A neighbour's edge can change their pixels.
// PDFium gives white for a gradient too, so a glyph that is larger than such an edge is drawn alone instead.
func (c *canvas) hideCamouflaged(glyphs []*glyph, bare picture) {
	const white, minRetried = 255, 8
	for _, g := range glyphs {
		p := g.object.paint
		if !p.flat || g.hidden {
			continue
		}
		darkest, lightest := bare.extremes(c.pixelsOf(g.ink))
		if float64(max(p.lightness-darkest, lightest-p.lightness))*p.opacity < minContrast {
			g.retried = p.lightness == white && g.Size*c.scale >= minRetried
			g.hidden = !g.retried
		}
	}
}

// hideOverBlank keeps those words of an OCR layer that have ink under them.
func (c *canvas) hideOverBlank(glyphs []*glyph, bare picture) {
	for len(glyphs) > 0 {
		n, box := 1, glyphs[0].Box
		for ; n < len(glyphs) && glyphs[n].Space == page.NoSpace; n++ {
			box = box.Union(glyphs[n].Box)
		}
		darkest, lightest := bare.extremes(c.pixelsOf(box))
		for _, g := range glyphs[:n] {
			g.hidden = lightest-darkest < 2*minContrast
		}
		glyphs = glyphs[n:]
	}
}
