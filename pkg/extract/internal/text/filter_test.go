package text

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCollapsingAgreesWithFields(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "word", "!", "~", "é", " ", " ", " ", "\n", "\t", "\u00a0"}
	for range 20_000 {
		var b strings.Builder
		for range random.IntN(30) {
			b.WriteString(pieces[random.IntN(1+random.IntN(len(pieces)))])
		}
		in := b.String() + "."
		if got, want := string(AppendCollapsed(nil, 0, in)), strings.Join(strings.Fields(in), " "); got != want {
			t.Fatalf("%q gave %q, want %q", in, got, want)
		}
	}
}
