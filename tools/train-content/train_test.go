package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestScoreCountsWordsWithRepeatsAndSkipsLinkTargets(t *testing.T) {
	f1, recall := score(`[One](https://example.com/a_(b)) two\_three extra`, "one one two_three four")
	if math.Abs(f1-4.0/7) > 1e-9 || recall != 0.5 {
		t.Errorf("F1 %v, recall %v", f1, recall)
	}
}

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
		p := &page{URL: fmt.Sprintf("https://host%d.example/", i), Text: story}
		p.prepare([]byte(`<div class="promo"><p>` + advert + `</div><div class="text"><p>` + story + `</div>`))
		pages = append(pages, p)
	}
	m := fit(pages[1:])
	if *m != *fit(pages[1:]) {
		t.Error("two fits differ")
	}
	if f1, _ := score(pages[0].markdown(m), pages[0].Text); f1 != 1 {
		t.Errorf("F1 %v for:\n%s", f1, pages[0].markdown(m))
	}
}
