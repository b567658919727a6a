package office

import (
	"io"
	"maps"
	"slices"
	"strings"
)

// maxEmbedded bounds what is unpacked of all embedded files. None of their text is shown, so more is no failure.
const maxEmbedded = 4 << 20

// addEmbedded adds the text of the Office files inside a file, such as the workbook behind a chart.
func (l *leftovers) addEmbedded(outer *archive) {
	left := int64(maxEmbedded)
	for _, name := range slices.Sorted(maps.Keys(outer.files)) {
		size := outer.files[name].UncompressedSize64
		if !strings.Contains(name, "/embeddings/") || size > uint64(left) {
			continue
		}
		left -= int64(size)
		inner, err := outer.openEmbedded(name)
		if err != nil { // It is damaged, or of another format.
			continue
		}
		inner.markupLeft = left
		for _, part := range slices.Sorted(maps.Keys(inner.files)) {
			if isMarkup(part) {
				l.walk(inner.skim(part), false)
			}
		}
		left = max(inner.markupLeft, 0)
	}
}

func (a *archive) openEmbedded(name string) (*archive, error) {
	r, err := a.files[name].Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return openArchive(data)
}
