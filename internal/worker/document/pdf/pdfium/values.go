package pdfium

import (
	"math"
	"slices"

	"baleen/internal/worker/document/pdf/page"
)

// moveValuesToLabels puts the text of each field after the text that precedes it on the page. Fields are drawn last,
// and the layout takes the order of drawing for a sign of the order of reading.
func (r *reader) moveValuesToLabels() {
	if r.flattened == 0 {
		return
	}
	printed := slices.DeleteFunc(slices.Clone(r.glyphs), func(g glyph) bool { return g.object.marks.field })
	// after has the values that follow each printed glyph, and at -1 those that follow none.
	after, label := map[int][]glyph{}, -1
	for i, g := range r.glyphs {
		if !g.object.marks.field {
			continue
		}
		if i == 0 || r.glyphs[i-1].object != g.object {
			label, g.Space = endOfLabel(printed, g), max(g.Space, page.Gap)
		}
		if label >= 0 {
			g.object.tag = printed[label].object.tag
		}
		after[label] = append(after[label], g)
	}
	r.glyphs = after[-1]
	for i, g := range printed {
		r.glyphs = append(append(r.glyphs, g), after[i]...)
	}
}

// endOfLabel returns the index of the nearest glyph to the left of a value, or else of the last in the line above it.
func endOfLabel(printed []glyph, value glyph) int {
	const lineWeight = 50 // A glyph in the same line is nearer than any above.
	precedes := func(g glyph) bool {
		return !g.hidden && (g.Y < value.Y-value.Size || g.Y < value.Y+value.Size && g.X < value.X)
	}
	nearest, least := -1, math.Inf(1)
	for i, g := range printed {
		distance := math.Abs(value.X-g.X) + lineWeight*max(value.Y-value.Size-g.Y, 0)
		if precedes(g) && distance < least {
			nearest, least = i, distance
		}
	}
	for nearest >= 0 && nearest+1 < len(printed) && printed[nearest+1].Y == printed[nearest].Y &&
		precedes(printed[nearest+1]) {
		nearest++
	}
	return nearest
}
