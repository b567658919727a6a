package export

import (
	"iter"
	"strconv"
	"strings"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/outline"
)

// Chunk is a line of the format Chunks.
type Chunk struct {
	Op Op `json:"op,omitempty"`
	// ID follows from the URL, the headings and the text. It is a UUID, which Qdrant and Weaviate need.
	ID string `json:"id"`
	// URL has the anchor of the chunk's section, if it has one.
	URL      string   `json:"url"`
	Title    string   `json:"title"`
	Headings []string `json:"headings"`
	Text     string   `json:"text"`
	// Hash is that of the text alone.
	Hash string `json:"hash"`
	run.Metadata
}

// chunks cuts a page at its headings and anchors, so that an edit changes only the chunks of its own section.
func (q Query) chunks(page *ops.Page) iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		repeats := map[digest]int{}
		start := 0
		for _, section := range outline.Sections(page.Markdown) {
			if section.Bare { // it opens the next section's first chunk
				continue
			}
			parts := q.parts(page.Markdown[start:section.End])
			start = section.End
			url, headings := outline.URL(page.URL, section.Anchor), section.PlainHeadings()
			for _, part := range parts {
				chunk := Chunk{
					URL: url, Title: page.Title, Headings: headings, Text: part, Hash: run.Hash([]byte(part)),
					Metadata: page.Metadata,
				}
				identity := url + "\n" + strings.Join(headings, "\n") + "\n" + chunk.Hash
				key := digestOf(identity)
				chunk.ID = run.UUID(identity + strconv.Itoa(repeats[key]))
				repeats[key]++
				if !yield(chunk) {
					return
				}
			}
		}
	}
}

// parts returns the texts of one section's chunks.
func (q Query) parts(markdown string) []string {
	parts := split(q.applyLinks(outline.WithoutAnchors(markdown)), outline.Cost(q.MaxTokens)*outline.Token)
	if len(parts) > 1 && onlyHeadings(parts[0]) { // each of the other parts lists them
		return parts[1:]
	}
	return parts
}

func onlyHeadings(text string) bool {
	for line := range strings.Lines(text) {
		isHeading := line[0] == '#' && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
		if line != "\n" && !isHeading {
			return false
		}
	}
	return true
}
