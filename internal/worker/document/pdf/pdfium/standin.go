package pdfium

import (
	"strings"
	"unicode"

	"github.com/tetratelabs/wazero/api"

	"baleen/internal/worker/document/pdf/page"
)

// standInForMissingFonts makes text drawable that relies on the reader's own fonts. PDFium has only Latin ones
// here, so it would draw nothing for Japanese or Russian. Such a string becomes as many Latin letters, in the
// same place and with the same paint, clip and layer.
func (r *reader) standInForMissingFonts() {
	missing := map[*textObject][]*glyph{}
	for i := range r.glyphs {
		switch g := &r.glyphs[i]; {
		case g.object.font.embedded || g.unmapped:
		case isBlank(g) && firstRune(g) <= unicode.MaxASCII: // No font lacks it, so the file chose a blank one.
			g.hidden = true
		case isBlank(g):
			missing[g.object] = nil
		}
	}
	for i := range r.glyphs {
		g := &r.glyphs[i]
		if glyphs, ok := missing[g.object]; ok {
			missing[g.object] = append(glyphs, g)
		}
	}
	for object, glyphs := range missing {
		box := glyphs[0].Box
		for _, g := range glyphs {
			g.ink, box = g.Box, box.Union(g.Box)
		}
		object.standIn = true
		letters := r.storeUTF16(strings.Repeat("M", 2*len(glyphs)))
		r.call("FPDFText_SetText", object.handle, letters)
		r.call("free", letters)
		r.fit(object, box)
	}
}

func isBlank(g *glyph) bool { return min(g.ink.Width(), g.ink.Height()) < g.Size/100 }

// hideUnderStandIns hides the glyphs under a later one of unknown shape that may be a cover: a sign such as a filled
// square, or a glyph in the colour of the page.
func (r *reader) hideUnderStandIns() {
	const opaque = 0.9
	for i := range r.glyphs {
		cover := &r.glyphs[i]
		p := cover.object.paint
		if !cover.object.standIn || p.none || p.flat && p.opacity < opaque ||
			!cover.hidden && !unicode.Is(unicode.So, firstRune(cover)) {
			continue
		}
		for j := range r.glyphs {
			g := &r.glyphs[j]
			if g.object.order < cover.object.order && cover.Box.Holds(g.ink) {
				g.hidden = true
			}
		}
	}
}

// widenIfBlank gives a width to a lone glyph that PDFium has no font for, since it skips a string with none.
// The bounds of outlined text include the outline, and are not worked out again for another mode.
func (r *reader) widenIfBlank(t *textObject) {
	const outlined = 1
	if r.bounds(t.handle, t.toPage).Area() > 0 || r.ok("FPDFFont_GetIsEmbedded", r.call("FPDFTextObj_GetFont", t.handle)) {
		return
	}
	mode := r.call("FPDFTextObj_GetTextRenderMode", t.handle)
	r.call("FPDFTextObj_SetTextRenderMode", t.handle, outlined)
	r.call("FPDFPageObj_SetStrokeWidth", t.handle, api.EncodeF32(1))
	r.transform(t, matrix{a: 1, d: 1})
	r.call("FPDFTextObj_SetTextRenderMode", t.handle, mode)
}

// fit stretches an object over a box of the page.
func (r *reader) fit(object *textObject, box page.Rect) {
	now := r.bounds(object.handle, object.toPage)
	if now.Area() == 0 {
		return
	}
	x, y := box.Width()/now.Width(), box.Height()/now.Height()
	stretch := matrix{a: x, d: y, e: box.Left - x*now.Left, f: box.Top - y*now.Top}
	r.transform(object, object.toPage.then(stretch).then(object.toPage.inverse()))
}

func (r *reader) transform(object *textObject, m matrix) {
	r.call("FPDFPageObj_Transform", object.handle, api.EncodeF64(m.a), api.EncodeF64(m.b), api.EncodeF64(m.c),
		api.EncodeF64(m.d), api.EncodeF64(m.e), api.EncodeF64(m.f))
}
