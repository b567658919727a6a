// Package worker is the service that turns jobs into results: guard, robots, fetch, extract, scan, verdict.
// It keeps no state of any run, and has no way to the store.
package worker

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/login"
	"baleen/internal/worker/browser"
	"baleen/internal/worker/subresource"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/objstore/raw"
)

// Config is a worker's settings.
type Config struct {
	// Slots is the number of crawl jobs at once. A quarter as many again are kept for single pages.
	Slots int
	// BytesInFlight bounds the large bodies in memory, and again the texts extracted from pages.
	BytesInFlight   int64
	Fetch           fetch.Config
	Documents       DocumentConfig
	MaxSecurityText int
	MaxLinks        int
	IgnoreRobots    bool
	SealKey         login.Key
	// ResolverURL is the operator's endpoint that may suggest another address for a page.
	ResolverURL string
	// DrainTime is how long the active jobs may take after a shutdown. Those that miss it go back to the queue.
	DrainTime time.Duration
	// Raw keeps each scanned page's bytes, if it is not nil.
	Raw    *raw.Store
	Render RenderConfig
}

// Worker does jobs.
type Worker struct {
	cfg        Config
	conn       *bus.Conn
	log        *zap.Logger
	metrics    *metrics
	guard      *guard.Guard
	web        *fetch.Client
	scanner    remoteScanner
	robots     *robotsCache
	sheetCache *subresource.Cache[*extract.StyleSheet]
	resolver   *resolver
	memory     *memory
	// browsers is nil if the worker has none.
	browsers     *browser.Pool
	browserCache *subresource.Cache[*browser.Response]
	documents    documents

	mu     sync.Mutex
	active map[*message.Job]context.CancelCauseFunc
}

// New returns a worker that is not yet running.
func New(cfg Config, g *guard.Guard, conn *bus.Conn, log *zap.Logger, registry prometheus.Registerer) *Worker {
	web := fetch.New(g, cfg.Fetch)
	w := &Worker{
		cfg:        cfg,
		conn:       conn,
		log:        log,
		metrics:    newMetrics(registry),
		guard:      g,
		web:        web,
		scanner:    newRemoteScanner(conn),
		robots:     newRobotsCache(web, conn, cfg.Fetch.UserAgent),
		sheetCache: subresource.NewCache(web, decodeSheet),
		resolver:   newResolver(cfg.ResolverURL),
		memory:     newMemory(cfg.BytesInFlight, runtime.GOMAXPROCS(0)),
		documents:  newDocuments(cfg),
		active:     map[*message.Job]context.CancelCauseFunc{},
	}
	w.addBrowsers(registry)
	return w
}

var errRunStopped = errors.New("the run has stopped")

// Run takes jobs until ctx ends, and then finishes the active ones.
func (w *Worker) Run(ctx context.Context) error {
	defer w.web.Close()
	defer w.documents.close()
	if err := w.conn.Listen(message.StoppedSubject, w.cancelRun); err != nil {
		return fmt.Errorf("subscribing to stopped runs: %w", err)
	}
	if w.cfg.Raw != nil {
		if err := w.conn.Listen(message.DeletedSubject, w.removeRaw); err != nil {
			return fmt.Errorf("subscribing to deleted runs: %w", err)
		}
		var sweeping sync.WaitGroup
		sweeping.Go(func() { w.watchRaw(ctx) })
		defer sweeping.Wait()
	}
	working, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(w.cfg.DrainTime, abort) })
	defer stop()

	handle := func(job []byte, redelivered bool) bool { return w.handle(working, job, redelivered) }
	var queues sync.WaitGroup
	for queue, slots := range w.slots() {
		queues.Go(func() { w.conn.Work(ctx, queue, slots, handle) })
	}
	queues.Wait()
	if w.browsers != nil {
		w.browsers.Close()
	}
	return nil
}

func (w *Worker) cancelRun(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for job, cancel := range w.active {
		if job.Run == id {
			cancel(errRunStopped)
		}
	}
}

// handle does a job: it is done when the frontier has its result or no longer wants one.
func (w *Worker) handle(ctx context.Context, data []byte, redelivered bool) (done bool) {
	job := new(message.Job)
	if err := run.Decode(data, job); err != nil {
		w.log.Error("dropping a job that cannot be read")
		return true
	}
	ctx, release := w.track(ctx, job)
	defer release()

	// Whether a job that was delivered before is safe to try is for the frontier to say.
	res := &message.Result{Lost: true}
	if !redelivered {
		j := &jobRun{Worker: w, job: job}
		defer j.release()
		res = j.do(ctx)
	}
	res.Run, res.Token = job.Run, job.Token
	// A result made while ctx ended would blame the page for it.
	err := ctx.Err()
	if err == nil {
		err = w.deliver(ctx, res)
	}
	w.log.Debug("job over", zap.String("run_id", job.Run), zap.Stringer("document_id", job.ID),
		zap.String("reason", string(res.Record.Reason)), zap.Bool("delivered", err == nil))
	return err == nil || errors.Is(context.Cause(ctx), errRunStopped)
}

func (w *Worker) track(ctx context.Context, job *message.Job) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.active[job] = cancel
	w.metrics.active.Inc()
	return ctx, func() {
		cancel(nil)
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.active, job)
		w.metrics.active.Dec()
	}
}

func (w *Worker) deliver(ctx context.Context, res *message.Result) error {
	defer w.metrics.time("deliver").ObserveDuration()
	data, err := res.Encode()
	if err != nil {
		return fmt.Errorf("encoding a result: %w", err)
	}
	if _, err := w.conn.Request(ctx, message.ResultSubject, data); err != nil {
		return fmt.Errorf("sending a result: %w", err)
	}
	return nil
}
