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
	if apierr.Is(err, apierr.Conflict) {
		// Another local command holds the run, and looks for this flag.
		err = t.service.store.SetFlag(ctx, runstore.CancelWanted, t.Ref(id))
	}
	if err != nil {
		return info, err
	}
	return t.Status(ctx, id, cancelWait)
}

// Delete removes a run that has ended, and has the workers remove its raw pages.
func (t Tenant) Delete(ctx context.Context, id string) error {
	info, err := t.Status(ctx, id, 0)
	if err != nil {
		return err
	}
	if !info.Ended() {
		return apierr.Errorf(apierr.Conflict, "the run is still going: cancel it first")
	}
	if err := t.service.store.Delete(ctx, t.Ref(id)); err != nil {
		return err
	}
	if t.service.conn != nil {
		_ = t.service.conn.Announce(message.DeletedSubject, id) // a worker that misses it asks later
	}
	return nil
}

// Verify checks every object of a run that has ended against its manifest.
func (t Tenant) Verify(ctx context.Context, id string) (runstore.Verification, error) {
	info, err := t.Info(ctx, id)
	if err != nil {
		return runstore.Verification{}, err
	}
	if !info.Ended() {
		return runstore.Verification{}, apierr.Errorf(apierr.Conflict, "the run has not ended, so it has no manifest yet")
	}
	verification, err := t.service.store.Verify(ctx, &info)
	return verification, publicError(err, "run")
}
