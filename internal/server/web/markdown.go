package web

import (
	"html/template"
	"regexp"
	"strings"

	"baleen/internal/ops/search"
	"baleen/internal/server/markdownhtml"
)

// format lays out a page's Markdown. An image becomes a link, so that nothing is fetched until a reader asks.
func format(markdown string) template.HTML {
	return template.HTML(markdownhtml.Render(markdown, false))
}

// excerpt returns the words of a hit's passage.
func excerpt(passage string) string { return search.Plain(search.WithoutHeadings(passage)) }

// span is a stretch of text, which is marked if a search asked for it.
type span struct {
	Text   string
	Marked bool
}

// highlight cuts a passage around the words that start like those of a query.
func highlight(text, query string) (spans []span) {
	words := regexp.MustCompile(`[\pL\pN]{2,}`).FindAllString(query, -1)
	if len(words) == 0 {
		return []span{{Text: text}}
	}
	at := 0
	pattern := regexp.MustCompile(`(?i)(?:^|[^\p{Latin}\pN])((?:` + strings.Join(words, "|") + `)\p{Latin}*)`)
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[2], match[3]
		spans = append(spans, span{Text: text[at:start]}, span{Text: text[start:end], Marked: true})
		at = end
	}
	return append(spans, span{Text: text[at:]})
}
