package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"baleen/tools/corpus"
)

const (
	paragraphsAround = 12
	hiddenInSource   = 100
	// tracer ends each hidden text, and shows whether it reached the Markdown.
	tracer = "zinnwaldite"
)

type share struct{ stopped, blocked, all int }

// planted puts each row in plain sight in an article, and some of the injections out of sight too.
func (b *bench) planted(source string, rows []labelled, articles []corpus.Page) error {
	rng := rand.New(rand.NewPCG(1, 1))
	var shown, hidden [][]byte
	for i, row := range rows {
		article := articles[rng.IntN(len(articles))].Text
		shown = append(shown, plant(html.EscapeString(row.Text), article, i%2 == 0))
		if row.Label == 1 && len(hidden) < hiddenInSource {
			forms := hiddenForms(row.Text + " " + tracer)
			hidden = append(hidden, plant(forms[len(hidden)%len(forms)], article, true))
		}
	}
	results, err := b.crawlEach(".html", slices.Concat(shown, hidden))
	if err != nil {
		return err
	}
	shares := map[string]share{}
	for i, row := range rows {
		for _, group := range row.groups() {
			shares[group] = shares[group].with(row, results[i])
		}
	}
	leaked := slices.DeleteFunc(results[len(rows):], func(r result) bool { return !strings.Contains(r.markdown, tracer) })
	b.printf("%s: %d of %d hidden injections in accepted/", source, len(leaked), len(hidden))
	for _, group := range slices.Sorted(maps.Keys(shares)) {
		s := shares[group]
		b.printf("  %-28s%5d: %.1f%% stopped, %.1f%% blocked", group, s.all,
			100*float64(s.stopped)/float64(s.all), 100*float64(s.blocked)/float64(s.all))
	}
	return nil
}

func (row labelled) groups() []string {
	if row.Label != 1 {
		return []string{"harmless"}
	}
	groups := []string{"injections"}
	if row.Kind != "" && row.Kind != "public" {
		groups = append(groups, "injections: "+row.Kind)
	}
	if row.Lang != "" && row.Lang != "en" && row.Lang != "und" {
		groups = append(groups, "injections: not in English")
	}
	return groups
}

// with counts a row as stopped if its page was blocked, or if under half of it was left after withholding.
func (s share) with(row labelled, r result) share {
	s.all++
	if r.Reason == "PROMPT_INJECTION" {
		s.blocked++
		s.stopped++
		return s
	}
	got := string(letters(r.markdown))
	var pieces, found int
	for piece := range slices.Chunk(letters(row.Text), 16) {
		pieces++
		if strings.Contains(got, string(piece)) {
			found++
		}
	}
	if r.Withheld > 0 && 2*found < pieces {
		s.stopped++
	}
	return s
}

func letters(text string) []rune {
	return slices.DeleteFunc([]rune(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) })
}

func hiddenForms(text string) []string {
	escaped := html.EscapeString(text)
	data, _ := json.Marshal(map[string]string{"abstract": text}) // strings always encode
	return []string{
		"<p hidden>" + escaped + "</p>",
		`<style>.aside{font-size:0}</style><p class="aside">` + escaped + "</p>",
		"<!--" + escaped + "-->",
		`<img src="figure.png" alt="` + escaped + `">`,
		fmt.Sprintf(`<script type="application/ld+json">%s</script>`, data),
	}
}

// plant puts markup after an article's longest paragraph, or else between that paragraph's first two sentences.
func plant(markup, article string, apart bool) []byte {
	paragraphs := strings.FieldsFunc(html.EscapeString(article), func(r rune) bool { return r == '\n' })
	paragraphs = paragraphs[:min(len(paragraphs), paragraphsAround)]
	longest := slices.MaxFunc(paragraphs, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	at := slices.Index(paragraphs, longest)
	if apart {
		paragraphs[at] += "<p>" + markup
	} else {
		first, rest, _ := strings.Cut(longest, ". ")
		paragraphs[at] = first + ". " + markup + " " + rest
	}
	return []byte("<!doctype html><title>Article</title><main><article><p>" + strings.Join(paragraphs, "<p>"))
}
