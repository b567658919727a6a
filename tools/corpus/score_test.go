package corpus

import (
	"math"
	"testing"
)

func TestScoreCountsWordsWithRepeatsAndSkipsLinkTargets(t *testing.T) {
	f1, recall := Score(`[One](https://example.com/a_(b)) two\_three extra`, "one one two_three four")
	if math.Abs(f1-4.0/7) > 1e-9 || recall != 0.5 {
		t.Errorf("F1 %v, recall %v", f1, recall)
	}
}

func TestScoreIgnoresMarkup(t *testing.T) {
	f1, recall := Score("# Tea\n\n[tea](https://example.com/pot) and *cake*", "Tea, milk")
	if f1 != 1.0/3 || recall != 0.5 {
		t.Errorf("F1 %v, recall %v", f1, recall)
	}
}

func TestPhrasesAreSummedOverPagesInAnyLayout(t *testing.T) {
	var scores Scores
	scores.Add(Page{With: []string{"High tide", "ebb"}, Without: []string{"Imprint"}}, "**high**\n\ntide, imprint")
	scores.Add(Page{With: []string{"flood"}, Without: []string{"menu"}}, "[Flood](https://menu.example/)")
	if got := scores.String(); got != "phrases  F 0.667  precision 0.667  recall 0.667\n" {
		t.Error(got)
	}
}
