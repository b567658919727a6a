package frontier

import (
	"strings"
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
)

const expiryInterval = time.Minute

// watchLifetimes has a goroutine of its own, as reading or removing thousands of runs takes minutes.
func (ld *leader) watchLifetimes() {
	times := ld.expire(nil, time.Now())
	for retry.Sleep(ld.draining, expiryInterval) == nil {
		times = ld.expire(times, time.Now())
	}
}

// expire removes the runs whose lifetime is over. It returns the expiry times that it has read, to be passed to
// the next call, so that each run is read once.
func (ld *leader) expire(known map[run.Ref]time.Time, now time.Time) map[run.Ref]time.Time {
	for _, ref := range ld.flagged(runstore.Deleting) {
		ld.remove(ref)
	}
	times := map[run.Ref]time.Time{}
	for _, ref := range ld.flagged(runstore.Expiring) {
		at := known[ref]
		if at.IsZero() {
			// A run that is not found stays: a proxy may answer 404 for a store that is down.
			info, _ := ld.store.Info(ld.draining, ref)
			at = info.ExpiresAt
		}
		times[ref] = at
		if !at.IsZero() && now.After(at) && ld.findLive(ref) == nil {
			ld.remove(ref)
		}
	}
	return times
}

func (ld *leader) remove(ref run.Ref) {
	if err := ld.deleteRun(ref); err != nil {
		ld.log.Warn("cannot remove a run", zap.String("run_id", ref.ID), zap.Error(err))
	}
}

func (ld *leader) deleteRun(ref run.Ref) error {
	if err := ld.store.Delete(ld.draining, ref); err != nil {
		return err
	}
	_ = ld.conn.Announce(message.DeletedSubject, ref.ID) // a worker that misses it asks later
	ld.log.Info("run removed", zap.String("run_id", ref.ID), zap.String("tenant", ref.Tenant))
	return nil
}

// handleTombstones tells a worker which of the runs whose raw pages it keeps were deleted.
func (ld *leader) handleTombstones(runIDs []byte) ([]byte, error) {
	deleted, err := ld.store.Deleted(ld.draining, strings.Fields(string(runIDs)))
	return []byte(strings.Join(deleted, " ")), err
}
