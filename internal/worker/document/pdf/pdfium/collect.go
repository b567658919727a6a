package pdfium

import (
	"strings"

	"baleen/internal/worker/document/pdf/page"
)

// collect puts each glyph into the visible or the hidden text.
func (r *reader) collect() {
	result := &r.result
	result.Glyphs = make([]page.Glyph, 0, len(r.glyphs))
	var hidden strings.Builder
	// Each text gets the spaces that the other's glyphs had, so that its words stay apart.
	var visibleSpace, hiddenSpace page.Space
	hiddenURL := ""
	for _, g := range r.glyphs {
		visibleSpace, hiddenSpace = max(visibleSpace, g.Space), max(hiddenSpace, g.Space)
		switch {
		case g.Text == "" && g.hidden:
		case g.Text == "":
			result.Undecoded++
		case g.hidden:
			if hiddenSpace != page.NoSpace && hidden.Len() > 0 {
				hidden.WriteByte(' ')
			}
			hidden.WriteString(g.Text)
			if g.URL != hiddenURL {
				hiddenURL = g.URL
				r.addMetadata(g.URL)
			}
			hiddenSpace = page.NoSpace
		default:
			g.Space, g.Tag = visibleSpace, g.object.tag
			if g.object.marks.artifact {
				g.Tag = page.Artifact
			}
			result.Glyphs = append(result.Glyphs, g.Glyph)
			visibleSpace = page.NoSpace
		}
	}
	result.Hidden = hidden.String()
	const outlinesOfAParagraph = 200
	result.Pictured = r.isScan() || result.Undecoded > len(result.Glyphs) ||
		len(result.Drawings) > outlinesOfAParagraph
	const glyphsOfAStamp = 200
	result.Stamped = r.imageShare() > 2.0/3 && result.Height > result.Width && len(result.Glyphs) < glyphsOfAStamp &&
		!r.hasOCRLayer
}

// isScan reports whether images fill much of the page.
func (r *reader) isScan() bool { return r.imageShare() > 1.0/3 }

func (r *reader) imageShare() float64 {
	whole := page.Rect{Right: r.result.Width, Bottom: r.result.Height}
	area := 0.0
	for _, image := range r.images {
		area += image.box.Intersect(whole).Area()
	}
	return area / whole.Area()
}
