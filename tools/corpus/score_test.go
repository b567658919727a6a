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
