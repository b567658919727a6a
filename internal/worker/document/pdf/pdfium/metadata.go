package pdfium

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"baleen/internal/worker/document/pdf/page"
)

func (r *reader) addMetadata(text string) {
	if strings.TrimSpace(text) != "" {
		r.result.Metadata = append(r.result.Metadata, text)
	}
}

// readAnnotations reads the links, and the text of comments and form fields.
func (r *reader) readAnnotations() {
	r.eachAnnotation(r.page, func(annotation handle) {
		for _, key := range []string{"Contents", "RC", "Subj", "T", "TU", "V"} {
			if r.ok("FPDFAnnot_HasKey", annotation, r.key(key)) {
				r.addMetadata(r.utf16("FPDFAnnot_GetStringValue", annotation, r.key(key)))
			}
		}
		r.readLink(annotation)
	})
}

// readLink gives the glyphs under a link its address.
func (r *reader) readLink(annotation handle) {
	const uriAction, maxLinks, maxURL = 3, 2000, 2048 // Each link is tried on each glyph.
	action := r.call("FPDFLink_GetAction", r.call("FPDFAnnot_GetLink", annotation))
	if r.int("FPDFAction_GetType", action) != uriAction {
		return
	}
	url := strings.TrimSpace(r.utf8("FPDFAction_GetURIPath", r.doc, action))
	r.links++
	used := false
	if r.links <= maxLinks && len(url) <= maxURL {
		for _, box := range r.linkAreas(annotation) {
			for i := range r.glyphs {
				if box.Holds(r.glyphs[i].ink) {
					r.glyphs[i].URL, used = url, true
				}
			}
		}
	}
	if !used {
		r.addMetadata(url)
	}
}

// linkAreas returns a link's rectangle, or one for each of its lines.
func (r *reader) linkAreas(annotation handle) (areas []page.Rect) {
	const maxLines = 8
	for i := range min(r.count("FPDFAnnot_CountAttachmentPoints", annotation), maxLines) {
		if r.ok("FPDFAnnot_GetAttachmentPoints", annotation, i, r.out) {
			areas = append(areas,
				r.rectResult(r.toPage).Union(r.toPage.rect(r.floatAt(4), r.floatAt(5), r.floatAt(6), r.floatAt(7))))
		}
	}
	if areas == nil && r.ok("FPDFAnnot_GetRect", annotation, r.out) {
		areas = append(areas, r.rectResult(r.toPage))
	}
	return areas
}

// decodeTextString decodes a PDF text string. Windows-1252 stands in for PDFDocEncoding, whose letters it shares.
func decodeTextString(data []byte) string {
	if rest, ok := bytes.CutPrefix(data, []byte{0xFE, 0xFF}); ok {
		for unit := range slices.Chunk(rest, 2) {
			slices.Reverse(unit)
		}
		return decodeUTF16(rest)
	}
	if rest, ok := bytes.CutPrefix(data, []byte{0xFF, 0xFE}); ok {
		return decodeUTF16(rest)
	}
	if rest, ok := bytes.CutPrefix(data, []byte("\uFEFF")); ok {
		return strings.ToValidUTF8(string(rest), "\uFFFD")
	}
	text, _ := charmap.Windows1252.NewDecoder().Bytes(data) // Every byte decodes.
	return string(text)
}
