package search

import (
	"strings"
	"unicode/utf8"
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
		fence     codeFence
		outline   outline
	)
	cut := func(end int) {
		text := markdown[start:end]
		if trimmed := strings.TrimSpace(text); trimmed != "" {
			from := start + len(text) - len(strings.TrimLeft(text, "\r\n"))
			to := start + strings.Index(text, trimmed) + len(trimmed)
			passages = append(passages, passage{from, to, outline.headings})
		}
		start, hasBody = end, false
	}
	for line := range strings.Lines(markdown) {
		inCode := fence.advance(line)
		blank := strings.TrimSpace(line) == ""
		level, heading := parseHeading(line)
		isHeading := level > 0 && !inCode
		endsParagraph := blank && !inCode && at-start >= minPassage
		if hasBody && (isHeading || endsParagraph || at+len(line)-start > maxPassage) {
			cut(at)
		}
		if isHeading {
			outline.enter(level, heading)
		}
		at += len(line)
		for at-start > maxPassage {
			cut(start + Fit(markdown[start:at], maxPassage))
		}
		hasBody = hasBody || !isHeading && !blank
	}
	cut(at)
	return passages
}

// Fit returns the length of a start of text that has at most limit bytes, which must be 4 or more.
// It ends at the strongest break in its second half, and never inside a character.
func Fit(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	for _, boundary := range []string{"\n\n", "\n", ". ", "。", " "} {
		if at := strings.LastIndex(text[limit/2:limit], boundary); at >= 0 {
			return limit/2 + at + len(boundary)
		}
	}
	end := limit
	for end > limit-utf8.UTFMax+1 && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

func parseHeading(line string) (level int, text string) {
	text = strings.TrimLeft(line, "#")
	level = len(line) - len(text)
	if level == 0 || level > 6 || !strings.HasPrefix(text, " ") {
		return 0, ""
	}
	return level, strings.TrimSpace(text[:Fit(text, maxHeading)])
}

// outline is the headings that are open at some line.
type outline struct {
	levels   []int
	headings []string
}

func (o *outline) enter(level int, heading string) {
	n := len(o.levels)
	for n > 0 && o.levels[n-1] >= level {
		n--
	}
	o.levels = append(o.levels[:n], level)
	o.headings = append(o.headings[:n:n], heading) // passages keep the old slice
}

// codeFence is the run of backticks or tildes that opened a code block, or "" outside one.
type codeFence string

// advance takes each line in turn, and says whether it belongs to a code block.
func (f *codeFence) advance(line string) bool {
	line = strings.TrimSpace(line)
	if *f != "" {
		if strings.HasPrefix(line, string(*f)) && strings.Trim(line, string(*f)[:1]) == "" {
			*f = ""
		}
		return true
	}
	line = strings.TrimLeft(line, "-*+0123456789.) ") // a block may open a list item
	if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
		if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "`") {
			*f = codeFence(line[:len(line)-len(info)])
		}
	}
	return *f != ""
}
