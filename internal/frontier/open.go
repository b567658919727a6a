package frontier

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/frontier/schedule"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

// dailyRun returns the run that collects a tenant's single pages today, and creates it if need be.
func (ld *leader) dailyRun(tenant string) (*liveRun, error) {
	find := func() *liveRun { return ld.findDailyRun(tenant) }
	return ld.loadOnce("open/"+tenant, find, func() (*liveRun, error) {
		if err := ld.adoptDailyRun(tenant); err != nil {
			return nil, fmt.Errorf("taking up the day's run: %w", err)
		}
		if lr := find(); lr != nil {
			return lr, nil
		}
		command := &message.Command{Ref: run.Ref{Tenant: tenant, ID: run.NewID(time.Now())}}
		return ld.loadRun(command.Ref, func() (*liveRun, error) { return ld.create(command, run.KindOpen) })
	})
}

func (ld *leader) findDailyRun(tenant string) *liveRun {
	ld.mu.Lock()
	defer ld.mu.Unlock()
	for _, lr := range ld.runs {
		if lr.isActive(tenant, run.KindOpen) && time.Now().Before(deadline(&lr.info)) {
			return lr
		}
	}
	return nil
}

// adoptDailyRun takes up the day's run that an earlier leader left, which watchStore may not have reached yet.
func (ld *leader) adoptDailyRun(tenant string) error {
	refs, err := ld.store.Flagged(ld.ctx, runstore.Unfinished, tenant)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		if !ld.owns(ref) || ld.findLive(ref) != nil {
			continue
		}
		info, err := ld.store.Info(ld.ctx, ref)
		if err == nil && info.Kind == run.KindOpen && !info.Ended() && time.Now().Before(deadline(&info)) {
			err = ld.resume(ref, nil)
		}
		unusable := errors.Is(err, runstore.ErrNotFound) || errors.Is(err, runstore.ErrDamaged) ||
			errors.Is(err, runstore.ErrNewerFormat) || errors.Is(err, objstore.ErrLocked)
		if err != nil && !unusable {
			return err
		}
	}
	return nil
}

// open fetches one page in the tenant's daily run, and returns once its record is stored.
func (ld *leader) open(command *message.Command) (message.Reply, error) {
	timeUp := time.After(command.Wait)
	lr, err := ld.dailyRun(command.Tenant)
	if err != nil {
		return message.Reply{}, err
	}
	if err := ld.loadExceptions(command.Tenant); err != nil {
		return message.Reply{}, err
	}
	page := schedule.Page{ID: run.PageID(rand.Uint64()), Options: command.Request.PageOptions, Login: command.Login}
	if len(command.Request.URLs) == 1 {
		page.URL = command.Request.URLs[0]
	}
	stored := make(chan run.Record, 1)
	ld.update(func(now time.Time) {
		lr.callers[page.ID] = stored
		switch {
		case lr.state.Stopped():
			err = errRetry
		case lr.info.Held != "":
			err = errors.New(heldMessage)
		default:
			err = lr.state.Open(page, now)
		}
	})
	defer ld.update(func(time.Time) { delete(lr.callers, page.ID) })
	for err == nil {
		select {
		case record := <-stored:
			return message.Reply{Run: lr.ref.ID, Record: record}, nil
		case <-timeUp:
			ld.update(func(time.Time) { lr.state.Abandon(page.ID) })
		case <-lr.done:
			if len(stored) == 0 {
				err = errRetry
			}
		}
	}
	return message.Reply{}, err
}
