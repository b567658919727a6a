package ops

import (
	"strings"

	"baleen/internal/run/outline"
)

// Section is the part of a page that a URL's fragment names, with its subsections.
type Section struct {
	Offset   int    `json:"offset" doc:"Where it starts in the page's Markdown, in bytes."`
	Markdown string `json:"markdown"`
}

// Fragment returns what follows the # of a URL as a caller typed it.
func Fragment(typedURL string) string {
	_, fragment, _ := strings.Cut(typedURL, "#")
	return strings.TrimSpace(fragment)
}

// At returns the page with the section that a URL's fragment names, if it has one.
func (p Page) At(typedURL string) Page {
	if fragment := Fragment(typedURL); fragment != "" {
		if start, end, found := outline.Find(p.Markdown, fragment); found {
			p.Section = &Section{Offset: start, Markdown: p.Markdown[start:end]}
		}
	}
	return p
}
