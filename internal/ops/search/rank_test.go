package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAPassageGainsFromTheRestOfItsSection(t *testing.T) {
	f := newFixture(t)
	r := f.start("default")
	filler := strings.Repeat(" filler", 100) + "\n\n"
	r.commit(f.accepted("apart", "# A\n\nrotate"+filler+"# B\n\nlogs"+filler))
	r.commit(f.accepted("together", "# C\n\nrotate"+filler+"logs"+filler))
	if got := r.paths(New(f.service, bigCache), "rotate logs"); got[0] != "together" {
		t.Errorf("the hits are in %q", got)
	}
}

func TestAPageGivesItsBestSectionsInOrder(t *testing.T) {
	f := newFixture(t)
	r := f.start("default")
	var markdown strings.Builder
	for _, n := range []int{2, 7, 1, 4, 6, 3, 5} {
		fmt.Fprintf(&markdown, "# %d\n\n%s%s\n\n", n, strings.Repeat("pool ", n), strings.Repeat("other ", 9-n))
	}
	r.commit(f.accepted("long", markdown.String()), f.accepted("unrelated", "Nothing."))
	results, err := New(f.service, bigCache).Find(t.Context(), r.Ref, Query{Text: "pool"})
	must(t, err)
	var got []string
	for _, hit := range results.Hits {
		got = append(got, hit.Heading)
	}
	if !slices.Equal(got, []string{"7", "6", "5", "4"}) {
		t.Errorf("the hits are under %q", got)
	}
}
