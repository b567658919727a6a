package ops

import (
	"context"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/bus/message"
	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
)

const (
	// pollInterval is for a run that another process drives, whose run.json is all there is to watch.
	pollInterval = 200 * time.Millisecond
	// cancelWait is how long Cancel waits for the run to end.
	cancelWait = 10 * time.Second
)

// Info returns a run as it is stored, which is a few seconds behind while it runs.
func (t Tenant) Info(ctx context.Context, id string) (run.Info, error) {
	info, err := t.service.store.Info(ctx, t.Ref(id))
	return info, publicError(err, "run")
}

// Status returns a run as it is now. With a wait, it returns when the run has ended or the wait is over.
func (t Tenant) Status(ctx context.Context, id string, wait time.Duration) (run.Info, error) {
	deadline := time.Now().Add(wait)
	for {
		command := &message.Command{Op: message.Status, Ref: t.Ref(id), Wait: time.Until(deadline)}
		reply, _ := t.service.sendOnce(ctx, command) // without a leader, the store answers
		if reply.Info != nil {
			return t.service.withStored(ctx, *reply.Info), nil
		}
		info, err := t.Info(ctx, id)
		if err != nil || info.Ended() || !time.Now().Before(deadline) {
			return info, err
		}
		if err := retry.Sleep(ctx, min(pollInterval, time.Until(deadline))); err != nil {
			return info, err
		}
	}
}

// withStored adds the bulky parts of run.json if it can: a held run must say so while the store is down.
func (s *Service) withStored(ctx context.Context, live run.Info) run.Info {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if stored, err := s.store.Info(ctx, live.Ref); err == nil {
		live.Request, live.Sources = stored.Request, stored.Sources
	}
	return live
}

// List returns up to limit runs, newest first, from after the run named before. more says that older ones exist.
func (t Tenant) List(ctx context.Context, before string, limit int) (runs []run.Info, more bool, err error) {
	return t.service.store.List(ctx, t.Name, before, limit)
}

// Cancel stops a run, and returns it once it has ended, or as it is after ten seconds.
func (t Tenant) Cancel(ctx context.Context, id string) (run.Info, error) {
	info, err := t.Status(ctx, id, 0)
	if err != nil || info.Ended() {
		return info, err
	}
	_, err = t.service.send(ctx, &message.Command{Op: message.Cancel, Ref: t.Ref(id)})
	damaged, found := t.foundDamaged(ctx, id, err)
	if found {
		return damaged, nil
	}
	if apierr.Is(err, apierr.Conflict) {
		// Another local command holds the run, and looks for this flag.
		err = t.service.store.SetFlag(ctx, runstore.CancelWanted, t.Ref(id))
	}
	if err != nil {
		return info, err
	}
	return t.Status(ctx, id, cancelWait)
}

// foundDamaged returns the run if a command failed because the leader found its journal damaged.
func (t Tenant) foundDamaged(ctx context.Context, id string, failure error) (info run.Info, found bool) {
	if failure == nil {
		return info, false
	}
	info, err := t.Info(ctx, id)
	return info, err == nil && info.Status == run.Damaged
}

// requireOver refuses a run that is still going, with a message. One that damage keeps from ending is over.
func (t Tenant) requireOver(ctx context.Context, info *run.Info, refusal string) error {
	if info.Ended() {
		return nil
	}
	reply, _ := t.service.sendOnce(ctx, &message.Command{Op: message.Status, Ref: info.Ref})
	if reply.Info == nil { // no leader has the run
		stuck, err := t.service.store.CannotEnd(ctx, info.Ref)
		if err != nil || stuck {
			return publicError(err, "run")
		}
	}
	return apierr.Errorf(apierr.Conflict, "%s", refusal)
}

// Delete removes a run that has ended or is damaged, and has the workers remove its raw pages.
func (t Tenant) Delete(ctx context.Context, id string) error {
	info, err := t.Status(ctx, id, 0)
	if err != nil {
		return err
	}
	if err := t.requireOver(ctx, &info, "the run is still going: cancel it first"); err != nil {
		return err
	}
	if info.Collection != "" {
		if err := t.leaveCollection(ctx, &info); err != nil {
			return err
		}
	}
	if err := t.service.store.Delete(ctx, t.Ref(id)); err != nil {
		return err
	}
	if t.service.conn != nil {
		_ = t.service.conn.Announce(message.DeletedSubject, id) // a worker that misses it asks later
	}
	return nil
}

// Verify checks every object of a run that has ended against its manifest, and rebuilds what it can.
func (t Tenant) Verify(ctx context.Context, id string) (runstore.Verification, error) {
	info, err := t.Info(ctx, id)
	if err != nil {
		return runstore.Verification{}, err
	}
	if err := t.requireOver(ctx, &info, "the run has not ended, so it has no manifest yet"); err != nil {
		return runstore.Verification{}, err
	}
	verification, err := t.service.store.Verify(ctx, &info)
	return verification, publicError(err, "run")
}
