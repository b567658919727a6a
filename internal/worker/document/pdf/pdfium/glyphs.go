package pdfium

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"baleen/internal/worker/document/pdf/page"
)

// glyph is a page.Glyph while its visibility is open.
type glyph struct {
	page.Glyph
	object *textObject
	// ink bounds the glyph's outline.
	ink page.Rect
	// unmapped says that the font gives the glyph no meaning. Text then has its code.
	unmapped bool
	hidden   bool
	// retried says that it is drawn alone, like a glyph that overlaps another.
	retried bool
}

// maxCluster is the most characters that one glyph, or one syllable of a few glyphs, can show.
const maxCluster = 8

func isCluster(text string) bool { return utf8.RuneCountInString(text) <= maxCluster }

func (r *reader) readGlyphs() {
	text := r.call("FPDFText_LoadPage", r.page)
	count := r.count("FPDFText_CountChars", text)
	r.glyphs = make([]glyph, 0, count)
	fonts := map[handle]*font{}
	space := page.NoSpace
	for i := handle(0); i < count; i++ {
		c := rune(r.call("FPDFText_GetUnicode", text, i))
		unmapped := c == 0 || r.ok("FPDFText_HasUnicodeMapError", text, i)
		if unicode.IsSpace(c) && (c == ' ' || !unmapped) {
			space = max(space, page.Gap)
			if !r.ok("FPDFText_IsGenerated", text, i) {
				space = page.Blank
			}
			continue
		}
		object := r.byHandle[r.call("FPDFText_GetTextObject", text, i)]
		if object == nil {
			continue
		}
		if object.font == nil {
			r.measure(object, text, i, fonts)
		}
		g := r.place(object, text, i)
		if utf16.IsSurrogate(c) && i+1 < count {
			i++
			c = utf16.DecodeRune(c, rune(r.call("FPDFText_GetUnicode", text, i)))
		} else if c == 2 && !unmapped { // PDFium's sign for a hyphen that ends a line.
			c = '-'
		}
		g.Text, g.Space, g.unmapped = string(c), space, unmapped
		space = page.NoSpace
		r.addGlyph(g)
	}
	r.call("FPDFText_ClosePage", text)
	r.orderLigatures()
	r.fillClusters()
	r.describeFonts()
}

// measure sets what the glyphs of an object share. PDFium's font size ignores the transformations.
func (r *reader) measure(object *textObject, text, index handle, fonts map[handle]*font) {
	id := r.call("FPDFTextObj_GetFont", object.handle)
	if fonts[id] == nil {
		fonts[id] = r.readFont(id)
	}
	object.font = fonts[id]
	r.call("FPDFTextObj_GetFontSize", object.handle, r.out)
	size := r.floatAt(0)
	r.call("FPDFText_GetMatrix", text, index, r.out)
	m := r.matrixResult()
	along := math.Hypot(m.a, m.b)
	object.width = math.Abs(size) * along
	object.size = math.Abs(size*(m.a*m.d-m.b*m.c)) / max(along, 1e-9)
	object.turns = int(math.Round(math.Atan2(-m.b*size, m.a*size)/(math.Pi/2))) & 3
}

func (r *reader) place(object *textObject, text, index handle) glyph {
	g := glyph{object: object}
	r.call("FPDFText_GetCharOrigin", text, index, r.slot(0), r.slot(2))
	g.X, g.Y = r.toPage.point(r.doubleAt(0), r.doubleAt(2))
	r.call("FPDFText_GetCharBox", text, index, r.slot(0), r.slot(2), r.slot(4), r.slot(6))
	g.ink = r.toPage.rect(r.doubleAt(0), r.doubleAt(4), r.doubleAt(2), r.doubleAt(6))
	r.call("FPDFText_GetLooseCharBox", text, index, r.out)
	g.Box = r.rectResult(r.toPage)
	g.Size, g.Turns = object.size, object.turns
	return g
}

// addGlyph joins the characters of a ligature, which PDFium reports one by one at the same place.
func (r *reader) addGlyph(g glyph) {
	if n := len(r.glyphs); n > 0 {
		last := &r.glyphs[n-1]
		if last.object == g.object && last.X == g.X && last.Y == g.Y && last.ink == g.ink {
			if isCluster(last.Text) {
				if g.Space != page.NoSpace {
					last.Text += " "
				}
				last.Text += g.Text
				return
			}
			last.hidden, g.hidden = true, true // No one glyph shows so much.
		}
	}
	r.glyphs = append(r.glyphs, g)
}

// orderLigatures undoes PDFium's reversal of right-to-left text inside a glyph. What PDFium has expanded itself,
// from one of Unicode's ligatures, is in order already.
func (r *reader) orderLigatures() {
	for i := range r.glyphs {
		g := &r.glyphs[i]
		if len(g.Text) <= 3 || !strings.ContainsFunc(g.Text, page.IsRightToLeft) {
			continue
		}
		letters := []rune(g.Text)
		slices.Reverse(letters)
		if known := rightToLeftLigatures(); !known[g.Text] || known[string(letters)] {
			g.Text = string(letters)
		}
	}
}

var rightToLeftLigatures = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for c := rune(0xFB1D); c <= 0xFEFC; c++ {
		known[norm.NFKC.String(string(c))] = true
	}
	return known
})

// fillClusters takes replacement text for a ligature or a syllable whose glyphs have no meaning of their own.
// That trusts a file no further than its fonts' own tables do.
func (r *reader) fillClusters() {
	kept := r.glyphs[:0]
	for rest := r.glyphs; len(rest) > 0; {
		s, n := rest[0].object.marks.span, 1
		for s != nil && n < len(rest) && rest[n].object.marks.span == s {
			n++
		}
		cluster := rest[:n]
		rest = rest[n:]
		if s == nil || n > maxCluster || !isCluster(s.actualText) || !slices.ContainsFunc(cluster, lacksMeaning) {
			if s != nil && isCluster(s.actualText) {
				r.addMetadata(s.actualText)
			}
			kept = append(kept, cluster...)
			continue
		}
		joined := cluster[0]
		for _, g := range cluster {
			joined.Box, joined.ink = joined.Box.Union(g.Box), joined.ink.Union(g.ink)
		}
		joined.Text, joined.unmapped = s.actualText, false
		kept = append(kept, joined)
	}
	r.glyphs = kept
}

func lacksMeaning(g glyph) bool {
	c, _ := utf8.DecodeRuneInString(g.Text)
	return g.unmapped || c == utf8.RuneError || unicode.Is(unicode.Co, c)
}
