package pdfium

import (
	"image"
	"iter"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"baleen/internal/worker/document/pdf/page"
)

// hideIllegible hides the words that change the page, but not into letters. One glyph can look so by chance, so
// most of a word must.
func (c *canvas) hideIllegible(glyphs []*glyph, whole, bare picture) {
	const longest = 12 // Some scripts have no spaces.
	for len(glyphs) > 0 {
		n := 1
		for n < min(len(glyphs), longest) && glyphs[n].Space == page.NoSpace {
			n++
		}
		word := slices.DeleteFunc(slices.Clone(glyphs[:n]), func(g *glyph) bool { return g.hidden })
		glyphs = glyphs[n:]
		illegible := 0
		for i, g := range word {
			box := c.pixelsOf(g.ink).Intersect(c.area)
			if blendsIn(g, box, whole, bare) || isBlot(g, box, whole, bare) || i > 0 && isCrushed(word[i-1], g) {
				illegible++
			}
		}
		if 2*illegible > len(word) {
			for _, g := range word {
				g.hidden = true
			}
		}
	}
}

// blendsIn reports whether much of a glyph's background looks like the glyph, as a printed page does under white text.
func blendsIn(g *glyph, box image.Rectangle, whole, bare picture) bool {
	if darkest, lightest := bare.extremes(box); lightest-darkest < minContrast {
		return false
	}
	own := g.object.paint.lightness
	if !g.object.paint.flat || g.retried {
		own = apparentLightness(box, whole, bare)
	}
	const small = 5 // Fewer pixels than this say little of the background.
	if box.Dy() < small {
		box = box.Inset(-2).Intersect(bare.area)
	}
	alike := 0
	for at := range pixelsIn(box) {
		if by := bare.at(at.X, at.Y) - own; max(by, -by) < minContrast {
			alike++
		}
	}
	return 3*alike > box.Dx()*box.Dy()
}

// apparentLightness returns the extreme that a glyph moves its pixels towards.
func apparentLightness(box image.Rectangle, whole, bare picture) int {
	shift := 0
	for at := range pixelsIn(box) {
		shift += whole.at(at.X, at.Y) - bare.at(at.X, at.Y)
	}
	darkest, lightest := whole.extremes(box)
	if shift > 0 {
		return lightest
	}
	return darkest
}

// isBlot reports whether a letter that is no mere stroke fills its box, as one with a very thick outline does.
func isBlot(g *glyph, box image.Rectangle, whole, bare picture) bool {
	const minInner, evenness = 3, 0.9
	inner, width, height := box.Inset(1), g.ink.Width(), g.ink.Height()
	if min(inner.Dx(), inner.Dy()) < minInner || 2*min(width, height) < max(width, height) {
		return false
	}
	least, most := 255, 0
	for at := range pixelsIn(inner) {
		change := distance(whole.at(at.X, at.Y), bare.at(at.X, at.Y))
		least, most = min(least, change), max(most, change)
		if float64(least) < evenness*float64(most) {
			return false
		}
	}
	return isLetter(firstRune(g))
}

// isCrushed reports whether a letter is drawn over most of the one before.
func isCrushed(before, g *glyph) bool {
	const narrowest = 0.2 // The advance of an i, as a share of the font's size.
	advance := math.Hypot(g.X-before.X, g.Y-before.Y)
	return advance < narrowest*g.Size && 2*advance < min(before.ink.Width(), before.ink.Height()) &&
		isCased(before) && isCased(g)
}

// isCased reports whether a glyph is a letter of a script such as Latin, where letters are whole and stand apart.
func isCased(g *glyph) bool { return unicode.IsLower(firstRune(g)) || unicode.IsUpper(firstRune(g)) }

func firstRune(g *glyph) rune {
	c, _ := utf8.DecodeRuneInString(g.Text)
	return c
}

func pixelsIn(box image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}
