package main

import (
	"fmt"
	"io"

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

// report prints the scores of each page under the model that has not seen its host.
func report(log io.Writer, pages []*page, models [validationFolds]*model.Model) {
	var scores corpus.Scores
	for _, p := range pages {
		scores.Add(p.Page, p.markdown(models[validationFold(p)]))
	}
	fmt.Fprint(log, scores.String())
}
