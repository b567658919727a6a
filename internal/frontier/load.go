package frontier

import (
	"errors"
	"fmt"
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

// loadOnce returns the run that find gives, or else loads it. Concurrent calls with one key share one load.
func (ld *leader) loadOnce(key string, find func() *liveRun, load func() (*liveRun, error)) (*liveRun, error) {
	lr, err, _ := ld.loading.Do(key, func() (any, error) {
		if lr := find(); lr != nil {
			return lr, nil
		}
		return load()
	})
	return lr.(*liveRun), err
}

func (ld *leader) loadRun(ref run.Ref, load func() (*liveRun, error)) (*liveRun, error) {
	return ld.loadOnce(ref.Tenant+"/"+ref.ID, func() *liveRun { return ld.findLive(ref) }, load)
}

// create stores a new run and begins it. If an earlier try of the same command started the journal, it resumes that.
func (ld *leader) create(command *message.Command, kind run.Kind) (*liveRun, error) {
	info := &run.Info{
		FormatVersion: run.FormatVersion, Ref: command.Ref, Kind: kind, Status: run.Running, Request: command.Request,
		LoginHeaders: command.LoginHeaders, Collection: command.Collection, CreatedAt: time.Now().UTC(),
		Versions: run.Versions{Baleen: config.Version, Extractor: extract.Version, Policy: ld.cfg.Policy.Version()},
	}
	// A local command opens too few pages to need an index.
	info.Indexed = kind == run.KindOpen && ld.cfg.Service
	if info.Request.Lifetime == 0 && info.Collection == "" {
		info.Request.Lifetime = run.Duration(ld.cfg.Lifetime)
	}
	// A folder's path would tell callers about this host.
	if location := ld.store.Location(info.Ref); strings.HasPrefix(location, "s3://") {
		info.Location = location
	}
	lr, err := ld.restore(info, command.Login)
	if err != nil {
		return nil, err
	}
	lr.journal, err = ld.store.Create(ld.ctx, info, command.Login, ld.term)
	if errors.Is(err, runstore.ErrFenced) {
		return ld.takeOver(command.Ref, command.Login, false)
	}
	if err != nil {
		return nil, fmt.Errorf("creating the run: %w", err)
	}
	lr.log.Info("run started", zap.String("kind", string(kind)))
	ld.begin(lr, false)
	return lr, nil
}

// takeOver replays a run's journal and goes on from there, or cancels the run.
func (ld *leader) takeOver(ref run.Ref, login []byte, cancel bool) (lr *liveRun, err error) {
	newLogin := login != nil
	if !newLogin && !cancel {
		if login, err = ld.store.Login(ld.ctx, ref); err != nil {
			return nil, fmt.Errorf("reading the run's login: %w", err)
		}
		if _, err := ld.cfg.SealKey.Open(login); login != nil && err != nil {
			return nil, errNeedsLogin
		}
	}
	journal, err := ld.store.TakeOver(ld.ctx, ref, ld.term, func(batch *run.Batch) (err error) {
		if lr == nil {
			lr, err = ld.restore(batch.Start, login)
			return err
		}
		// No other goroutine knows the run yet, and replay touches nothing that runs share.
		lr.state.Replay(batch)
		lr.info.Apply(batch)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("taking over the run's journal: %w", err)
	}
	lr.journal = journal
	if newLogin && !lr.info.Ended() {
		if err := ld.store.SetLogin(ld.ctx, ref, login); err != nil {
			journal.Close()
			return nil, fmt.Errorf("storing the run's login: %w", err)
		}
	}
	lr.log.Info("run taken up", zap.Int("waiting", lr.info.Counts.Waiting))
	ld.begin(lr, cancel)
	return lr, nil
}

// restore returns a run as it was at its start, with no journal yet.
func (ld *leader) restore(info *run.Info, login []byte) (*liveRun, error) {
	if err := ld.loadExceptions(info.Tenant); err != nil {
		return nil, err
	}
	comparison, known, err := loadRecrawl(ld.ctx, ld.store, info, ld.cfg.MaxStale)
	if err != nil {
		return nil, fmt.Errorf("reading the earlier run: %w", err)
	}
	lr := &liveRun{
		leader: ld, ref: info.Ref, kind: info.Kind, info: *info, recrawl: comparison,
		log:          ld.log.With(zap.String("run_id", info.ID), zap.String("tenant", info.Tenant)),
		commitWanted: make(chan struct{}, 1), commitNow: make(chan struct{}, 1), done: make(chan struct{}),
		callers: map[run.PageID]chan<- run.Record{}, backlogReleased: make(chan struct{}),
	}
	lr.state, err = ld.scheduler.Restore(info, schedule.Options{Login: login, Known: known, Changed: lr.requestCommit})
	return lr, err
}

// begin hands a run to the scheduler, and starts its commit loop.
func (ld *leader) begin(lr *liveRun, cancel bool) {
	ld.assigned.Store(lr.ref, true)
	ld.metrics.runs.Inc()
	ld.update(func(now time.Time) {
		ld.runs[lr.ref.ID] = lr
		lr.state.Begin(deadline(&lr.info), now)
		if cancel {
			lr.state.Cancel(now)
		}
	})
	ld.committers.Go(lr.commitLoop)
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
