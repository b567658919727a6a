package search

import (
	"fmt"
	"testing"
	"time"

	"baleen/internal/run"
)

// opened returns a run of single pages with one journal entry for each, as a server writes it.
func (f *fixture) opened(pages int) *testRun {
	r := &testRun{Ref: run.Ref{Tenant: "default", ID: run.NewID(time.Now())}, f: f}
	r.info = run.Info{Ref: r.Ref, Kind: run.KindOpen, Status: run.Running, Indexed: true}
	var err error
	r.journal, err = f.runs.Create(f.t.Context(), &r.info, nil, "test")
	must(f.t, err)
	f.t.Cleanup(r.journal.Close)
	for n := range pages {
		r.commit(f.accepted(fmt.Sprint(n), "krill"))
	}
	return r
}

func TestReadingAnOpenedPageByItsIdReadsNoMoreOfALongJournal(t *testing.T) {
	f := newFixture(t)
	r := f.opened(20)
	s := New(f.service, bigCache)
	byID, err := s.Page(t.Context(), r.Ref, f.ids)
	must(t, err)
	inAnyRun, err := s.Lookup(t.Context(), run.Ref{Tenant: "default"}, f.ids.String())
	must(t, err)
	if byID.Markdown != "krill" || inAnyRun.URL != site+"19" || f.journalReads.Load() > 4 {
		t.Errorf("%+v and %+v, with %d entries read", byID, inAnyRun, f.journalReads.Load())
	}
}

// BenchmarkPageAfterOpens reads pages by id, with nothing cached, after 20,000 opens into a directory store.
func BenchmarkPageAfterOpens(b *testing.B) {
	const opens = 20_000
	f := newFixture(b)
	r := f.opened(opens)
	for n := 0; b.Loop(); n++ {
		_, err := New(f.service, bigCache).Page(b.Context(), r.Ref, run.PageID(opens-n*997%opens))
		must(b, err)
	}
}
