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

func (f *fixture) endedRun(ld *leader, lifetime time.Duration) run.Ref {
	command := crawlOf("site", 1)
	command.Request.Lifetime = run.Duration(lifetime)
	f.acceptAll(ld, f.submit(ld, command), "text")
	return f.expectSound(ld, command.Ref, 1).Ref
}

func TestARunGoesAfterItsLifetimeAndIsNotReadEachMinuteTillThen(t *testing.T) {
	f := newFixture(t)
	leader := f.leader()
	kept, expiring := f.endedRun(leader, 0), f.endedRun(leader, time.Hour)
	var reads atomic.Int32
	f.objects.setHook(func(call, _, _ string) error {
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
	f.expectSound(leader, expiring, 1)
	leader.expire(times, time.Now().Add(time.Hour+time.Second))
	f.expectGone(expiring)
	f.expectSound(leader, kept, 1)
}

func TestARunThatTheStoreFailsToFindIsNotTakenForExpired(t *testing.T) {
	f := newFixture(t)
	leader := f.leader()
	ref := f.endedRun(leader, time.Hour)
	f.objects.setHook(func(call, _, _ string) error {
		if call == "get" {
			return objstore.ErrNotFound
		}
		return nil
	})
	leader.expire(nil, time.Now())
	f.objects.clearHook()
	f.expectSound(leader, ref, 1)
}

func TestADeletionThatBrokeOffIsFinished(t *testing.T) {
	f := newFixture(t)
	leader := f.leader()
	ref := f.endedRun(leader, 0)
	f.objects.setHook(func(call, _, _ string) error {
		if call == "remove" {
			return context.Canceled
		}
		return nil
	})
	if f.runs.Delete(t.Context(), ref) == nil {
		t.Fatal("the deletion did not break off")
	}
	f.objects.clearHook()
	leader.expire(nil, time.Now())
	f.expectGone(ref)
}

func TestARunCanBeDeletedFromAFullStore(t *testing.T) {
	f := newFixture(t)
	ref := f.endedRun(f.leader(), 0)
	f.objects.setHook(func(call, _, _ string) error {
		if call != "remove" {
			return errFull
		}
		return nil
	})
	if err := f.runs.Delete(t.Context(), ref); err != nil {
		t.Fatal(err)
	}
	f.expectGone(ref)
}

func TestASubmissionThatFailedIsClearedAwayOnceItIsOld(t *testing.T) {
	f := newFixture(t)
	leader, recent, old := f.leader(), crawlOf("site", 1), crawlOf("site", 1)
	old.ID = run.NewID(time.Now().Add(-2 * creationTimeout))
	f.objects.setHook(func(call, runID, _ string) error {
		if call == "add" && runID != "" {
			return errFull
		}
		return nil
	})
	for _, command := range []*message.Command{recent, old} {
		if code := send(leader, command).Error; code != message.StoreFailed {
			t.Fatalf("got %q", code)
		}
	}
	leader.adoptUnfinished(new(sync.Map))
	f.expectGone(old.Ref)
	f.objects.clearHook()
	f.acceptAll(leader, f.submit(leader, recent), "text")
	f.expectSound(leader, recent.Ref, 1)
}

func TestARefusedRunIsToldWhichLimitItMet(t *testing.T) {
	f := newFixture(t)
	leader := f.leader()
	f.objects.setHook(func(call, _, _ string) error {
		if call == "create" {
			return objstore.ErrQuota
		}
		return nil
	})
	if code := send(leader, crawlOf("site", 1)).Error; code != message.BucketQuota {
		t.Errorf("with no bucket to be had: %q", code)
	}
	f.objects.clearHook()
	for range leader.cfg.MaxRuns {
		f.submit(leader, crawlOf("site", 1))
	}
	if code := send(leader, crawlOf("site", 1)).Error; code != message.TooManyRuns {
		t.Errorf("past the tenant's runs: %q", code)
	}
}
