// Package browser renders pages in a Chromium that has no network. Its caller answers every request.
package browser

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"

	"baleen/internal/run"
	"baleen/pkg/reason"
)

const (
	// maxPages is how many pages a browser renders before a new one takes its place.
	maxPages = 200
	// maxIdle is how long a browser waits for its next page.
	maxIdle = time.Minute
)

// Config says which browser to run, and within what limits.
type Config struct {
	Path      string
	UserAgent string
	// NoSandbox turns Chromium's own sandbox off.
	NoSandbox bool
	// Timeout bounds the time that a page takes while none of its requests is open.
	Timeout time.Duration
	// MaxMemory bounds the bytes of one browser.
	MaxMemory int64
}

// Pool starts browsers as pages need them, and keeps them for the next. It is safe for concurrent use.
type Pool struct {
	cfg   Config
	log   *zap.Logger
	slots *semaphore.Weighted
	// isolations are tried in turn when a browser starts.
	isolations []isolation

	mu sync.Mutex
	// idle ends with the browser that was used last, so that those which are not needed expire.
	idle    []idleProcess
	running int
}

type idleProcess struct {
	*process
	expiry *time.Timer
}

// NewPool returns a pool of at most size browsers, none of which runs yet.
func NewPool(cfg Config, size int, log *zap.Logger) *Pool {
	return &Pool{
		cfg: cfg, log: log, slots: semaphore.NewWeighted(int64(size)),
		isolations: []isolation{{namespace: true, flags: offlineFlags}, {flags: offlineFlags}},
	}
}

// Render shows a page with fresh cookies and storage, and reads it once it has settled. Its error is a *reason.Error,
// unless ctx has ended.
func (pool *Pool) Render(ctx context.Context, page Page) (*Result, error) {
	if err := pool.slots.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer pool.slots.Release(1)
	p, err := pool.take(ctx, page.group())
	if err != nil {
		return nil, err
	}
	reusable := false
	defer func() { pool.release(p, reusable) }() // after a panic too
	result, err := p.render(ctx, pool.cfg, page)
	p.pages++
	reusable = err == nil && p.pages < maxPages
	switch {
	case err == nil, ctx.Err() != nil, reason.Of(err) != nil:
		return result, err
	case errors.Is(err, errMessageTooLarge):
		return nil, reason.New(reason.ContentTooLarge, "max-snapshot")
	}
	pool.log.Debug("a browser failed", zap.Error(err))
	return nil, errCrashed
}

// Running returns the number of browsers.
func (pool *Pool) Running() int {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	return pool.running
}

// Close stops the browsers. No Render may be under way.
func (pool *Pool) Close() {
	for p := pool.takeIdle(group{}); p != nil; p = pool.takeIdle(group{}) {
		pool.retire(p)
	}
}

func (pool *Pool) take(ctx context.Context, g group) (*process, error) {
	for p := pool.takeIdle(g); p != nil; p = pool.takeIdle(g) {
		if !p.hasGone() {
			return p, nil
		}
		pool.retire(p)
	}
	var failure error
	for _, isolated := range pool.isolations {
		p, err := start(ctx, pool.cfg, isolated)
		if err == nil {
			pool.log.Info("a browser started", zap.Bool("network_namespace", isolated.namespace && hasNamespaces))
			pool.count(1)
			return p, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		failure = err
	}
	pool.log.Info("cannot start a browser", zap.Error(failure))
	return nil, reason.New(reason.NeedsJavaScript, run.RuleBrowserStart)
}

// takeIdle prefers a browser that has a window of the group.
func (pool *Pool) takeIdle(g group) *process {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	if len(pool.idle) == 0 {
		return nil
	}
	chosen := len(pool.idle) - 1
	for i, idle := range pool.idle {
		if idle.windowOf(g) >= 0 {
			chosen = i
		}
	}
	idle := pool.idle[chosen]
	pool.idle = slices.Delete(pool.idle, chosen, chosen+1)
	idle.expiry.Stop()
	return idle.process
}

func (pool *Pool) release(p *process, reusable bool) {
	if !reusable {
		pool.retire(p)
		return
	}
	pool.mu.Lock()
	defer pool.mu.Unlock()
	pool.idle = append(pool.idle, idleProcess{p, time.AfterFunc(maxIdle, func() { pool.expire(p) })})
}

func (pool *Pool) expire(p *process) {
	pool.mu.Lock()
	before := len(pool.idle)
	pool.idle = slices.DeleteFunc(pool.idle, func(idle idleProcess) bool { return idle.process == p })
	wasIdle := len(pool.idle) < before
	pool.mu.Unlock()
	if wasIdle {
		pool.retire(p)
	}
}

func (pool *Pool) retire(p *process) {
	p.stop()
	pool.count(-1)
}

func (pool *Pool) count(n int) {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	pool.running += n
}
