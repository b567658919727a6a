package frontier

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v4"
	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/frontier/schedule"
	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

const (
	// batchDelay gathers results into a batch. Longer means fewer syncs and journal entries, and more to fetch
	// again after a crash.
	batchDelay = 200 * time.Millisecond
	// infoInterval is how far run.json may lag behind the journal.
	infoInterval = 2 * time.Second
	heldMessage  = "the store is not taking writes; the run goes on when it does"
)

// liveRun is a run that this leader drives. Its commitLoop does all its writing.
type liveRun struct {
	leader  *leader
	ref     run.Ref
	kind    run.Kind
	log     *zap.Logger
	journal *runstore.Journal
	recrawl *recrawl
	// commitWanted asks for a commit, and commitNow for one without the batchDelay.
	commitWanted, commitNow chan struct{}
	// done is closed when commitLoop has returned.
	done chan struct{}

	// The rest is guarded by leader.mu.
	state   *schedule.Run
	info    run.Info
	callers map[run.PageID]chan<- run.Record
	// backlog is the Markdown that waits for the store, in bytes. backlogReleased is closed and replaced when
	// it shrinks.
	backlog         int
	backlogReleased chan struct{}
}

// isActive says whether this is a tenant's run of a kind that still fetches. The caller holds leader.mu.
func (lr *liveRun) isActive(tenant string, kind run.Kind) bool {
	return lr.ref.Tenant == tenant && lr.kind == kind && !lr.state.Stopped()
}

