package frontier

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v4"
	"go.uber.org/zap"
	"golang.org/x/sync/singleflight"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
	"baleen/internal/frontier/schedule"
	"baleen/internal/retry"
	"baleen/internal/run"
)

const (
	maxResultBytes  = 128 << 20
	maxCommandBytes = 128 << 20
	// drainTimeout bounds the last commits. What misses it is fetched again by the next leader.
	drainTimeout = 15 * time.Second
)

// leader is one spell of leading. Nothing in it outlives the lease: the next term rebuilds all from the store.
type leader struct {
	*Frontier
	term string
	// ctx bounds all writing. leaving ends first, and asks each run for a last commit.
	ctx, draining context.Context
	abort, drain  context.CancelFunc
	loading       singleflight.Group
	committers    sync.WaitGroup
	// adopted is closed once the unfinished runs have been taken up.
	adopted chan struct{}

	mu        sync.Mutex
	scheduler *schedule.Scheduler
	tickTimer *time.Timer
	runs      map[string]*liveRun
	// starting counts each tenant's crawls that are being created.
	starting map[string]int
}

func newLeader(lease context.Context, f *Frontier, name string) *leader {
	pacing := f.cfg.Pacing
	pacing.Term = name
	t := &leader{
		Frontier: f, term: name, scheduler: schedule.New(pacing), adopted: make(chan struct{}),
		runs: map[string]*liveRun{}, starting: map[string]int{},
	}
	t.ctx, t.abort = context.WithCancel(lease)
	t.draining, t.drain = context.WithCancel(t.ctx)
	t.tickTimer = time.AfterFunc(time.Hour, func() { t.update(func(time.Time) {}) })
	return t
}

// lead returns when the lease is lost or shutdown ends.
func (t *leader) lead(shutdown context.Context) {
	defer t.abort()
	defer t.tickTimer.Stop()
	defer context.AfterFunc(shutdown, func() {
		t.closeOpenRuns()
		t.drain()
		time.AfterFunc(drainTimeout, t.abort)
	})()

	// The jobs of earlier terms are void: this one issues all that has no record.
	if backoff.RetryNotify(func() error { return t.resetQueue(t.draining) }, retry.Forever(t.draining), func(err error, _ time.Duration) {
		t.log.Warn("cannot set up the job queue", zap.Error(err))
	}) != nil {
		return
	}
	defer t.committers.Wait()
	for _, service := range []bus.Service{
		{Subject: message.ResultSubject, MaxBytes: maxResultBytes, Handle: t.handleResult},
		{Subject: message.CommandSubject, MaxBytes: maxCommandBytes, Handle: t.handleCommand},
	} {
		stop, err := t.conn.Serve(service)
		if err != nil {
			t.log.Error("cannot subscribe", zap.Error(err))
			t.drain()
			return
		}
		defer stop()
	}
	var patrols sync.WaitGroup
	patrols.Go(t.watchQueue)
	patrols.Go(t.watchStore)
	if t.cfg.Service {
		patrols.Go(t.watchLifetimes)
	}
	patrols.Wait()
}

func (t *leader) resetQueue(ctx context.Context) error {
	if err := t.conn.ResetJobs(ctx); err != nil {
		return err
	}
	return t.conn.CreateCache(ctx)
}

// update runs f with the state machine to itself, and then sends out the jobs that may start.
func (t *leader) update(f func(now time.Time)) {
	t.mu.Lock()
	now := time.Now()
	f(now)
	var jobs []*message.Job
	if t.draining.Err() == nil {
		jobs = t.scheduler.Tick(now)
		if next := t.scheduler.NextTick(); !next.IsZero() {
			t.tickTimer.Reset(next.Sub(now))
		}
	}
	for _, job := range jobs {
		job.Policy, job.OwnServices = t.cfg.Policy, t.cfg.OwnServices
		t.runs[job.Run].recrawl.prepare(job)
	}
	t.mu.Unlock()
	t.publish(jobs)
}

func (t *leader) publish(jobs []*message.Job) {
	for _, job := range jobs {
		lane := bus.CrawlQueue
		if job.Open {
			lane = bus.OpenQueue
		}
		data, err := json.Marshal(job)
		if err == nil {
			err = t.conn.PublishJob(lane, job.Run, data)
		}
		if errors.Is(err, bus.ErrTooLarge) {
			t.log.Error("a job is larger than NATS's max_payload", zap.String("run_id", job.Run), zap.Int("bytes", len(data)))
		} else if err != nil { // watchQueue will find the job missing
			t.log.Debug("cannot publish a job", zap.String("run_id", job.Run), zap.Error(err))
		}
	}
}

func (t *leader) findLive(ref run.Ref) *liveRun {
	t.mu.Lock()
	defer t.mu.Unlock()
	if l := t.runs[ref.ID]; l != nil && l.ref == ref {
		return l
	}
	return nil
}

// closeOpenRuns ends a local command's run of single pages, which no later command will continue.
func (t *leader) closeOpenRuns() {
	t.update(func(now time.Time) {
		for _, l := range t.runs {
			if !t.cfg.Service && l.kind == run.KindOpen {
				l.state.Close(now)
			}
		}
	})
}
