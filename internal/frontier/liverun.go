package frontier

import (
	"context"
	"errors"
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
	// batchDelay gathers results into a batch. Longer means fewer syncs and journal entries, and more to fetch again after a crash.
	batchDelay = 200 * time.Millisecond
	// infoInterval is how far run.json may lag behind the journal.
	infoInterval = 2 * time.Second
	heldMessage  = "the store is not taking writes; the run goes on when it does"
)

// liveRun is a run that this term owns. Its keeper goroutine does all its writing.
type liveRun struct {
	leader  *leader
	ref     run.Ref
	kind    run.Kind
	log     *zap.Logger
	journal *runstore.Journal
	recrawl *recrawl
	// commitWanted asks for a commit, and hurry for one with no linger.
	commitWanted, commitNow chan struct{}
	// done is closed when the keeper has left.
	done chan struct{}

	// The rest is guarded by t.mu.
	state   *schedule.Run
	info    run.Info
	callers map[run.PageID]chan<- run.Record
	// backlog is the Markdown that waits for the store, in bytes. eased is closed and replaced when it shrinks.
	backlog         int
	backlogReleased chan struct{}
}

func notify(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// requestCommit is the state machine's call, under t.mu.
func (l *liveRun) requestCommit() {
	notify(l.commitWanted)
	if l.kind == run.KindOpen || l.state.Stopped() {
		notify(l.commitNow)
	}
}

// commitLoop commits until the run has ended or is no longer this term's.
func (l *liveRun) commitLoop() {
	err := l.commitAll()
	if err == nil {
		err = l.retryWrite(l.finish)
	}
	l.journal.Close()
	if err == nil {
		l.leader.assigned.Delete(l.ref)
		l.log.Info("run ended", zap.String("status", string(l.info.Status)))
	} else {
		l.log.Info("leaving the run to the next leader", zap.Error(err))
		// A write of ours may have landed after a newer leader ended the run. This has it put right.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(l.leader.ctx), 5*time.Second)
		defer cancel()
		_ = l.leader.store.SetFlag(ctx, runstore.NeedsRefinish, l.ref)
	}
	l.leader.update(func(now time.Time) {
		l.state.Drop(now)
		delete(l.leader.runs, l.ref.ID)
	})
	l.leader.metrics.runs.Dec()
	close(l.done)
}

func (l *liveRun) commitAll() error {
	var refresh <-chan time.Time
	for leaving := l.leader.draining; !l.snapshot().Ended(); {
		select {
		case <-refresh:
			// The next commit finds out if the store is away.
			refresh, _ = nil, l.journal.WriteInfo(l.leader.ctx, l.snapshot())
			continue
		case <-l.commitWanted:
			select {
			case <-time.After(batchDelay):
			case <-l.commitNow:
			case <-leaving.Done():
			}
		case <-leaving.Done():
		}
		l.leader.mu.Lock()
		commit, taken := l.state.Take(time.Now()), l.backlog
		l.leader.mu.Unlock()
		switch {
		case commit != nil:
			if err := l.commit(commit); err != nil {
				return err
			}
			if refresh == nil {
				refresh = time.After(infoInterval)
			}
		case leaving.Err() != nil:
			return errors.Join(leaving.Err(), l.journal.WriteInfo(l.leader.ctx, l.snapshot()))
		}
		l.releaseBacklog(taken)
	}
	return nil
}

func (l *liveRun) snapshot() *run.Info {
	l.leader.mu.Lock()
	defer l.leader.mu.Unlock()
	info := l.info.Clone()
	info.Held = ""
	return &info
}

func (l *liveRun) commit(commit *schedule.Commit) error {
	if commit.Stop != nil && commit.Stop.Status != run.Complete {
		// If either is lost, some pages are fetched for nothing.
		_ = l.leader.conn.PurgeJobs(l.leader.ctx, l.ref.ID)
		_ = l.leader.conn.Announce(message.StoppedSubject, l.ref.ID)
	}
	objects, err := l.prepareObjects(commit)
	if err != nil {
		return err
	}
	start := time.Now()
	if err := l.retryWrite(func() error { return l.journal.Commit(l.leader.ctx, &commit.Batch, objects) }); err != nil {
		return err
	}
	l.leader.metrics.commits.Observe(time.Since(start).Seconds())
	for i := range commit.Records {
		l.reportRecord(&commit.Records[i])
	}
	l.leader.update(func(time.Time) {
		l.state.Saved(commit)
		l.info.Apply(&commit.Batch)
		for i := range commit.Records {
			if caller := l.callers[commit.Records[i].ID]; caller != nil {
				caller <- commit.Records[i]
			}
		}
	})
	return nil
}

// prepareObjects completes a commit's records, and returns what must be stored before them.
func (l *liveRun) prepareObjects(commit *schedule.Commit) (prepareObjects []objstore.Object, err error) {
	for i := range commit.Records {
		record := &commit.Records[i]
		record.Change, record.LastContentIn = "", "" // these are the frontier's to say
		l.recrawl.compare(record)
		var data []byte
		switch record.Outcome {
		case run.Accepted:
			data = run.EncodePage(record, commit.Markdown[i])
		case run.Quarantined:
			data = run.EncodePage(record, commit.Markdown[i])
			record.Content = run.Content{Key: record.Key, SourceHash: record.SourceHash, MarkdownHash: record.MarkdownHash}
		case run.Blocked:
			if data, err = runstore.Marshal(record); err != nil {
				return nil, err
			}
		default:
			continue
		}
		commit.Markdown[i] = nil
		prepareObjects = append(prepareObjects, objstore.Object{Key: record.ObjectKey(), Data: data})
	}
	return prepareObjects, nil
}

// retryWrite repeats a write until it succeeds or the run is lost. Meanwhile the run is held, and says so.
func (l *liveRun) retryWrite(write func() error) error {
	held := false
	err := backoff.RetryNotify(func() error {
		err := write()
		if errors.Is(err, runstore.ErrFenced) || errors.Is(err, runstore.ErrNotFound) {
			return backoff.Permanent(err)
		}
		return err
	}, retry.Forever(l.leader.ctx), func(err error, _ time.Duration) {
		if !held {
			held = true
			l.log.Error("holding the run: "+heldMessage, zap.Error(err))
			l.leader.metrics.held.Inc()
			l.leader.update(func(time.Time) { l.state.Hold(); l.info.Held = heldMessage })
		}
	})
	if held {
		l.leader.metrics.held.Dec()
		l.leader.update(func(time.Time) { l.info.Held = "" })
	}
	return err
}

func (l *liveRun) finish() error {
	ctx, info := l.leader.ctx, l.snapshot()
	if err := l.journal.Finish(ctx, info); err != nil {
		return err
	}
	if l.leader.cfg.OnEnd != nil {
		if err := l.leader.cfg.OnEnd(ctx, info); err != nil {
			return err
		}
	}
	return l.leader.store.ClearFlags(ctx, l.ref, runstore.CancelWanted, runstore.Unfinished)
}
