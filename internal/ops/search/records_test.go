package search

import (
	"fmt"
	"reflect"
	"testing"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

func TestAnIDGivesItsOwnRecordWhateverTheCacheHolds(t *testing.T) {
	for _, cache := range []int64{0, 8 * recordOverhead, bigCache} {
		f := newFixture(t)
		original := f.accepted("original", "Krill.")
		duplicate := f.accepted("copy", "")
		duplicate.Outcome, duplicate.DuplicateOf = run.Duplicate, original.ID
		held := f.accepted("held", "A canary.")
		held.Outcome = run.Quarantined
		skipped := f.accepted("private", "")
		skipped.Refuse(reason.New(reason.RobotsDisallowed, ""))
		r := f.start("default")
		s := New(f.service, cache)
		for _, p := range []ops.Page{
			original, duplicate, held, skipped, f.blocked("evil"), f.accepted("original", "Krill, again."),
		} {
			if _, err := s.Page(t.Context(), r.Ref, p.ID); !apierr.Is(err, apierr.NotFound) {
				t.Errorf("%s before its commit: %v", p.URL, err)
			}
			want, err := f.service.For(r.Tenant).Page(t.Context(), r.commit(p).ID, p.ID)
			must(t, err)
			got, err := s.Page(t.Context(), r.Ref, p.ID)
			if err != nil || !reflect.DeepEqual(got, want) || s.cachedBytes() > cache {
				t.Errorf("with %d of %d bytes held: got %+v, %v, want %+v", s.cachedBytes(), cache, got, err, want)
			}
		}
		_, stranger := s.Page(t.Context(), run.Ref{Tenant: "acme", ID: r.ID}, skipped.ID)
		r.journal.Close()
		must(t, f.runs.Delete(t.Context(), r.Ref))
		_, deleted := s.Page(t.Context(), r.Ref, skipped.ID)
		if !apierr.Is(stranger, apierr.NotFound) || !apierr.Is(deleted, apierr.NotFound) {
			t.Errorf("for another tenant: %v; once deleted: %v", stranger, deleted)
		}
	}
}

func TestReadingEachPageByIDReadsTheRecordsOnce(t *testing.T) {
	const batches = 20
	f := newFixture(t)
	r := f.start("default")
	s := New(f.service, bigCache)
	for i := range batches {
		r.commit(f.accepted(fmt.Sprint(i), "Krill."))
	}
	f.journalReads.Store(0)
	for id := range f.ids {
		_, err := s.Page(t.Context(), r.Ref, id+1)
		must(t, err)
	}
	if reads := f.journalReads.Load(); reads < batches || reads > 2*batches {
		t.Errorf("%d batches cost %d reads", batches, reads)
	}
}
