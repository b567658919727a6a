// Package frontier is the service that decides what is fetched and when, and the only writer of runs.
// It wraps the state machine of package schedule in NATS, the store and a clock.
package frontier

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/frontier/schedule"
	"baleen/internal/run"
	"baleen/internal/run/login"
	"baleen/internal/run/runstore"
	"baleen/pkg/verdict"
)

// Config is a frontier's settings.
type Config struct {
	// Pacing's Term is set anew each time the frontier comes to lead.
	Pacing  schedule.Config
	Policy  verdict.Policy
	SealKey login.Key
	// LastingKey returns the key for a collection's login. Unlike SealKey, it always outlives the process.
	LastingKey func() (login.Key, error)
	// OwnServices are the host:port of the API and the store, for workers to keep closed.
	OwnServices []string
	// MaxRuns bounds each tenant's crawls at once.
	MaxRuns int
	// Lifetime is that of runs which ask for none. 0 keeps them.
	Lifetime time.Duration
	// MaxStale is the age up to which a recrawl keeps the copy of a page that cannot be reached. 0 keeps none.
	MaxStale time.Duration
	// Service makes the frontier take up every unfinished run, remove expired ones, and run the schedules of
	// collections. Without it, as in a local command, it drives only the runs that are submitted or resumed through it.
	Service bool
	// OnEnd is called for each run that has ended, until it succeeds; after a fault it may be called again.
	OnEnd func(context.Context, *run.Info) error
	// WhileLeading, if set, is work for one replica at a time. Its context ends with the term.
	WhileLeading func(context.Context)
}

// Frontier is one replica. It does nothing until it leads.
type Frontier struct {
	cfg     Config
	conn    *bus.Conn
	store   *runstore.Store
	log     *zap.Logger
	metrics *metrics
	// assigned holds the run.Ref of each unfinished run that was submitted or resumed here.
	assigned sync.Map
	// collectionLocks holds a *sync.Mutex for each collection.Ref.
	collectionLocks sync.Map
}

// New returns a frontier that is not yet running.
func New(
	cfg Config, conn *bus.Conn, store *runstore.Store, log *zap.Logger, registry prometheus.Registerer,
) *Frontier {
	return &Frontier{cfg: cfg, conn: conn, store: store, log: log, metrics: newMetrics(registry)}
}

// Run leads whenever it can have the lease. When ctx ends it stores what it holds, and returns.
func (f *Frontier) Run(ctx context.Context) {
	for ctx.Err() == nil {
		term := rand.Text()[:12]
		_ = f.conn.Lead(ctx, term, func(lease context.Context) { // fails only when ctx ends
			f.log.Info("leading", zap.String("term", term))
			f.metrics.leading.Set(1)
			newLeader(lease, f, term).lead(ctx)
			f.metrics.resetLeaderGauges()
			f.log.Info("no longer leading", zap.String("term", term))
		})
	}
}
