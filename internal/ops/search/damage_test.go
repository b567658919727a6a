package search

import (
	"os"
	"path/filepath"
	"testing"

	"baleen/internal/run"
)

func TestADamagedPageIsLeftOutOfASearchAndCounted(t *testing.T) {
	f := newFixture(t)
	best, lost := f.accepted("best", "krill krill krill"), f.accepted("lost", "krill krill")
	r := f.start("default").commit(best, lost, f.accepted("sound", "krill and plankton")).end()
	indexedBefore := New(f.service, bigCache)
	r.paths(indexedBefore, "krill")
	must(t, os.WriteFile(filepath.Join(f.dir, r.ID, best.ObjectKey()), []byte("krill, forged"), 0o600))
	must(t, os.Remove(filepath.Join(f.dir, r.ID, lost.ObjectKey())))
	for _, s := range []*Searcher{indexedBefore, New(f.service, bigCache), New(f.service, 0)} {
		got, err := s.Find(t.Context(), r.Ref, Query{Text: "krill", Limit: 1})
		if err != nil || len(got.Hits) != 1 || got.Hits[0].URL != site+"sound" || got.Pages != 1 || got.Damaged != 2 {
			t.Errorf("%+v, %v", got, err)
		}
	}
}

func TestADamagedRunDoesNotHideThePagesOfOthers(t *testing.T) {
	f := newFixture(t)
	f.start("default").commit(f.accepted("a", "krill")).end()
	damaged := f.start("default").commit(f.accepted("b", "plankton")).end()
	must(t, os.Truncate(filepath.Join(f.dir, damaged.ID, run.JournalPrefix, "0000000001.json"), 5))
	page, err := New(f.service, bigCache).Lookup(t.Context(), run.Ref{Tenant: "default"}, site+"a")
	if err != nil || page.Markdown != "krill" {
		t.Errorf("%+v, %v", page, err)
	}
}
