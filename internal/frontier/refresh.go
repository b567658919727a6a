package frontier

import (
	"errors"
	"fmt"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

// refresh starts a refresh, or takes up the one under way, and returns its run. A repeated key gives the same run.
func (ld *leader) refresh(command *message.Command) (runID string, err error) {
	key := command.Key
	c, err := ld.store.UpdateCollection(ld.ctx, collectionOf(command), func(c *collection.Stored) error {
		if c.RunByKey[key] != "" {
			return nil
		}
		if command.SiteChanged { // a refresh under way may have passed the pages that changed
			c.Outdated = true
		}
		if err := ld.beginRefresh(c); err != nil {
			return err
		}
		c.Remember(key)
		return nil
	})
	if err != nil {
		return "", err
	}
	if earlier := c.RunByKey[key]; earlier != "" && earlier != c.Refreshing {
		return earlier, nil
	}
	return c.Refreshing, ld.driveRefresh(&c)
}

// beginRefresh chooses the run's id, unless a refresh is under way. The id is stored before the run is, so that
// whoever leads next creates the same run and no second one.
func (ld *leader) beginRefresh(c *collection.Stored) error {
	if c.Removing {
		return errRemoving
	}
	if c.Refreshing != "" {
		return nil
	}
	if _, err := ld.storedLogin(c); err != nil {
		return err
	}
	if err := ld.store.CheckAddress(ld.ctx, c.Ref); err != nil {
		return err
	}
	ld.mu.Lock()
	defer ld.mu.Unlock()
	if err := ld.checkRoom(c.Tenant, len(c.Request.URLs)); err != nil {
		return err
	}
	c.Begin(run.NewID(time.Now()), time.Now())
	return nil
}

// driveRefresh sees to it that the run of the refresh under way is driven, whether or not it exists yet.
func (ld *leader) driveRefresh(c *collection.Stored) error {
	ref := run.Ref{Tenant: c.Tenant, ID: c.Refreshing}
	_, err := ld.loadRun(ref, func() (*liveRun, error) { return ld.loadRefresh(c, ref) })
	if errors.Is(err, runstore.ErrNotFound) { // this call shared the load of another, who only takes runs over
		_, err = ld.loadRun(ref, func() (*liveRun, error) { return ld.loadRefresh(c, ref) })
	}
	if errors.Is(err, objstore.ErrLocked) { // another process on the same folder drives it
		return nil
	}
	if errors.Is(err, runstore.ErrDamaged) { // it can never end, and must not hold up later refreshes
		return errors.Join(err, ld.endRefresh(c.Ref, &run.Info{Ref: ref, Status: run.Damaged}, 0))
	}
	return err
}

func (ld *leader) loadRefresh(c *collection.Stored, ref run.Ref) (*liveRun, error) {
	command := &message.Command{Ref: ref, Collection: c.Name, Request: c.Request, LoginHeaders: c.LoginHeaders}
	if c.Login != nil {
		stored, err := ld.storedLogin(c)
		if err != nil {
			return nil, err
		}
		if command.Login, err = ld.cfg.SealKey.Seal(stored); err != nil {
			return nil, fmt.Errorf("sealing the collection's login: %w", err)
		}
	}
	lr, err := ld.takeOver(ref, command.Login, false)
	if !errors.Is(err, runstore.ErrNotFound) {
		return lr, err
	}
	command.Request.Since = c.Current.Run
	lr, err = ld.submit(command)
	if errors.Is(err, runstore.ErrDamaged) { // the current run is, so all is fetched afresh
		command.Request.Since = ""
		return ld.submit(command)
	}
	return lr, err
}

// finishRefresh brings a collection level with a run whose journal has its end. It is harmless to repeat. For an
// earlier run it restores the current one's pages, since a write of a leader who lost that run may have landed late.
func (ld *leader) finishRefresh(info *run.Info) error {
	ref := collection.Ref{Tenant: info.Tenant, Name: info.Collection}
	unlock := ld.lockCollection(ref)
	defer unlock()
	c, err := ld.store.Collection(ld.ctx, ref)
	switch {
	case errors.Is(err, runstore.ErrNoCollection), errors.Is(err, runstore.ErrBadCollection), c.Removing:
		return nil
	case err != nil:
		return err
	}
	lost := 0
	if c.Refreshing == info.ID {
		lost, err = ld.adopt(&c, info)
	} else {
		err = ld.restoreAddress(&c)
	}
	if err != nil {
		return err
	}
	return ld.endRefresh(ref, info, lost)
}

// adopt gives the address the pages of a refresh, unless that is passed over.
func (ld *leader) adopt(c *collection.Stored, info *run.Info) (lost int, err error) {
	current := ld.store.Records(ld.ctx, run.Ref{Tenant: c.Tenant, ID: c.Current.Run})
	lost, err = c.Lost(info, current, ld.store.Records(ld.ctx, info.Ref), ld.cfg.MaxStale)
	// A current run that cannot be read is not worth keeping.
	if err != nil && !errors.Is(err, runstore.ErrNotFound) && !errors.Is(err, runstore.ErrDamaged) {
		return 0, fmt.Errorf("comparing with the current run: %w", err)
	}
	if !c.Adopts(info, lost) {
		return lost, nil
	}
	return 0, ld.store.SyncAddress(ld.ctx, c.Ref, info)
}

func (ld *leader) restoreAddress(c *collection.Stored) error {
	current, err := ld.store.Info(ld.ctx, run.Ref{Tenant: c.Tenant, ID: c.Current.Run})
	if err == nil && current.Status != run.Damaged {
		err = ld.store.SyncAddress(ld.ctx, c.Ref, &current)
	}
	if errors.Is(err, runstore.ErrNotFound) || errors.Is(err, runstore.ErrDamaged) {
		return nil // the next refresh rebuilds the address
	}
	return err
}

// endRefresh records a refresh's end, and deletes the runs that are no longer kept.
func (ld *leader) endRefresh(ref collection.Ref, info *run.Info, lost int) error {
	c, err := ld.store.UpdateCollection(ld.ctx, ref, func(c *collection.Stored) error {
		c.End(info, lost)
		return nil
	})
	if err != nil {
		return err
	}
	var surplus []string
	for _, id := range c.Surplus() {
		if ld.findLive(run.Ref{Tenant: ref.Tenant, ID: id}) == nil { // or else at the next refresh
			surplus = append(surplus, id)
		}
	}
	if err := ld.deleteRuns(ref.Tenant, surplus); err != nil {
		return err
	}
	_, err = ld.store.UpdateCollection(ld.ctx, ref, func(c *collection.Stored) error {
		c.Forget(surplus...)
		return nil
	})
	return err
}
