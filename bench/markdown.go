package main

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"
)

func (b *bench) markdown(folder string) error {
	pages, results, err := b.crawlSavedPages(folder)
	if err != nil {
		return err
	}
	type sums struct{ pages, f1, recall, empty float64 }
	byType := map[string]sums{}
	for i, page := range pages {
		got, want := wordsOf(textOf(results[i].markdown)), wordsOf(page.Text)
		f1, recall := overlap(got, want)
		for _, group := range []string{"all", page.Type} {
			s := byType[group]
			s.pages, s.f1, s.recall = s.pages+1, s.f1+f1, s.recall+recall
			if len(got) == 0 && len(want) > 0 {
				s.empty++
			}
			byType[group] = s
		}
	}
	for _, group := range slices.Sorted(maps.Keys(byType)) {
		s := byType[group]
		b.printf("%-14s%5.0f pages  F1 %.3f  recall %.3f  empty %.1f%%", group, s.pages, s.f1/s.pages, s.recall/s.pages, 100*s.empty/s.pages)
	}
	return nil
}

// textOf returns what a reader of rendered Markdown sees.
func textOf(markdown string) string {
	var rendered bytes.Buffer
	_ = goldmark.New(goldmark.WithExtensions(extension.Table)).Convert([]byte(markdown), &rendered) // a buffer takes every write
	var text strings.Builder
	for tokens := html.NewTokenizer(&rendered); tokens.Next() != html.ErrorToken; {
		text.Write(tokens.Text())
	}
	return text.String()
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' })
}

// overlap counts a word as often as it stands in both.
func overlap(got, want []string) (f1, recall float64) {
	if len(want) == 0 {
		return float64(1 - min(1, len(got))), 1
	}
	unmatched, matched := map[string]int{}, 0.0
	for _, word := range want {
		unmatched[word]++
	}
	for _, word := range got {
		if unmatched[word]--; unmatched[word] >= 0 {
			matched++
		}
	}
	return 2 * matched / float64(len(got)+len(want)), matched / float64(len(want))
}
