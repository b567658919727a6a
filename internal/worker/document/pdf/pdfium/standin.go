package pdfium

import (
	"strings"

	"github.com/tetratelabs/wazero/api"

	"baleen/internal/worker/document/pdf/page"
)

// standInForMissingFonts makes text drawable that relies on the reader's own fonts. PDFium has only Latin ones
// here, so it would draw nothing for Japanese or Russian. Such a string becomes as many Latin letters, in the
// same place and with the same paint, clip and layer.
func (r *reader) standInForMissingFonts() {
	missing := map[*textObject][]*glyph{}
	for i := range r.glyphs {
		if g := &r.glyphs[i]; !g.object.font.embedded && !g.unmapped && isBlank(g) {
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
		letters := r.store([]byte(strings.Repeat("M\x00", 2*len(glyphs)) + "\x00\x00"))
		r.call("FPDFText_SetText", object.handle, letters)
		r.call("free", letters)
		r.fit(object, box)
	}
}

// isBlank reports whether PDFium's own fonts lack a glyph.
func isBlank(g *glyph) bool {
	const lastLatin = 0xFF
	return min(g.ink.Width(), g.ink.Height()) < g.Size/100 || strings.ContainsFunc(g.Text, func(c rune) bool {
		return c > lastLatin && (c < '‐' || c > '›') // Dashes, quotation marks and bullets are there.
	})
}

// fit stretches an object over a box of the page.
func (r *reader) fit(object *textObject, box page.Rect) {
	now := r.bounds(object.handle, object.toPage)
	if now.Area() == 0 {
		return
	}
	x, y := box.Width()/now.Width(), box.Height()/now.Height()
	m := object.toPage.then(matrix{a: x, d: y, e: box.Left - x*now.Left, f: box.Top - y*now.Top}).
		then(object.toPage.inverse())
	r.call("FPDFPageObj_Transform", object.handle, api.EncodeF64(m.a), api.EncodeF64(m.b), api.EncodeF64(m.c),
		api.EncodeF64(m.d), api.EncodeF64(m.e), api.EncodeF64(m.f))
}
