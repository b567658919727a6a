package main

import (
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"baleen/pkg/extract"
	"baleen/pkg/extract/model"
)

var (
	linkTarget = regexp.MustCompile(`\]\((?:\\.|[^()\s\\]|\([^()\s]*\))*\)`)
	escaped    = regexp.MustCompile("\\\\([!-/:-@\\[-`{-~])")
)

// score returns F1 and recall over lower-cased words, counted with repeats.
func score(markdown, truth string) (f1, recall float64) {
	got, want := words(escaped.ReplaceAllString(linkTarget.ReplaceAllString(markdown, "]"), "$1")), words(truth)
	if len(want) == 0 {
		if len(got) == 0 {
			return 1, 1
		}
		return 0, 1
	}
	both, wanted := 0, count(want)
	for word, n := range count(got) {
		both += min(n, wanted[word])
	}
	return 2 * float64(both) / float64(len(got)+len(want)), float64(both) / float64(len(want))
}

// markdown returns what an agent would get for the page.
func (p *page) markdown(m *model.Model) string {
	doc, err := extract.Extract(p.source, extract.Options{Model: m})
	if err != nil || doc.Unusable != "" {
		return ""
	}
	defer doc.Release()
	return string(doc.Markdown)
}

// report prints the mean scores by type of page.
func report(log io.Writer, pages []*page, models [validationFolds]*model.Model) {
	type totals struct{ pages, f1, recall, empty float64 }
	byType := map[string]totals{}
	for _, p := range pages {
		markdown := p.markdown(models[validationFold(p)])
		f1, recall := score(markdown, p.Text)
		for _, kind := range []string{"all", p.Type} {
			t := byType[kind]
			if markdown == "" && strings.TrimSpace(p.Text) != "" {
				t.empty++
			}
			byType[kind] = totals{t.pages + 1, t.f1 + f1, t.recall + recall, t.empty}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(byType)) {
		t := byType[kind]
		fmt.Fprintf(log, "%-14s %5.0f pages  F1 %.4f  recall %.3f  %.0f empty or refused\n", kind, t.pages, t.f1/t.pages, t.recall/t.pages, t.empty)
	}
}
