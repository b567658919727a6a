package main

import (
	"strings"

	"baleen/tools/corpus"
)

func (b *bench) markdown(folder string) error {
	pages, results, err := b.crawlSavedPages(folder)
	if err != nil {
		return err
	}
	var scores corpus.Scores
	for i, page := range pages {
		scores.Add(page, results[i].markdown)
	}
	b.printf("%s", strings.TrimSpace(scores.String()))
	return nil
}
