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
	patrolInterval = 2 * time.Second
	// surveyEvery is the number of patrols from one search for unfinished runs to the next.
	surveyEvery = 3
	// creationTime is how long a run may be without a journal before it counts as a failed submission.
	creationTime = 10 * time.Minute
	takeOvers    = 4
)

// watchQueue publishes again the jobs that NATS has lost. A job leaves the queue only after its result
// has come. So once all that had reached the queue by some time has left it, any older job still out is lost.
func (t *term) watchQueue() {
	var (
		checkpoint bus.QueueState
		// covered is the time before which every job was published by the checkpoint.
		covered time.Time
	)
	for last := time.Now(); retry.Sleep(t.leaving, patrolInterval) == nil; last = time.Now() {
		state, err := t.conn.QueueState(t.leaving)
		if errors.Is(err, bus.ErrQueueGone) {
			if err = t.resetQueue(t.leaving); err == nil {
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
		t.change(func(time.Time) { lost = t.core.Out(covered) })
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
func (t *term) watchStore() {
	var complained sync.Map
	for round, wasUp := 0, true; t.leaving.Err() == nil; round++ {
		if round%surveyEvery == 0 {
			t.survey(&complained)
		}
		if round == 0 {
			close(t.surveyed)
		}
		refs, err := t.store.Flagged(t.leaving, runstore.CancelWanted, "")
		if up := err == nil; up != wasUp && t.leaving.Err() == nil {
			t.reportStore(err)
			wasUp = up
		}
		for _, ref := range refs {
			if l := t.live(ref); l != nil {
				t.change(l.core.Cancel)
			}
		}
		_ = retry.Sleep(t.leaving, patrolInterval)
	}
}

// marked gives nothing while the store is away, which watchStore reports.
func (t *term) marked(mark runstore.Flag) []run.Ref {
	refs, _ := t.store.Flagged(t.leaving, mark, "")
	return refs
}

func (t *term) minds(ref run.Ref) bool {
	_, given := t.given.Load(ref)
	return given || t.cfg.Service
}

// survey takes up the unfinished runs that nobody holds. It complains of each one that it cannot, once.
func (t *term) survey(complained *sync.Map) {
	for _, ref := range t.marked(runstore.NeedsRefinish) {
		if t.minds(ref) && t.live(ref) == nil {
			_ = t.store.SetFlag(t.leaving, runstore.Unfinished, ref) // or else at the next survey
		}
	}
	var loads errgroup.Group
	loads.SetLimit(takeOvers)
	for _, ref := range t.marked(runstore.Unfinished) {
		if !t.minds(ref) {
			continue
		}
		loads.Go(func() error {
			_, err := t.loadRun(ref, func() (*liveRun, error) { return t.takeOver(ref, nil, false) })
			switch {
			case err == nil, errors.Is(err, objstore.ErrLocked), t.leaving.Err() != nil:
				complained.Delete(ref)
			case errors.Is(err, runstore.ErrNotFound) && t.lacksInfo(ref):
				if time.Since(run.TimeOf(ref.ID)) > creationTime {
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
func (t *term) lacksInfo(ref run.Ref) bool {
	_, err := t.store.Info(t.leaving, ref)
	return errors.Is(err, runstore.ErrNotFound)
}
