package layout

import (
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"baleen/internal/worker/document/pdf/page"
)

// word is glyphs of one style with no space between them.
type word struct {
	page.Rect
	text, url  string
	base, size float64
	// order is the word's place in the file, or in its structure tags.
	order, tag int
	style      page.Style
	// space is what stands before the word in the file.
	space     page.Space
	direction direction
	// mirrored says that the word's sheet is.
	mirrored bool
}

func (w *word) setHeight() { w.Top, w.Bottom = w.base-0.75*w.size, w.base+0.2*w.size }

func roundSize(size float64) float64 { return math.Round(2*size) / 2 }

func wordsOf(glyphs []page.Glyph, f frame, bidirectional bool) (words []*word) {
	for i := range glyphs {
		g := &glyphs[i]
		g.Box = f.rect(g.Box)
		g.X, g.Y = f.point(g.X, g.Y)
	}
	glyphs = attachMarks(dropRepeats(glyphs))
	for len(glyphs) > 0 {
		g := glyphs[0]
		w := &word{
			Rect: g.Box, base: g.Y, size: max(g.Size, 0.1),
			url: g.URL, tag: g.Tag, style: g.Style, space: g.Space,
		}
		if bidirectional {
			w.direction, w.mirrored = directionOf(g.Text), f.mirrored
		}
		n := 1
		for ; n < len(glyphs) && w.continuesWith(&glyphs[n-1], &glyphs[n]); n++ {
			w.Rect = w.Union(glyphs[n].Box)
		}
		if bidirectional {
			w.orderGlyphs(glyphs[:n])
		}
		w.text = textOf(glyphs[:n])
		w.setHeight()
		words = append(words, w)
		glyphs = glyphs[n:]
	}
	return dropLeaders(dropOverprints(words))
}

func (w *word) continuesWith(previous, g *page.Glyph) bool {
	gap := -w.Intersect(g.Box).Width()
	switch {
	case math.Abs(g.Y-w.base) > 0.15*w.size, math.Abs(g.Size-w.size) > 0.1*w.size:
		return false
	case g.Style != w.style, g.Tag != w.tag, g.URL != w.url:
		return false
	case w.direction != unset:
		return w.direction != neutral && w.direction == directionOf(g.Text) && gap < wordGap*w.size
	case gap > 0.5*w.size, g.Box.MidX() < previous.Box.Left:
		return false
	default:
		return g.Space == page.NoSpace
	}
}

func textOf(glyphs []page.Glyph) string {
	var text strings.Builder
	for _, g := range glyphs {
		if c := firstRune(g.Text); isPresentationForm(c) {
			text.WriteString(norm.NFKC.String(g.Text))
		} else {
			text.WriteString(g.Text)
		}
	}
	return norm.NFC.String(text.String())
}

// isPresentationForm matches ligatures, Arabic letter shapes, the radicals that fonts give for the characters
// that look the same, and punctuation for vertical writing.
func isPresentationForm(c rune) bool {
	return 0xFB00 <= c && c <= 0xFDFF || 0xFE70 <= c && c <= 0xFEFC || 0x2E80 <= c && c <= 0x2FDF ||
		0xFE10 <= c && c <= 0xFE19 || 0xFE30 <= c && c <= 0xFE48
}

func firstRune(text string) rune {
	c, _ := utf8.DecodeRuneInString(text)
	return c
}

func lastRune(text string) rune {
	c, _ := utf8.DecodeLastRuneInString(text)
	return c
}
