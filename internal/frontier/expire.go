package frontier

import (
	"time"

	"go.uber.org/zap"

	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
)

const expiryInterval = time.Minute

// watchLifetimes has a goroutine of its own, as reading or removing thousands of runs takes minutes.
func (t *leader) watchLifetimes() {
	for times := t.expire(nil, time.Now()); retry.Sleep(t.draining, expiryInterval) == nil; {
		times = t.expire(times, time.Now())
	}
}

// expire removes the runs whose time is up. It takes and returns the times that it knows, so that it reads each run once.
func (t *leader) expire(known map[run.Ref]time.Time, now time.Time) map[run.Ref]time.Time {
	for _, ref := range t.flagged(runstore.Deleting) {
		t.remove(ref)
	}
	times := map[run.Ref]time.Time{}
	for _, ref := range t.flagged(runstore.Expiring) {
		at := known[ref]
		if at.IsZero() {
			// A run that is not found stays: a proxy may answer 404 for a store that is down.
			info, _ := t.store.Info(t.draining, ref)
			at = info.ExpiresAt
		}
		if times[ref] = at; !at.IsZero() && now.After(at) && t.findLive(ref) == nil {
			t.remove(ref)
		}
	}
	return times
}

func (t *leader) remove(ref run.Ref) {
	if err := t.store.Delete(t.draining, ref); err != nil {
		t.log.Warn("cannot remove a run", zap.String("run_id", ref.ID), zap.Error(err))
		return
	}
	t.log.Info("run removed", zap.String("run_id", ref.ID), zap.String("tenant", ref.Tenant))
}
