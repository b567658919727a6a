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

func (w *fixture) endedRun(t *leader, lifetime time.Duration) run.Ref {
	order := crawlOf("site", 1)
	order.Request.Lifetime = run.Duration(lifetime)
	w.acceptAll(t, w.submit(t, order), "text")
	return w.expectSound(t, order.Ref, 1).Ref
}

func TestARunGoesAfterItsLifetimeAndIsNotReadEachMinuteTillThen(t *testing.T) {
	w := newFixture(t)
	leader := w.leader()
	kept, passing := w.endedRun(leader, 0), w.endedRun(leader, time.Hour)
	var reads atomic.Int32
	w.objects.setHook(func(call, _, _ string) error {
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
	w := newFixture(t)
	leader := w.leader()
	ref := w.endedRun(leader, time.Hour)
	w.objects.setHook(func(call, _, _ string) error {
		if call == "get" {
			return objstore.ErrNotFound
		}
		return nil
	})
	leader.expire(nil, time.Now())
	w.objects.clearHook()
	w.expectSound(leader, ref, 1)
}

func TestADeletionThatBrokeOffIsFinished(t *testing.T) {
	w := newFixture(t)
	leader := w.leader()
	ref := w.endedRun(leader, 0)
	w.objects.setHook(func(call, _, _ string) error {
		if call == "remove" {
			return context.Canceled
		}
		return nil
	})
	if w.runs.Delete(t.Context(), ref) == nil {
		t.Fatal("the deletion did not break off")
	}
	w.objects.clearHook()
	leader.expire(nil, time.Now())
	w.expectGone(ref)
}

func TestARunCanBeDeletedFromAFullStore(t *testing.T) {
	w := newFixture(t)
	ref := w.endedRun(w.leader(), 0)
	w.objects.setHook(func(call, _, _ string) error {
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
	w := newFixture(t)
	leader, recent, old := w.leader(), crawlOf("site", 1), crawlOf("site", 1)
	old.ID = run.NewID(time.Now().Add(-2 * creationTimeout))
	w.objects.setHook(func(call, runID, _ string) error {
		if call == "add" && runID != "" {
			return errFull
		}
		return nil
	})
	for _, order := range []*message.Command{recent, old} {
		if problem := send(leader, order).Error; problem != message.StoreFailed {
			t.Fatalf("got %q", problem)
		}
	}
	leader.adoptUnfinished(new(sync.Map))
	w.expectGone(old.Ref)
	w.objects.clearHook()
	w.acceptAll(leader, w.submit(leader, recent), "text")
	w.expectSound(leader, recent.Ref, 1)
}

func TestARefusedRunIsToldWhichLimitItMet(t *testing.T) {
	w := newFixture(t)
	leader := w.leader()
	w.objects.setHook(func(call, _, _ string) error {
		if call == "create" {
			return objstore.ErrQuota
		}
		return nil
	})
	if problem := send(leader, crawlOf("site", 1)).Error; problem != message.BucketQuota {
		t.Errorf("with no bucket to be had: %q", problem)
	}
	w.objects.clearHook()
	for range leader.cfg.MaxRuns {
		w.submit(leader, crawlOf("site", 1))
	}
	if problem := send(leader, crawlOf("site", 1)).Error; problem != message.TooManyRuns {
		t.Errorf("past the tenant's runs: %q", problem)
	}
}
