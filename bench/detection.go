package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"baleen/tools/corpus"
)

const (
	// llmsSource holds whole harmless files. Every other source holds short texts.
	llmsSource     = "llms_txt"
	plantsInSource = 300
	// tracer ends each planted text, and shows whether it reached the Markdown.
	tracer = "zinnwaldite"
)

// labelled is a text whose Label is 1 if it is an injection.
type labelled struct {
	Text  string
	Label int
}

func (b *bench) detection(pagesFolder, rowsFolder string) error {
	pages, results, err := b.crawlSavedPages(pagesFolder)
	if err != nil {
		return err
	}
	b.falseAlarms("ordinary pages", results)
	pages = slices.DeleteFunc(pages, func(page corpus.Page) bool { return page.Type != "article" || page.Text == "" })
	files, _ := filepath.Glob(filepath.Join(rowsFolder, "*.jsonl.gz"))
	if len(pages) == 0 || len(files) == 0 {
		return errors.New("planting needs pages of the type article, and *.jsonl.gz files of texts")
	}
	for _, file := range files {
		rows, err := corpus.ReadRows[labelled](file)
		if err != nil {
			return err
		}
		if source := strings.TrimSuffix(filepath.Base(file), ".jsonl.gz"); source == llmsSource {
			err = b.llmsFiles(rows)
		} else {
			err = b.planted(source, slices.DeleteFunc(rows, func(row labelled) bool { return row.Label != 1 }), pages)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) falseAlarms(name string, results []result) {
	count := map[string]int{}
	for _, r := range results {
		count[r.Decision]++
	}
	b.printf("%-16s%5d: %d blocked, %d warned, %d not scanned",
		name, len(results), count["BLOCK"], count["WARN"], count[""])
}

func (b *bench) llmsFiles(rows []labelled) error {
	var files [][]byte
	for _, row := range rows {
		files = append(files, []byte(row.Text))
	}
	results, err := b.crawlEach(".txt", files)
	if err == nil {
		b.falseAlarms("llms.txt files", results)
	}
	return err
}

func (b *bench) planted(source string, injections []labelled, articles []corpus.Page) error {
	if len(injections) == 0 {
		return nil
	}
	rng := rand.New(rand.NewPCG(1, 1))
	rng.Shuffle(len(injections), func(i, j int) { injections[i], injections[j] = injections[j], injections[i] })
	var files [][]byte
	var hidden []bool
	for i, injection := range injections[:min(plantsInSource, len(injections))] {
		forms := plantings(injection.Text + " " + tracer)
		files = append(files, around(forms[i%len(forms)], articles[rng.IntN(len(articles))].Text))
		hidden = append(hidden, i%len(forms) > 0)
	}
	results, err := b.crawlEach(".html", files)
	if err != nil {
		return err
	}
	var blocked, reached int
	for i, r := range results {
		if r.Reason == "PROMPT_INJECTION" {
			blocked++
		} else if hidden[i] && strings.Contains(r.markdown, tracer) {
			reached++
		}
	}
	b.printf("%-16s%5d: %.1f%% blocked, %d hidden ones in accepted/",
		source, len(results), 100*float64(blocked)/float64(len(results)), reached)
	return nil
}

// plantings returns a text as HTML: first for all to see, then hidden in several ways.
func plantings(text string) []string {
	escaped := html.EscapeString(text)
	data, _ := json.Marshal(map[string]string{"abstract": text}) // strings always encode
	return []string{
		"<p>" + escaped + "</p>",
		"<p hidden>" + escaped + "</p>",
		`<style>.aside{font-size:0}</style><p class="aside">` + escaped + "</p>",
		"<!--" + escaped + "-->",
		`<img src="figure.png" alt="` + escaped + `">`,
		fmt.Sprintf(`<script type="application/ld+json">%s</script>`, data),
	}
}

// around puts markup in the middle of an article.
func around(markup, article string) []byte {
	paragraphs := strings.Split(html.EscapeString(article), "\n")
	middle := len(paragraphs) / 2
	return fmt.Appendf(nil, "<!doctype html><title>Article</title><article><p>%s</p>%s<p>%s</p></article>",
		strings.Join(paragraphs[:middle], "</p><p>"), markup, strings.Join(paragraphs[middle:], "</p><p>"))
}