func notify(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// requestCommit is called by the scheduler, under leader.mu, when the run has something to commit.
func (lr *liveRun) requestCommit() {
	notify(lr.commitWanted)
	if lr.kind == run.KindOpen || lr.state.Stopped() {
		notify(lr.commitNow)
	}
}

// commitLoop commits until the run has ended or is no longer this leader's, and then unloads it.
func (lr *liveRun) commitLoop() {
	err := lr.commitAll()
	if err == nil {
		err = lr.retryWrite(lr.finish)
	}
	lr.journal.Close()
	if err == nil {
		lr.leader.assigned.Delete(lr.ref)
		lr.log.Info("run ended", zap.String("status", string(lr.info.Status)))
	} else {
		lr.log.Info("leaving the run to the next leader", zap.Error(err))
		// A write of ours may have landed after a newer leader ended the run. The flag has the run finished again.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(lr.leader.ctx), 5*time.Second)
		defer cancel()
		_ = lr.leader.store.SetFlag(ctx, runstore.NeedsRefinish, lr.ref)
	}
	lr.leader.update(func(now time.Time) {
		lr.state.Drop(now)
		delete(lr.leader.runs, lr.ref.ID)
	})
	lr.leader.metrics.runs.Dec()
	close(lr.done)
}

func (lr *liveRun) commitAll() error {
	var refresh <-chan time.Time
	// storing is how long the last commit took. Results gathered meanwhile, so the next waits that much less.
	var storing time.Duration
	draining := lr.leader.draining
	for !lr.snapshot().Ended() {
		select {
		case <-refresh:
			refresh = nil
			_ = lr.journal.WriteInfo(lr.leader.ctx, lr.snapshot()) // the next commit finds out if the store is down
			continue
		case <-lr.commitWanted:
			select {
			case <-time.After(batchDelay - storing):
			case <-lr.commitNow:
			case <-draining.Done():
			}
		case <-draining.Done():
		}
		lr.leader.mu.Lock()
		commit := lr.state.Take(time.Now())
		taken := lr.backlog
		lr.leader.mu.Unlock()
		switch {
		case commit != nil:
			start := time.Now()
			if err := lr.commit(commit); err != nil {
				return err
			}
			storing = time.Since(start)
			if refresh == nil {
				refresh = time.After(infoInterval)
			}
		case draining.Err() != nil:
			return errors.Join(draining.Err(), lr.journal.WriteInfo(lr.leader.ctx, lr.snapshot()))
		}
		lr.releaseBacklog(taken)
	}
	return nil
}

func (lr *liveRun) snapshot() *run.Info {
	lr.leader.mu.Lock()
	defer lr.leader.mu.Unlock()
	info := lr.info.Clone()
	info.Held = ""
	return &info
}

func (lr *liveRun) commit(commit *schedule.Commit) error {
	if commit.Stop != nil && commit.Stop.Status != run.Complete {
		// If either is lost, some pages are fetched for nothing.
		_ = lr.leader.conn.PurgeJobs(lr.leader.ctx, lr.ref.ID)
		_ = lr.leader.conn.Announce(message.StoppedSubject, lr.ref.ID)
	}
	objects, err := lr.prepareObjects(commit)
	if err != nil {
		return err
	}
	start := time.Now()
	err = lr.retryWrite(func() error { return lr.journal.Commit(lr.leader.ctx, &commit.Batch, objects) })
	if err != nil {
		return fmt.Errorf("committing a batch: %w", err)
	}
	lr.leader.metrics.commits.Observe(time.Since(start).Seconds())
	for i := range commit.Records {
		lr.reportRecord(&commit.Records[i])
	}
	lr.leader.update(func(time.Time) {
		lr.state.Saved(commit)
		lr.info.Apply(&commit.Batch)
		for i := range commit.Records {
			if caller := lr.callers[commit.Records[i].ID]; caller != nil {
				caller <- commit.Records[i]
			}
		}
	})
	return nil
}

// prepareObjects completes a commit's records, and returns what must be stored before them.
func (lr *liveRun) prepareObjects(commit *schedule.Commit) (objects []objstore.Object, err error) {
	for i := range commit.Records {
		record := &commit.Records[i]
		record.Change, record.LastContentIn = "", "" // a worker may not set these
		lr.recrawl.compare(record)
		lr.recrawl.countMiss(record)
		var data []byte
		switch record.Outcome {
		case run.Accepted:
			data = run.EncodePage(record, commit.Markdown[i])
		case run.Quarantined:
			data = run.EncodePage(record, commit.Markdown[i])
			record.Content = run.Content{
				Key: record.Key, SourceHash: record.SourceHash, MarkdownHash: record.MarkdownHash,
			}
		case run.Blocked:
			if data, err = runstore.Marshal(record); err != nil {
				return nil, fmt.Errorf("encoding a blocked page's record: %w", err)
			}
		default:
			continue
		}
		commit.Markdown[i] = nil
		objects = append(objects, objstore.Object{Key: record.ObjectKey(), Data: data})
	}
	return objects, nil
}

// retryWrite repeats a write until it succeeds, another leader has the run, or the run is found damaged. Meanwhile
// the run is held: it fetches nothing, and its status says why.
func (lr *liveRun) retryWrite(write func() error) error {
	held := false
	err := backoff.RetryNotify(func() error {
		err := write()
		if errors.Is(err, runstore.ErrFenced) || errors.Is(err, runstore.ErrNotFound) ||
			errors.Is(err, runstore.ErrDamaged) {
			return backoff.Permanent(err)
		}
		return err
	}, retry.Forever(lr.leader.ctx), func(err error, _ time.Duration) {
		if !held {
			held = true
			lr.log.Error("holding the run: "+heldMessage, zap.Error(err))
			lr.leader.metrics.held.Inc()
			lr.leader.update(func(time.Time) {
				lr.state.Hold()
				lr.info.Held = heldMessage
			})
		}
	})
	if held {
		lr.leader.metrics.held.Dec()
		lr.leader.update(func(time.Time) { lr.info.Held = "" })
	}
	return err
}

func (lr *liveRun) finish() error {
	ctx, info := lr.leader.ctx, lr.snapshot()
	// This comes first, so that whoever sees the run ended finds its collection up to date.
	if info.Collection != "" {
		if err := lr.leader.finishRefresh(info); err != nil {
			return fmt.Errorf("updating the run's collection: %w", err)
		}
	}
	if err := lr.journal.Finish(ctx, info); err != nil {
		return fmt.Errorf("finishing the run: %w", err)
	}
	if lr.leader.cfg.OnEnd != nil {
		if err := lr.leader.cfg.OnEnd(ctx, info); err != nil {
			return fmt.Errorf("announcing the run's end: %w", err)
		}
	}
	return lr.leader.store.ClearFlags(ctx, lr.ref, runstore.CancelWanted, runstore.Unfinished)
}
