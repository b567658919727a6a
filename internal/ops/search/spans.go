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

// Blocks returns the words of each of a hit's blocks, without Markdown's marks, and without the headings that the
// hit names already.
func (h *Hit) Blocks(query string) (blocks [][]Span) {
	markdown := h.Text
	if h.fence != "" {
		markdown = string(h.fence) + "\n" + markdown
	}
	plain, terms := render(WithoutHeadings(markdown)), weighQuery(query)
	text, code, at := plain.words.String(), plain.code, 0
	for _, end := range plain.blockEnds {
		if strings.TrimSpace(text[at:end]) == "" {
			continue
		}
		var spans []Span
		for ; len(code) > 0 && code[0].end <= end; code = code[1:] {
			spans = appendSpans(spans, text[at:code[0].start], false, terms)
			spans = appendSpans(spans, text[code[0].start:code[0].end], true, terms)
			at = code[0].end
		}
		blocks = append(blocks, appendSpans(spans, text[at:end], false, terms))
		at = end
	}
	return blocks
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
