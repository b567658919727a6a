package pdfium

import (
	"slices"

	"baleen/internal/worker/document/pdf/page"
)

// noteIfChecked keeps the place of a check box or a radio button that is on. Only those have a state.
func (r *reader) noteIfChecked(annotation handle) {
	const largest = 40
	state := r.utf16("FPDFAnnot_GetStringValue", annotation, r.key("AS"))
	if state == "" || state == "Off" || !r.isPlainField(annotation) {
		return
	}
	r.call("FPDFAnnot_GetRect", annotation, r.out)
	if box := r.rectResult(r.toPage); max(box.Width(), box.Height()) <= largest {
		r.checked = append(r.checked, box)
	}
}

// addTicks adds a glyph for each checked field whose mark is a drawing. Bare is the page without its text.
func (c *canvas) addTicks(bare picture) {
	const textSize, descent = 10, 0.2
	for _, box := range c.checked {
		hasGlyph := slices.ContainsFunc(c.glyphs, func(g glyph) bool { return !g.hidden && box.Holds(g.ink) })
		if hasGlyph || !c.hasMark(bare, box) {
			continue
		}
		tick := page.Glyph{
			Text: "☑", Box: box, X: box.Left, Y: box.Bottom - descent*box.Height(), Size: min(box.Height(), textSize),
		}
		c.glyphs = append(c.glyphs, glyph{Glyph: tick, ink: box, object: &textObject{marks: marks{field: true}}})
	}
}

// hasMark reports whether something dark is drawn in the middle of a field, away from its border.
func (c *canvas) hasMark(bare picture, box page.Rect) bool {
	margin := min(box.Width(), box.Height()) / 4
	darkest, _ := bare.extremes(c.pixelsOf(box.Grow(-margin)))
	_, paper := bare.extremes(c.pixelsOf(box.Grow(margin)))
	return paper-darkest >= 2*minContrast
}
