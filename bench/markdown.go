package main

import (
	"maps"
	"slices"

	"baleen/tools/corpus"
)

func (b *bench) markdown(folder string) error {
	pages, results, err := b.crawlSavedPages(folder)
	if err != nil {
		return err
	}
	byType := corpus.ByType{}
	for i, page := range pages {
		byType.Add(page, results[i].markdown)
	}
	for _, group := range slices.Sorted(maps.Keys(byType)) {
		t := byType[group]
		b.printf("%-14s%5.0f pages  F1 %.3f  recall %.3f  empty %.1f%%",
			group, t.Pages, t.F1/t.Pages, t.Recall/t.Pages, 100*t.Empty/t.Pages)
	}
	return nil
}
