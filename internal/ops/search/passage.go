package search

import (
	"strings"

	"baleen/internal/run/outline"
)

// Sizes in bytes. A passage ends at the first blank line past minPassage, and with its section.
const (
	minPassage = 500
	maxPassage = 1500
)

// passage is a stretch of a page's Markdown.
type passage struct {
	start, end int
	section    *outline.Section
	// first says that it starts its section.
	first bool
}

// split cuts Markdown into passages, which leave out nothing but white space.
func split(markdown string) (passages []passage) {
	sections := outline.Sections(markdown)
	start := 0
	for i := range sections {
		if section := &sections[i]; !section.Bare {
			passages = splitSection(passages, markdown, start, section)
			start = section.End
		}
	}
	return passages
}

// splitSection appends the passages of a section. The bare headings before it begin at start.
func splitSection(passages []passage, markdown string, start int, section *outline.Section) []passage {
	var fence outline.Fence
	at, first := start, true
	cut := func(end int) {
		text := markdown[start:end]
		if trimmed := strings.TrimSpace(text); trimmed != "" {
			from := start + len(text) - len(strings.TrimLeft(text, "\r\n"))
			to := start + strings.Index(text, trimmed) + len(trimmed)
			passages = append(passages, passage{from, to, section, first})
			first = false
		}
		start = end
	}
	for line := range strings.Lines(markdown[start:section.End]) {
		inCode := fence.Advance(line)
		hasBody := at > section.BodyStart+len("\n")
		endsParagraph := strings.TrimSpace(line) == "" && !inCode && at-start >= minPassage
		if hasBody && (endsParagraph || at+len(line)-start > maxPassage) {
			cut(at)
		}
		at += len(line)
		for at-start > maxPassage {
			cut(start + outline.Fit(markdown[start:at], maxPassage))
		}
	}
	cut(at)
	return passages
}
