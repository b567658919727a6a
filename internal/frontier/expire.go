package frontier

import (
	"errors"
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/run"
	"baleen/internal/runstore"
)

const (
	expiryInterval = time.Minute
	// expiryMemory is how long a run's time of expiry is remembered, and so how long a deletion that broke off may wait.
	expiryMemory = 6 * time.Hour
)

// watchLifetimes has a goroutine of its own, as reading or removing thousands of runs takes minutes.
func (t *term) watchLifetimes() {
	for due := t.expire(nil, time.Now()); bus.Sleep(t.leaving, expiryInterval) == nil; {
		due = t.expire(due, time.Now())
	}
}

// expire removes the runs whose time is up. It takes and returns when each of the others is next worth a read.
func (t *term) expire(due map[run.Ref]time.Time, now time.Time) map[run.Ref]time.Time {
	next := map[run.Ref]time.Time{}
	for _, ref := range t.marked(runstore.Expiring) {
		if next[ref] = due[ref]; now.Before(due[ref]) || t.live(ref) != nil {
			continue
		}
		switch info, err := t.store.Info(t.leaving, ref); {
		case errors.Is(err, runstore.ErrNotFound): // a deletion broke off
			t.remove(ref)
		case err != nil, info.ExpiresAt.IsZero():
		case now.After(info.ExpiresAt):
			t.remove(ref)
		default:
			next[ref] = now.Add(min(info.ExpiresAt.Sub(now), expiryMemory))
		}
	}
	return next
}

func (t *term) remove(ref run.Ref) {
	if err := t.store.Delete(t.leaving, ref); err != nil {
		t.log.Warn("cannot remove a run", zap.String("run_id", ref.ID), zap.Error(err))
		return
	}
	t.log.Info("run removed", zap.String("run_id", ref.ID), zap.String("tenant", ref.Tenant))
}
