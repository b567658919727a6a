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
	// cancelWait is how long Cancel waits for the run to be wound up.
	cancelWait = 10 * time.Second
)

// Info returns a run as it is stored, which is a few seconds behind while it runs.
func (d *Service) Info(ctx context.Context, ref run.Ref) (run.Info, error) {
	info, err := d.store.Info(ctx, ref)
	return info, publicError(err, "run")
}

// Status returns a run as it is now. With a wait, it returns when the run has ended or the wait is over.
func (d *Service) Status(ctx context.Context, ref run.Ref, wait time.Duration) (run.Info, error) {
	for deadline := time.Now().Add(wait); ; {
		answer, _ := d.sendOnce(ctx, &message.Command{Op: message.Status, Ref: ref, Wait: time.Until(deadline)})
		if live := answer.Info; live != nil {
			return d.withStored(ctx, *live), nil
		}
		info, err := d.Info(ctx, ref)
		if err != nil || info.Ended() || !time.Now().Before(deadline) {
			return info, err
		}
		if err := retry.Sleep(ctx, min(pollInterval, time.Until(deadline))); err != nil {
			return info, err
		}
	}
}

// withStored adds the bulky parts of run.json if it can: a held run must say so while the store is down.
func (d *Service) withStored(ctx context.Context, live run.Info) run.Info {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if stored, err := d.store.Info(ctx, live.Ref); err == nil {
		live.Request, live.Sources = stored.Request, stored.Sources
	}
	return live
}

// List returns up to limit runs, newest first, from after the run named before. more says that older ones exist.
func (d *Service) List(ctx context.Context, tenant, before string, limit int) (runs []run.Info, more bool, err error) {
	return d.store.List(ctx, tenant, before, limit)
}

// Cancel stops a run, and returns it once it has ended, or as it is after ten seconds.
func (d *Service) Cancel(ctx context.Context, ref run.Ref) (run.Info, error) {
	info, err := d.Status(ctx, ref, 0)
	if err != nil || info.Ended() {
		return info, err
	}
	if _, err = d.send(ctx, &message.Command{Op: message.Cancel, Ref: ref}); apierr.Is(err, apierr.Conflict) {
		// Another local command holds the run, and looks for this mark.
		err = d.store.SetFlag(ctx, runstore.CancelWanted, ref)
	}
	if err != nil {
		return info, err
	}
	return d.Status(ctx, ref, cancelWait)
}

// Delete removes a run that has ended.
func (d *Service) Delete(ctx context.Context, ref run.Ref) error {
	info, err := d.Status(ctx, ref, 0)
	if err != nil {
		return err
	}
	if !info.Ended() {
		return apierr.Errorf(apierr.Conflict, "the run is still going: cancel it first")
	}
	return d.store.Delete(ctx, ref)
}

// Verify checks every object of a run that has ended against its manifest.
func (d *Service) Verify(ctx context.Context, ref run.Ref) (runstore.Verification, error) {
	info, err := d.Info(ctx, ref)
	if err != nil {
		return runstore.Verification{}, err
	}
	if !info.Ended() {
		return runstore.Verification{}, apierr.Errorf(apierr.Conflict, "the run has not ended, so it has no manifest yet")
	}
	verification, err := d.store.Verify(ctx, &info)
	return verification, publicError(err, "run")
}
