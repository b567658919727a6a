package frontier

import (
	"errors"
	"fmt"
	"time"

	"baleen/internal/bus/message"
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
