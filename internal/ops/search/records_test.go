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
		w := newWorld(t)
		twin, duplicate, held, skipped := w.accepted(
			"twin",
			"Krill.",
		), w.accepted(
			"copy",
			"",
		), w.accepted(
			"held",
			"A canary.",
		), w.accepted(
			"private",
			"",
		)
		duplicate.Outcome, duplicate.DuplicateOf, held.Outcome = run.Duplicate, twin.ID, run.Quarantined
		skipped.Refuse(reason.New(reason.RobotsDisallowed, ""))
		r, s := w.start("default"), New(w.desk, cache)
		for _, p := range []ops.Page{twin, duplicate, held, skipped, w.blocked("evil"), w.accepted("twin", "Krill, again.")} {
			if _, err := s.Page(t.Context(), r.Ref, p.ID); !apierr.Is(err, apierr.NotFound) {
				t.Errorf("%s before its commit: %v", p.URL, err)
			}
			want, err := w.desk.For(r.Tenant).Page(t.Context(), r.commit(p).ID, p.ID)
			must(t, err)
			if got, err := s.Page(t.Context(), r.Ref, p.ID); err != nil || !reflect.DeepEqual(got, want) || s.held() > cache {
				t.Errorf("with %d of %d bytes held: got %+v, %v, want %+v", s.held(), cache, got, err, want)
			}
		}
		_, stranger := s.Page(t.Context(), run.Ref{Tenant: "acme", ID: r.ID}, skipped.ID)
		r.journal.Close()
		must(t, w.runs.Delete(t.Context(), r.Ref))
		if _, deleted := s.Page(
			t.Context(),
			r.Ref,
			skipped.ID,
		); !apierr.Is(stranger, apierr.NotFound) ||
			!apierr.Is(deleted, apierr.NotFound) {
			t.Errorf("for another tenant: %v; once deleted: %v", stranger, deleted)
		}
	}
}

func TestReadingEachPageByIDReadsTheRecordsOnce(t *testing.T) {
	const batches = 20
	w := newWorld(t)
	r, s := w.start("default"), New(w.desk, bigCache)
	for i := range batches {
		r.commit(w.accepted(fmt.Sprint(i), "Krill."))
	}
	w.journalReads.Store(0)
	for id := range w.ids {
		_, err := s.Page(t.Context(), r.Ref, id+1)
		must(t, err)
	}
	if reads := w.journalReads.Load(); reads < batches || reads > 2*batches {
		t.Errorf("%d batches cost %d reads", batches, reads)
	}
}
