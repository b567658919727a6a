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
