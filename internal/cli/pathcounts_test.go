package cli

import (
	"slices"
	"testing"
)

func TestCountsStartAtTheFolderWhereURLsPart(t *testing.T) {
	got := countByPath([]string{
		"https://a.test/docs/2.4/", "https://a.test/docs/2.4/de/x", "https://a.test/docs/2.4/de/y?next=/a/b",
		"https://a.test/docs/2.4/en/mod/x", "https://a.test/docs/2.4/en/mod/y", "https://a.test/docs/2.4/en/z",
		"https://a.test/docs/2.4/fr/x", "https://b.test/blog/x", "https://b.test/blog/y",
	})
	want := []pathCount{
		{"https://a.test/", 0, 7}, {"/docs/2.4/en/", 1, 3}, {"/docs/2.4/en/mod/", 2, 2}, {"/docs/2.4/de/", 1, 2},
		{"https://b.test/", 0, 2}, {"/blog/", 1, 2},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
