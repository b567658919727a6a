package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"baleen/pkg/extract"
	"baleen/pkg/extract/model"
	"baleen/tools/corpus"
)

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
	byType := corpus.ByType{}
	for _, p := range pages {
		byType.Add(p.Page, p.markdown(models[validationFold(p)]))
	}
	for _, group := range slices.Sorted(maps.Keys(byType)) {
		t := byType[group]
		fmt.Fprintf(log, "%-14s %5.0f pages  F1 %.4f  recall %.3f  %.0f empty or refused\n",
			group, t.Pages, t.F1/t.Pages, t.Recall/t.Pages, t.Empty)
	}
}
