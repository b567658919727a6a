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
	// linger gathers results into a batch. Longer means fewer syncs and journal entries, and more to fetch again after a crash.
	linger = 200 * time.Millisecond
	// infoInterval is how far run.json may lag behind the journal.
	infoInterval = 2 * time.Second
	heldMessage  = "the store is not taking writes; the run goes on when it does"
)

// liveRun is a run that this term owns. Its keeper goroutine does all its writing.
type liveRun struct {
	t       *term
	ref     run.Ref
	kind    run.Kind
	log     *zap.Logger
	journal *runstore.Journal
	recrawl *recrawl
	// dirty asks for a commit, and hurry for one with no linger.
	dirty, hurry chan struct{}
	// done is closed when the keeper has left.
	done chan struct{}

	// The rest is guarded by t.mu.
	core    *schedule.Run
	info    run.Info
	callers map[run.PageID]chan<- run.Record
	// backlog is the Markdown that waits for the store, in bytes. eased is closed and replaced when it shrinks.
	backlog int
	eased   chan struct{}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// changed is the state machine's call, under t.mu.
func (l *liveRun) changed() {
	signal(l.dirty)
	if l.kind == run.KindOpen || l.core.Stopped() {
		signal(l.hurry)
	}
}

// keep commits until the run has ended or is no longer this term's.
func (l *liveRun) keep() {
	err := l.commitAll()
	if err == nil {
		err = l.persist(l.finish)
	}
	l.journal.Close()
	if err == nil {
		l.t.given.Delete(l.ref)
		l.log.Info("run ended", zap.String("status", string(l.info.Status)))
	} else {
		l.log.Info("leaving the run to the next leader", zap.Error(err))
		// A write of ours may have landed after a newer leader ended the run. This has it put right.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(l.t.ctx), 5*time.Second)
		defer cancel()
		_ = l.t.store.SetFlag(ctx, runstore.NeedsRefinish, l.ref)
	}
	l.t.change(func(now time.Time) {
		l.core.Drop(now)
		delete(l.t.runs, l.ref.ID)
	})
	l.t.metrics.runs.Dec()
	close(l.done)
}

func (l *liveRun) commitAll() error {
	var refresh <-chan time.Time
	for leaving := l.t.leaving; !l.snapshot().Ended(); {
		select {
		case <-refresh:
			// The next commit finds out if the store is away.
			refresh, _ = nil, l.journal.WriteInfo(l.t.ctx, l.snapshot())
			continue
		case <-l.dirty:
			select {
			case <-time.After(linger):
			case <-l.hurry:
			case <-leaving.Done():
			}
		case <-leaving.Done():
		}
		l.t.mu.Lock()
		commit, taken := l.core.Take(time.Now()), l.backlog
		l.t.mu.Unlock()
		switch {
		case commit != nil:
			if err := l.commit(commit); err != nil {
				return err
			}
			if refresh == nil {
				refresh = time.After(infoInterval)
			}
		case leaving.Err() != nil:
			return errors.Join(leaving.Err(), l.journal.WriteInfo(l.t.ctx, l.snapshot()))
		}
		l.ease(taken)
	}
	return nil
}

func (l *liveRun) snapshot() *run.Info {
	l.t.mu.Lock()
	defer l.t.mu.Unlock()
	info := l.info.Clone()
	info.Held = ""
	return &info
}

func (l *liveRun) commit(commit *schedule.Commit) error {
	if commit.Stop != nil && commit.Stop.Status != run.Complete {
		// If either is lost, some pages are fetched for nothing.
		_ = l.t.conn.PurgeJobs(l.t.ctx, l.ref.ID)
		_ = l.t.conn.Announce(message.StoppedSubject, l.ref.ID)
	}
	objects, err := l.objects(commit)
	if err != nil {
		return err
	}
	start := time.Now()
	if err := l.persist(func() error { return l.journal.Commit(l.t.ctx, &commit.Batch, objects) }); err != nil {
		return err
	}
	l.t.metrics.commits.Observe(time.Since(start).Seconds())
	for i := range commit.Records {
		l.report(&commit.Records[i])
	}
	l.t.change(func(time.Time) {
		l.core.Saved(commit)
		l.info.Apply(&commit.Batch)
		for i := range commit.Records {
			if caller := l.callers[commit.Records[i].ID]; caller != nil {
				caller <- commit.Records[i]
			}
		}
	})
	return nil
}

// objects completes a commit's records, and returns what must be stored before them.
func (l *liveRun) objects(commit *schedule.Commit) (objects []objstore.Object, err error) {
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
		objects = append(objects, objstore.Object{Key: record.ObjectKey(), Data: data})
	}
	return objects, nil
}

// persist repeats a write until it succeeds or the run is lost. Meanwhile the run is held, and says so.
func (l *liveRun) persist(write func() error) error {
	held := false
	err := backoff.RetryNotify(func() error {
		err := write()
		if errors.Is(err, runstore.ErrFenced) || errors.Is(err, runstore.ErrNotFound) {
			return backoff.Permanent(err)
		}
		return err
	}, retry.Forever(l.t.ctx), func(err error, _ time.Duration) {
		if !held {
			held = true
			l.log.Error("holding the run: "+heldMessage, zap.Error(err))
			l.t.metrics.held.Inc()
			l.t.change(func(time.Time) { l.core.Hold(); l.info.Held = heldMessage })
		}
	})
	if held {
		l.t.metrics.held.Dec()
		l.t.change(func(time.Time) { l.info.Held = "" })
	}
	return err
}

func (l *liveRun) finish() error {
	ctx, info := l.t.ctx, l.snapshot()
	if err := l.journal.Finish(ctx, info); err != nil {
		return err
	}
	if l.t.cfg.OnEnd != nil {
		if err := l.t.cfg.OnEnd(ctx, info); err != nil {
			return err
		}
	}
	return l.t.store.ClearFlags(ctx, l.ref, runstore.CancelWanted, runstore.Unfinished)
}
