package frontier

import (
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

const (
	pollInterval = 2 * time.Second
	// adoptEvery is the number of patrols from one search for unfinished runs to the next.
	adoptEvery = 3
	// creationTimeout is how long a run may be without a journal before it counts as a failed submission.
	creationTimeout      = 10 * time.Minute
	maxParallelTakeOvers = 4
)

// watchQueue publishes again the jobs that NATS has lost. A job leaves the queue only after its result
// has come. So once all that had reached the queue by some time has left it, any older job still out is lost.
func (t *leader) watchQueue() {
	var (
		checkpoint bus.QueueState
		// covered is the time before which every job was published by the checkpoint.
		covered time.Time
	)
	for last := time.Now(); retry.Sleep(t.draining, pollInterval) == nil; last = time.Now() {
		state, err := t.conn.QueueState(t.draining)
		if errors.Is(err, bus.ErrQueueGone) {
			if err = t.resetQueue(t.draining); err == nil {
				covered = time.Now()
			}
		}
		if err != nil {
			t.log.Debug("cannot read the job queue", zap.Error(err))
			continue
		}
		t.metrics.ready.Set(float64(state.Ready))
		if !covered.IsZero() && !state.Cleared(checkpoint) {
			continue
		}
		var lost []*message.Job
		t.update(func(time.Time) { lost = t.scheduler.Out(covered) })
		checkpoint, covered = state, last
		if len(lost) > 0 {
			t.log.Warn("NATS lost jobs; publishing them again", zap.Int("jobs", len(lost)))
			t.metrics.republished.Add(float64(len(lost)))
			t.publish(lost)
			covered = time.Time{} // this state does not have them yet
		}
	}
}

// watchStore acts on the marks in the system bucket.
func (t *leader) watchStore() {
	var complained sync.Map
	for round, wasUp := 0, true; t.draining.Err() == nil; round++ {
		if round%adoptEvery == 0 {
			t.adoptUnfinished(&complained)
		}
		if round == 0 {
			close(t.adopted)
		}
		refs, err := t.store.Flagged(t.draining, runstore.CancelWanted, "")
		if up := err == nil; up != wasUp && t.draining.Err() == nil {
			t.reportStore(err)
			wasUp = up
		}
		for _, ref := range refs {
			if l := t.findLive(ref); l != nil {
				t.update(l.state.Cancel)
			}
		}
		_ = retry.Sleep(t.draining, pollInterval)
	}
}

// flagged gives nothing while the store is away, which watchStore reports.
func (t *leader) flagged(mark runstore.Flag) []run.Ref {
	refs, _ := t.store.Flagged(t.draining, mark, "")
	return refs
}

func (t *leader) owns(ref run.Ref) bool {
	_, given := t.assigned.Load(ref)
	return given || t.cfg.Service
}

// adoptUnfinished takes up the unfinished runs that nobody holds. It complains of each one that it cannot, once.
func (t *leader) adoptUnfinished(complained *sync.Map) {
	for _, ref := range t.flagged(runstore.NeedsRefinish) {
		if t.owns(ref) && t.findLive(ref) == nil {
			_ = t.store.SetFlag(t.draining, runstore.Unfinished, ref) // or else at the next survey
		}
	}
	var loads errgroup.Group
	loads.SetLimit(maxParallelTakeOvers)
	for _, ref := range t.flagged(runstore.Unfinished) {
		if !t.owns(ref) {
			continue
		}
		loads.Go(func() error {
			_, err := t.loadRun(ref, func() (*liveRun, error) { return t.takeOver(ref, nil, false) })
			switch {
			case err == nil, errors.Is(err, objstore.ErrLocked), t.draining.Err() != nil:
				complained.Delete(ref)
			case errors.Is(err, runstore.ErrNotFound) && t.lacksInfo(ref):
				if time.Since(run.TimeOf(ref.ID)) > creationTimeout {
					t.remove(ref)
				}
			default:
				if _, before := complained.LoadOrStore(ref, true); !before {
					t.log.Error("cannot take up a run", zap.String("run_id", ref.ID), zap.Error(err))
				}
			}
			return nil
		})
	}
	_ = loads.Wait()
}

// lacksInfo tells a failed submission from a run that has pages and has lost its journal's start.
func (t *leader) lacksInfo(ref run.Ref) bool {
	_, err := t.store.Info(t.draining, ref)
	return errors.Is(err, runstore.ErrNotFound)
}
