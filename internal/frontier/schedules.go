package frontier

import (
	"errors"
	"time"

	"go.uber.org/zap"

	"baleen/internal/retry"
	"baleen/internal/run/collection"
	"baleen/pkg/objstore"
)

const (
	scheduleInterval = 5 * time.Second
	// recheckInterval is the longest that a collection goes unread. Its version alone would miss one that was removed
	// and added again between two looks.
	recheckInterval = 10 * time.Minute
)

// lastLook is what the previous look at a collection found.
type lastLook struct {
	version int
	// idleUntil is when that version next needs a look.
	idleUntil time.Time
	failure   string
}

// watchSchedules starts the refreshes that are due, and finishes what a leader left undone.
func (ld *leader) watchSchedules() {
	looks := ld.runSchedules(nil, time.Now())
	for retry.Sleep(ld.draining, scheduleInterval) == nil {
		looks = ld.runSchedules(looks, time.Now())
	}
}

// runSchedules returns what to pass to the next call, so that an idle collection is not read each time.
func (ld *leader) runSchedules(previous map[collection.Ref]lastLook, now time.Time) map[collection.Ref]lastLook {
	versions, _ := ld.store.CollectionVersions(ld.draining, "") // watchStore reports a store that is down
	looks := map[collection.Ref]lastLook{}
	for ref, version := range versions {
		before := previous[ref]
		if before.version == version && now.Before(before.idleUntil) || ld.draining.Err() != nil {
			looks[ref] = before
			continue
		}
		idleUntil, err := ld.runSchedule(ref, now)
		look := lastLook{version: version, idleUntil: idleUntil}
		if err != nil && !errors.Is(err, objstore.ErrLocked) && ld.draining.Err() == nil {
			look.failure = err.Error()
		}
		if look.failure != "" && look.failure != before.failure {
			ld.log.Error("cannot refresh a collection",
				zap.String("collection", ref.Name), zap.String("tenant", ref.Tenant), zap.Error(err))
		}
		looks[ref] = look
	}
	return looks
}

func (ld *leader) runSchedule(ref collection.Ref, now time.Time) (idleUntil time.Time, _ error) {
	c, err := ld.store.UpdateCollection(ld.ctx, ref, func(c *collection.Stored) error {
		if c.Removing || !c.Due(now) {
			return nil
		}
		return ld.beginRefresh(c)
	})
	switch {
	case err != nil:
		return now, err
	case c.Removing:
		return now, ld.finishRemoval(&c)
	case c.Refreshing != "":
		return now, ld.driveRefresh(&c)
	case !c.NextAt.IsZero() && c.NextAt.Before(now.Add(recheckInterval)):
		return c.NextAt, nil
	}
	return now.Add(recheckInterval), nil
}
