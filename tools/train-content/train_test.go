package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"baleen/tools/corpus"
)

func TestARepeatedLineIsCreditedWhereItsNeighboursMatch(t *testing.T) {
	texts := []string{"Whales", strings.Repeat("menu ", 30), "Whales", "They feed in the cold north."}
	if labels, _ := label(texts, "Whales\nThey feed in the cold north."); !slices.Equal(labels, []float32{0, 0, 1, 1}) {
		t.Error(labels)
	}
}

func TestFittingIsDeterministicAndCarriesOverToANewHost(t *testing.T) {
	var pages []*page
	for i := range 31 {
		story := strings.Repeat(fmt.Sprintf("Whale number %d swam past the cape at dawn. ", i), 12)
		advert := strings.Repeat("Buy our fine nets and ropes at a low price. ", 12)
		body := `<div class="promo"><p>` + advert + `</div><div class="text"><p>` + story + `</div>`
		saved := corpus.Page{URL: fmt.Sprintf("https://host%d.example/", i), Text: story, HTML: []byte(body)}
		pages = append(pages, newPage(saved))
	}
	m := fit(pages[1:])
	if *m != *fit(pages[1:]) {
		t.Error("two fits differ")
	}
	if f1, _ := corpus.Score(pages[0].markdown(m), pages[0].Text); f1 != 1 {
		t.Errorf("F1 %v for:\n%s", f1, pages[0].markdown(m))
	}
}

func TestPhrasesLabelWhatLiesBetweenThemAndAroundThem(t *testing.T) {
	p := newPage(corpus.Page{
		With: []string{"First words", "last, words"}, Without: []string{"Imprint"},
		HTML: []byte(`<div class=text><p>First words<p>Middle<p>Last words</div><div class=ad>Unknown</div>` +
			`<div class=foot><p>Contact<p>Imprint</div>`),
	})
	if !slices.Equal(p.labels, []float32{1, 1, 1, 0, 0, 0}) || slices.Index(p.weights, 0) != 3 || p.weights[4] == 0 {
		t.Errorf("labels %v, weights %v", p.labels, p.weights)
	}
}

func TestAPageWithoutAURLIsGroupedByItsOwnSite(t *testing.T) {
	const links = `<a href="https://other.example/"><a href="http://own.example/a"><a href="http://own.example/">`
	if got := ownSite([]byte(links)); got != "https://own.example" {
		t.Error(got)
	}
	const canonical = `<link rel=canonical href="https://named.example/a">`
	if got := ownSite([]byte(links + canonical)); got != "https://named.example" {
		t.Error(got)
	}
}
