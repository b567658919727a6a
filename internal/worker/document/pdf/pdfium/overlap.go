package pdfium

import (
	"image"
	"math/bits"
	"slices"
)

const (
	// maxLayers bounds how often a page is drawn. Text under or over more strings than this is illegible.
	maxLayers = 6
	// maxPile is the most glyphs that can be read at one spot: a letter with its marks.
	maxPile = 4
)

// hideOverlapped tests glyphs that share their place with others, since there the change may be the others' alone.
// Each must change the bare page, and the page with all the other text.
func (c *canvas) hideOverlapped(bare handle) {
	var glyphs []*glyph
	for i := range c.glyphs { // Those that are hidden already, such as tiny ones, change pixels too.
		if g := &c.glyphs[i]; !g.object.paint.none && c.pixelsOf(g.ink).Overlaps(c.area) {
			glyphs = append(glyphs, g)
		}
	}
	overlapped := c.findOverlapped(glyphs)
	if !slices.ContainsFunc(overlapped, func(g *glyph) bool { return !g.hidden }) {
		return
	}
	c.assignLayers(overlapped)
	layers := make([][]*glyph, maxLayers+2)
	for _, g := range overlapped {
		layers[g.object.layer] = append(layers[g.object.layer], g)
	}
	for _, g := range layers[maxLayers+1] {
		g.hidden = true
	}
	all := c.draw(func(t *textObject) bool { return t.layer != 0 })
	kept := len(c.bitmaps)
	for layer := 1; layer <= maxLayers && len(layers[layer]) > 0; layer++ {
		c.hideUnchanged(layers[layer], c.draw(func(t *textObject) bool { return t.layer == layer }), bare)
		c.hideUnchanged(layers[layer], all, c.draw(func(t *textObject) bool { return t.layer != 0 && t.layer != layer }))
		c.release(kept)
	}
}

// findOverlapped returns the glyphs that share pixels with a glyph of another string. It hides those in a pile.
func (c *canvas) findOverlapped(glyphs []*glyph) (overlapped []*glyph) {
	const side, maxPerSquare = 16, 128
	columns := c.area.Dx()/side + 1
	// squares lists the glyphs that reach into each square of the page.
	squares := make([][]int, columns*(c.area.Dy()/side+1))
	boxes := make([]image.Rectangle, len(glyphs))
	involved, piles := make([]bool, len(glyphs)), make([]int, len(glyphs))
	for i, g := range glyphs {
		box := c.pixelsOf(g.ink).Intersect(c.area)
		boxes[i] = box
		for y := box.Min.Y / side; y <= box.Max.Y/side; y++ {
			for x := box.Min.X / side; x <= box.Max.X/side; x++ {
				square := &squares[y*columns+x]
				if len(*square) == maxPerSquare { // So many cannot be read, and would make the search slow.
					g.hidden = true
					continue
				}
				for _, j := range *square {
					other, common := glyphs[j], box.Intersect(boxes[j])
					if g.hidden && other.hidden || common.Empty() || common.Min.X/side != x || common.Min.Y/side != y {
						continue // A pair counts in one square only.
					}
					if !g.hidden && !other.hidden && g.ink.Holds(other.ink) && other.ink.Holds(g.ink) {
						piles[i]++
						piles[j]++
					}
					if g.object != other.object && !areNeighbours(g, other, common) {
						involved[i], involved[j] = true, true
					}
				}
				*square = append(*square, i)
			}
		}
	}
	for i, g := range glyphs {
		g.hidden = g.hidden || piles[i] >= maxPile
		if involved[i] || g.retried {
			overlapped = append(overlapped, g)
		}
	}
	return overlapped
}

// areNeighbours reports whether two glyphs stand side by side, with only a column of pixels in common.
func areNeighbours(a, b *glyph, common image.Rectangle) bool {
	return common.Dx() == 1 && a.ink.Intersect(b.ink).Width() <= 0
}

// assignLayers gives each string the first layer, from 1, in which its glyphs meet no others.
func (c *canvas) assignLayers(glyphs []*glyph) {
	byObject := map[*textObject][]*glyph{}
	for _, g := range glyphs {
		byObject[g.object] = append(byObject[g.object], g)
	}
	// taken has a bit for each layer that has a glyph at a pixel.
	taken := make([]uint8, c.area.Dx()*c.area.Dy())
	visit := func(glyphs []*glyph, add uint8) (found uint8) {
		for _, g := range glyphs {
			box := c.pixelsOf(g.ink).Intersect(c.area)
			for y := box.Min.Y; y < box.Max.Y; y++ {
				row := taken[y*c.area.Dx():][box.Min.X:box.Max.X]
				for x := range row {
					found |= row[x]
					row[x] |= add
				}
			}
		}
		return found
	}
	for _, t := range c.texts {
		if own := byObject[t]; own != nil {
			t.layer = min(bits.TrailingZeros8(^visit(own, 0)), maxLayers) + 1
			visit(own, 1<<(t.layer-1))
		}
	}
}
