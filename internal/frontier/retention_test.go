package frontier

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/objstore"
)

func (w *world) endedRun(t *term, lifetime time.Duration) run.Ref {
	order := crawlOf("site", 1)
	order.Request.Lifetime = run.Duration(lifetime)
	w.acceptAll(t, w.submit(t, order), "text")
	return w.expectSound(t, order.Ref, 1).Ref
}

func TestARunGoesAfterItsLifetimeAndIsNotReadEachMinuteTillThen(t *testing.T) {
	w := newWorld(t)
	leader := w.leader()
	kept, passing := w.endedRun(leader, 0), w.endedRun(leader, time.Hour)
	var reads atomic.Int32
	w.objects.on(func(call, _, _ string) error {
		if call == "get" {
			reads.Add(1)
		}
		return nil
	})
	var times map[run.Ref]time.Time
	for minute := range time.Duration(50) {
		times = leader.expire(times, time.Now().Add(minute*time.Minute))
	}
	if reads.Load() != 1 {
		t.Errorf("%d reads", reads.Load())
	}
	w.expectSound(leader, passing, 1)
	leader.expire(times, time.Now().Add(time.Hour+time.Second))
	w.expectGone(passing)
	w.expectSound(leader, kept, 1)
}

func TestARunThatTheStoreFailsToFindIsNotTakenForExpired(t *testing.T) {
	w := newWorld(t)
	leader := w.leader()
	ref := w.endedRun(leader, time.Hour)
	w.objects.on(func(call, _, _ string) error {
		if call == "get" {
			return objstore.ErrNotFound
		}
		return nil
	})
	leader.expire(nil, time.Now())
	w.objects.mend()
	w.expectSound(leader, ref, 1)
}

func TestADeletionThatBrokeOffIsFinished(t *testing.T) {
	w := newWorld(t)
	leader := w.leader()
	ref := w.endedRun(leader, 0)
	w.objects.on(func(call, _, _ string) error {
		if call == "remove" {
			return context.Canceled
		}
		return nil
	})
	if w.runs.Delete(t.Context(), ref) == nil {
		t.Fatal("the deletion did not break off")
	}
	w.objects.mend()
	leader.expire(nil, time.Now())
	w.expectGone(ref)
}

func TestARunCanBeDeletedFromAFullStore(t *testing.T) {
	w := newWorld(t)
	ref := w.endedRun(w.leader(), 0)
	w.objects.on(func(call, _, _ string) error {
		if call != "remove" {
			return errFull
		}
		return nil
	})
	if err := w.runs.Delete(t.Context(), ref); err != nil {
		t.Fatal(err)
	}
	w.expectGone(ref)
}

func TestASubmissionThatFailedIsClearedAwayOnceItIsOld(t *testing.T) {
	w := newWorld(t)
	leader, recent, old := w.leader(), crawlOf("site", 1), crawlOf("site", 1)
	old.ID = run.NewID(time.Now().Add(-2 * creationTime))
	w.objects.on(func(call, runID, _ string) error {
		if call == "add" && runID != "" {
			return errFull
		}
		return nil
	})
	for _, order := range []*message.Command{recent, old} {
		if problem := ask(leader, order).Error; problem != message.StoreFailed {
			t.Fatalf("got %q", problem)
		}
	}
	leader.survey(new(sync.Map))
	w.expectGone(old.Ref)
	w.objects.mend()
	w.acceptAll(leader, w.submit(leader, recent), "text")
	w.expectSound(leader, recent.Ref, 1)
}

func TestARefusedRunIsToldWhichLimitItMet(t *testing.T) {
	w := newWorld(t)
	leader := w.leader()
	w.objects.on(func(call, _, _ string) error {
		if call == "create" {
			return objstore.ErrQuota
		}
		return nil
	})
	if problem := ask(leader, crawlOf("site", 1)).Error; problem != message.BucketQuota {
		t.Errorf("with no bucket to be had: %q", problem)
	}
	w.objects.mend()
	for range leader.cfg.MaxRuns {
		w.submit(leader, crawlOf("site", 1))
	}
	if problem := ask(leader, crawlOf("site", 1)).Error; problem != message.TooManyRuns {
		t.Errorf("past the tenant's runs: %q", problem)
	}
}
