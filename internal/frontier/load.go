package frontier

import (
	"errors"
	"strings"
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/config"
	"baleen/internal/frontier/schedule"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/extract"
)

var errNeedsLogin = errors.New("the run's headers were sealed under another key: resume it with its headers")

// loadOnce returns the live run for a key, and keeps two orders from loading one run together.
func (t *leader) loadOnce(key string, find func() *liveRun, load func() (*liveRun, error)) (*liveRun, error) {
	l, err, _ := t.loading.Do(key, func() (any, error) {
		if l := find(); l != nil {
			return l, nil
		}
		return load()
	})
	return l.(*liveRun), err
}

func (t *leader) loadRun(ref run.Ref, load func() (*liveRun, error)) (*liveRun, error) {
	return t.loadOnce(ref.Tenant+"/"+ref.ID, func() *liveRun { return t.findLive(ref) }, load)
}

// create stores a new run and begins it. If an earlier try of the same order got as far as the journal, it takes that up.
func (t *leader) create(order *message.Command, kind run.Kind) (*liveRun, error) {
	info := &run.Info{
		FormatVersion: run.FormatVersion, Ref: order.Ref, Kind: kind, Status: run.Running, Request: order.Request,
		LoginHeaders: order.LoginHeaders, CreatedAt: time.Now().UTC(),
		Versions: run.Versions{Baleen: config.Version, Extractor: extract.Version, Policy: t.cfg.Policy.Version()},
	}
	if info.Request.Lifetime == 0 {
		info.Request.Lifetime = run.Duration(t.cfg.Lifetime)
	}
	// A folder's path would tell callers about this host.
	if location := t.store.Location(info.Ref); strings.HasPrefix(location, "s3://") {
		info.Location = location
	}
	l, err := t.restore(info, order.Login)
	if err != nil {
		return nil, err
	}
	if l.journal, err = t.store.Create(t.ctx, info, order.Login, t.term); errors.Is(err, runstore.ErrFenced) {
		return t.takeOver(order.Ref, order.Login, false)
	} else if err != nil {
		return nil, err
	}
	l.log.Info("run started", zap.String("kind", string(kind)))
	t.begin(l, false)
	return l, nil
}

// takeOver replays a run's journal and goes on from there, or cancels the run.
func (t *leader) takeOver(ref run.Ref, login []byte, cancel bool) (l *liveRun, err error) {
	given := login != nil
	if !given && !cancel {
		if login, err = t.store.Login(t.ctx, ref); err != nil {
			return nil, err
		}
		if _, err := t.cfg.SealKey.Open(login); login != nil && err != nil {
			return nil, errNeedsLogin
		}
	}
	journal, err := t.store.TakeOver(t.ctx, ref, t.term, func(batch *run.Batch) (err error) {
		if l == nil {
			l, err = t.restore(batch.Start, login)
			return err
		}
		// No other goroutine knows the run yet, and replay touches nothing that runs share.
		l.state.Replay(batch)
		l.info.Apply(batch)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if l.journal = journal; given && !l.info.Ended() {
		if err := t.store.SetLogin(t.ctx, ref, login); err != nil {
			journal.Close()
			return nil, err
		}
	}
	l.log.Info("run taken up", zap.Int("waiting", l.info.Counts.Waiting))
	t.begin(l, cancel)
	return l, nil
}

func (t *leader) restore(info *run.Info, login []byte) (*liveRun, error) {
	comparison, known, err := loadRecrawl(t.ctx, t.store, info)
	if err != nil {
		return nil, err
	}
	l := &liveRun{
		leader: t, ref: info.Ref, kind: info.Kind, info: *info, recrawl: comparison,
		log:          t.log.With(zap.String("run_id", info.ID), zap.String("tenant", info.Tenant)),
		commitWanted: make(chan struct{}, 1), commitNow: make(chan struct{}, 1), done: make(chan struct{}),
		callers: map[run.PageID]chan<- run.Record{}, backlogReleased: make(chan struct{}),
	}
	l.state, err = t.scheduler.Restore(info, schedule.Options{Login: login, Known: known, Changed: l.requestCommit})
	return l, err
}

func (t *leader) begin(l *liveRun, cancel bool) {
	t.assigned.Store(l.ref, true)
	t.metrics.runs.Inc()
	t.update(func(now time.Time) {
		t.runs[l.ref.ID] = l
		l.state.Begin(deadline(&l.info), now)
		if cancel {
			l.state.Cancel(now)
		}
	})
	t.committers.Go(l.commitLoop)
}

// deadline is when a run must stop: single pages are collected until midnight UTC.
func deadline(info *run.Info) time.Time {
	const day = 24 * time.Hour
	switch {
	case info.Kind == run.KindOpen:
		return info.CreatedAt.Truncate(day).Add(day)
	case info.Request.MaxDuration > 0:
		return info.CreatedAt.Add(time.Duration(info.Request.MaxDuration))
	default:
		return time.Time{}
	}
}
