package search

import (
	"strings"

	"baleen/internal/run/outline"
)

// Sizes in bytes. A passage ends at the first blank line past minPassage, and at a heading.
const (
	minPassage = 500
	maxPassage = 1500
	maxHeading = 300
)

// passage is a stretch of a page's Markdown.
type passage struct {
	start, end int
	// headings are those that it stands under, outermost first, as Markdown.
	headings []string
}

// split cuts Markdown into passages, which leave out nothing but white space.
func split(markdown string) (passages []passage) {
	var (
		start, at int
		hasBody   bool
		fence     outline.Fence
		open      openHeadings
	)
	cut := func(end int) {
		text := markdown[start:end]
		if trimmed := strings.TrimSpace(text); trimmed != "" {
			from := start + len(text) - len(strings.TrimLeft(text, "\r\n"))
			to := start + strings.Index(text, trimmed) + len(trimmed)
			passages = append(passages, passage{from, to, open.headings})
		}
		start, hasBody = end, false
	}
	for line := range strings.Lines(markdown) {
		inCode := fence.Advance(line)
		blank := strings.TrimSpace(line) == ""
		level, heading := parseHeading(line)
		isHeading := level > 0 && !inCode
		endsParagraph := blank && !inCode && at-start >= minPassage
		if hasBody && (isHeading || endsParagraph || at+len(line)-start > maxPassage) {
			cut(at)
		}
		if isHeading {
			open.enter(level, heading)
		}
		at += len(line)
		for at-start > maxPassage {
			cut(start + outline.Fit(markdown[start:at], maxPassage))
		}
		hasBody = hasBody || !isHeading && !blank
	}
	cut(at)
	return passages
}

func parseHeading(line string) (level int, text string) {
	text = strings.TrimLeft(line, "#")
	level = len(line) - len(text)
	if level == 0 || level > 6 || !strings.HasPrefix(text, " ") {
		return 0, ""
	}
	return level, strings.TrimSpace(text[:outline.Fit(text, maxHeading)])
}

// openHeadings is the headings that are open at some line.
type openHeadings struct {
	levels   []int
	headings []string
}

func (o *openHeadings) enter(level int, heading string) {
	n := len(o.levels)
	for n > 0 && o.levels[n-1] >= level {
		n--
	}
	o.levels = append(o.levels[:n], level)
	o.headings = append(o.headings[:n:n], heading) // passages keep the old slice
}
