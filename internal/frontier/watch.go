package frontier

import (
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

const (
	pollInterval = 2 * time.Second
	// adoptEvery is the number of polls from one search for unfinished runs to the next.
	adoptEvery = 3
	// creationTimeout is how long a run may be without a journal before it counts as a failed submission.
	creationTimeout      = 10 * time.Minute
	maxParallelTakeOvers = 4
)

// watchStore polls the flags in the system bucket, for runs to adopt and runs to cancel, and the exceptions.
func (ld *leader) watchStore() {
	var failed sync.Map
	for round, wasUp := 0, true; ld.draining.Err() == nil; round++ {
		if round%adoptEvery == 0 {
			ld.adoptUnfinished(&failed)
		}
		refs, err := ld.store.Flagged(ld.draining, runstore.CancelWanted, "")
		if up := err == nil; up != wasUp && ld.draining.Err() == nil {
			ld.reportStore(err)
			wasUp = up
		}
		for _, ref := range refs {
			if lr := ld.findLive(ref); lr != nil {
				ld.update(lr.state.Cancel)
			}
		}
		ld.reloadExceptions()
		_ = retry.Sleep(ld.draining, pollInterval)
	}
}

// flagged returns nothing while the store is down, which watchStore reports.
func (ld *leader) flagged(flag runstore.Flag) []run.Ref {
	refs, _ := ld.store.Flagged(ld.draining, flag, "")
	return refs
}

// owns says whether this frontier is responsible for a run.
func (ld *leader) owns(ref run.Ref) bool {
	_, assigned := ld.assigned.Load(ref)
	return assigned || ld.cfg.Service
}

// adoptUnfinished takes over the unfinished runs that nobody drives. failed holds those for which an error
// has been logged, so that it is logged once.
func (ld *leader) adoptUnfinished(failed *sync.Map) {
	for _, ref := range ld.flagged(runstore.NeedsRefinish) {
		if ld.owns(ref) && ld.findLive(ref) == nil {
			_ = ld.store.SetFlag(ld.draining, runstore.Unfinished, ref) // or else at the next call
		}
	}
	var loads errgroup.Group
	loads.SetLimit(maxParallelTakeOvers)
	for _, ref := range ld.flagged(runstore.Unfinished) {
		if !ld.owns(ref) {
			continue
		}
		loads.Go(func() error {
			err := ld.resume(ref, nil)
			switch {
			case err == nil, errors.Is(err, objstore.ErrLocked), ld.draining.Err() != nil:
				failed.Delete(ref)
			case errors.Is(err, runstore.ErrNotFound) && ld.lacksInfo(ref):
				if time.Since(run.TimeOf(ref.ID)) > creationTimeout {
					ld.remove(ref)
				}
			default:
				_, logged := failed.LoadOrStore(ref, true)
				if !logged {
					ld.log.Error("cannot take up a run", zap.String("run_id", ref.ID), zap.Error(err))
				}
			}
			return nil
		})
	}
	_ = loads.Wait()
}

// lacksInfo tells a failed submission from a run that has pages and has lost its journal's start.
func (ld *leader) lacksInfo(ref run.Ref) bool {
	_, err := ld.store.Info(ld.draining, ref)
	return errors.Is(err, runstore.ErrNotFound)
}
