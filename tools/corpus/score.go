package corpus

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/PuerkitoBio/goquery"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

// Words splits a text into lower-case words.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_'
	})
}

// Count returns how often each word occurs.
func Count(words []string) map[string]int {
	counts := map[string]int{}
	for _, word := range words {
		counts[word]++
	}
	return counts
}

// renderedText returns what a reader of rendered Markdown sees. It is empty if the HTML is too deep to parse.
func renderedText(markdown string) string {
	var rendered bytes.Buffer
	converter := goldmark.New(goldmark.WithExtensions(extension.Table))
	_ = converter.Convert([]byte(markdown), &rendered) // A buffer takes every write.
	doc, err := goquery.NewDocumentFromReader(&rendered)
	if err != nil {
		return ""
	}
	return doc.Text()
}

// Score compares the words of rendered Markdown with those of the main text, counted with repeats.
func Score(markdown, mainText string) (f1, recall float64) {
	got, want := Words(renderedText(markdown)), Words(mainText)
	if len(got)+len(want) == 0 {
		return 1, 1
	}
	if len(want) == 0 {
		return 0, 1
	}
	both, wanted := 0, Count(want)
	for word, n := range Count(got) {
		both += min(n, wanted[word])
	}
	return 2 * float64(both) / float64(len(got)+len(want)), float64(both) / float64(len(want))
}

// Totals are sums over pages. Empty counts those that have a main text and gave no Markdown.
type Totals struct{ Pages, F1, Recall, Empty float64 }

// ByType holds the totals for each type of page, and for "all".
type ByType map[string]Totals

// Add scores the Markdown of a page.
func (b ByType) Add(page Page, markdown string) {
	f1, recall := Score(markdown, page.Text)
	for _, group := range []string{"all", page.Type} {
		t := b[group]
		t.Pages++
		t.F1 += f1
		t.Recall += recall
		if strings.TrimSpace(markdown) == "" && strings.TrimSpace(page.Text) != "" {
			t.Empty++
		}
		b[group] = t
	}
}
