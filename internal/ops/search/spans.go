package search

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"baleen/internal/run/outline"
)

// Span is a stretch of a hit's text as a reader sees it.
type Span struct {
	Text string
	// Code says that it is code, and Asked that the query matches it.
	Code, Asked bool
}

// Spans returns a hit's words without Markdown's marks, and without the headings that the hit names already.
func (h *Hit) Spans(query string) (spans []Span) {
	markdown := h.Text
	if h.fence != "" {
		markdown = string(h.fence) + "\n" + markdown
	}
	plain, terms := render(WithoutHeadings(markdown)), weighQuery(query)
	text, at := plain.words.String(), 0
	for _, code := range plain.code {
		spans = appendSpans(spans, text[at:code.start], false, terms)
		spans = appendSpans(spans, text[code.start:code.end], true, terms)
		at = code.end
	}
	return appendSpans(spans, text[at:], false, terms)
}

// fenceAt returns the fence of the code block that is open at the end of some Markdown.
func fenceAt(markdown string) (fence outline.Fence) {
	for line := range strings.Lines(markdown) {
		fence.Advance(line)
	}
	return fence
}

// appendSpans cuts a text around what the index would match with the query's terms.
func appendSpans(spans []Span, text string, code bool, terms weights) []Span {
	asked, start := askedBytes(text, terms), 0
	for end := 1; end <= len(text); end++ {
		if end == len(text) || asked[end] != asked[start] {
			spans = append(spans, Span{Text: text[start:end], Code: code, Asked: asked[start]})
			start = end
		}
	}
	return spans
}

func askedBytes(text string, terms weights) []bool {
	asked, words := make([]bool, len(text)), newAnalyzer()
	markIf := func(term string, start, end int) {
		for ; terms[term] == 1 && start < end; start++ {
			asked[start] = true
		}
	}
	for at, previous := 0, 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch kindOf(r) {
		case letter:
			size = span(text[at:], letter)
			words.terms(text[at:at+size], func(term string) { markIf(term, at, at+size) })
		case unspaced, combining:
			markIf(norm.NFKC.String(text[at:at+size]), at, at+size)
			markIf(norm.NFKC.String(text[previous:at+size]), previous, at+size)
		case separator:
		}
		previous, at = at, at+size
	}
	return asked
}
