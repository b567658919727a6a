package search

import (
	"regexp"
	"strings"

	"baleen/internal/run/outline"
)

var (
	leadingHeadings = regexp.MustCompile(`^(#{1,6} .*\n+)+`)
	// excerptStart matches the end of a line or a sentence.
	excerptStart = regexp.MustCompile(`\n+|\. |。`)
)

// WithoutHeadings returns a passage less the headings that it starts with: a hit names those already.
func WithoutHeadings(passage string) string { return leadingHeadings.ReplaceAllString(passage, "") }

// Excerpt returns the stretch of a hit's text that has most of a query's words within limit, with links as their
// text. An ellipsis, which is not counted, marks where it was cut.
func (h *Hit) Excerpt(query string, limit outline.Cost) string {
	text := WithoutHeadings(outline.WithoutLinks(h.Text))
	if outline.CostOf(text) <= limit {
		return text
	}
	terms, words := weighQuery(query), newAnalyzer()
	var start, end int
	best := -1.0
	for _, boundary := range append([][]int{{0, 0}}, excerptStart.FindAllStringIndex(text, -1)...) {
		from := boundary[1]
		to := from + outline.FitCost(text[from:], limit)
		seen, score := map[string]bool{}, 0.0
		words.terms(text[from:to], func(term string) {
			if !seen[term] {
				seen[term] = true
				score += terms[term]
			}
		})
		// A passage's start says what it is about, so a later stretch must have a whole word more.
		if score >= best+1 {
			start, end, best = from, to, score
		}
	}
	excerpt := strings.TrimSpace(text[start:end])
	if start > 0 {
		excerpt = "… " + excerpt
	}
	if end < len(text) {
		excerpt += " …"
	}
	return excerpt
}
