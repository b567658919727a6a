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
	maxQueryBytes   = 1 << 20
	// drainTimeout bounds the last commits. What misses it is fetched again by the next leader.
	drainTimeout = 15 * time.Second
)

// leader is a frontier during one term: one unbroken hold of the lease. Nothing in it outlives the lease, so
// the next leader rebuilds everything from the store.
type leader struct {
	*Frontier
	term string
	// ctx bounds all writing. draining ends first, and asks each run for a last commit.
	ctx, draining context.Context
	abort, drain  context.CancelFunc
	loading       singleflight.Group
	committers    sync.WaitGroup
	browsers      browsers

	mu        sync.Mutex
	scheduler *schedule.Scheduler
	tickTimer *time.Timer
	runs      map[string]*liveRun
	// starting counts each tenant's crawls that are being created.
	starting map[string]int
	// reviews are by the id that their jobs have as a run's, and exceptions by tenant.
	reviews    map[string]*review
	exceptions map[string]tenantExceptions
}

func newLeader(lease context.Context, f *Frontier, term string) *leader {
	pacing := f.cfg.Pacing
	pacing.Term = term
	ld := &leader{
		Frontier: f, term: term, scheduler: schedule.New(pacing),
		runs: map[string]*liveRun{}, starting: map[string]int{},
		reviews: map[string]*review{}, exceptions: map[string]tenantExceptions{},
	}
	ld.ctx, ld.abort = context.WithCancel(lease)
	ld.draining, ld.drain = context.WithCancel(ld.ctx)
	if f.cfg.Service {
		ld.browsers.expect(firstReports)
	}
	ld.tickTimer = time.AfterFunc(time.Hour, func() { ld.update(func(time.Time) {}) })
	return ld
}

// lead returns when the lease is lost, or when shutdown has ended and the runs are drained.
func (ld *leader) lead(shutdown context.Context) {
	defer ld.abort()
	defer ld.tickTimer.Stop()
	unregister := context.AfterFunc(shutdown, func() {
		ld.closeOpenRuns()
		ld.drain()
		time.AfterFunc(drainTimeout, ld.abort)
	})
	defer unregister()

	// The jobs of earlier leaders are dropped: this one issues every URL that has no record.
	err := backoff.RetryNotify(ld.resetQueue, retry.Forever(ld.draining), func(err error, _ time.Duration) {
		ld.log.Warn("cannot set up the job queue", zap.Error(err))
	})
	if err != nil {
		return
	}
	defer ld.committers.Wait()
	for _, service := range []bus.Service{
		{Subject: message.ResultSubject, MaxBytes: maxResultBytes, Handle: ld.handleResult},
		{Subject: message.CommandSubject, MaxBytes: maxCommandBytes, Handle: ld.handleCommand},
		{Subject: message.TombstonesSubject, MaxBytes: maxQueryBytes, Handle: ld.handleTombstones},
		{Subject: message.CopySubject, MaxBytes: maxQueryBytes, Handle: ld.handleCopy},
	} {
		stop, err := ld.conn.Serve(service)
		if err != nil {
			ld.log.Error("cannot subscribe", zap.Error(err))
			ld.drain()
			return
		}
		defer stop()
	}
	var watchers sync.WaitGroup
	watchers.Go(ld.watchQueue)
	watchers.Go(ld.watchStore)
	if ld.cfg.Service {
		watchers.Go(ld.watchLifetimes)
		watchers.Go(ld.watchSchedules)
	}
	if ld.cfg.WhileLeading != nil {
		watchers.Go(func() { ld.cfg.WhileLeading(ld.draining) })
	}
	watchers.Wait()
}

func (ld *leader) resetQueue() error {
	if err := ld.conn.ResetJobs(ld.draining); err != nil {
		return err
	}
	return ld.conn.CreateCache(ld.draining)
}

// update runs f under the lock, and then publishes the jobs that may start.
func (ld *leader) update(f func(now time.Time)) {
	ld.mu.Lock()
	now := time.Now()
	f(now)
	var jobs []*message.Job
	if ld.draining.Err() == nil {
		jobs = ld.scheduler.Tick(now)
		if next := ld.scheduler.NextTick(); !next.IsZero() {
			ld.tickTimer.Reset(next.Sub(now))
		}
	}
	for _, job := range jobs {
		ld.prepare(job)
	}
	ld.mu.Unlock()
	ld.publish(jobs)
}

// prepare adds to a job what the scheduler does not know. The caller holds ld.mu.
func (ld *leader) prepare(job *message.Job) {
	job.Policy, job.OwnServices = ld.cfg.Policy, ld.cfg.OwnServices
	if r := ld.reviews[job.Run]; r != nil {
		r.prepare(job)
		job.Exceptions = ld.exceptions[r.tenant].of(job.URL)
		return
	}
	lr := ld.runs[job.Run]
	lr.recrawl.prepare(job)
	job.Exceptions = ld.exceptions[lr.ref.Tenant].of(job.URL)
}

func (ld *leader) publish(jobs []*message.Job) {
	for _, job := range jobs {
		data, err := json.Marshal(job)
		if err == nil {
			err = ld.conn.PublishJob(ld.queueFor(job), job.Run, data)
		}
		if errors.Is(err, bus.ErrTooLarge) {
			ld.log.Error("a job is larger than NATS's max_payload",
				zap.String("run_id", job.Run), zap.Int("bytes", len(data)))
		} else if err != nil { // watchQueue will find the job missing
			ld.log.Debug("cannot publish a job", zap.String("run_id", job.Run), zap.Error(err))
		}
	}
}

func (ld *leader) findLive(ref run.Ref) *liveRun {
	ld.mu.Lock()
	defer ld.mu.Unlock()
	if lr := ld.runs[ref.ID]; lr != nil && lr.ref == ref {
		return lr
	}
	return nil
}

// closeOpenRuns ends a local command's run of single pages, which no later command will continue.
func (ld *leader) closeOpenRuns() {
	ld.update(func(now time.Time) {
		for _, lr := range ld.runs {
			if !ld.cfg.Service && lr.kind == run.KindOpen {
				lr.state.Close(now)
			}
		}
	})
}
