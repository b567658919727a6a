package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v4"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"baleen/internal/retry"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

const (
	// flushInterval is how long an event that nobody waits for may stay in memory.
	flushInterval = time.Second
	maxBatch      = 500
	// chainsAtOnce is how many tenants' batches are written together, as callers wait for all.
	chainsAtOnce = 16
	// At fullQueue callers should stop making changes. The rest, up to maxQueue, is for those under way.
	fullQueue = 20_000
	maxQueue  = 40_000
)

// Log writes events in batches. It is safe for concurrent use.
type Log struct {
	bucket objstore.Bucket
	log    *zap.Logger
	wake   chan struct{}
	heads  map[string]*chainEnd // by tenant; only Run uses it

	mu    sync.Mutex
	queue []Event
	// stored is closed once the events now in the queue are in the store.
	stored chan struct{}
}

// chainEnd is the last head that this replica knows, once it has found one.
type chainEnd struct {
	head
	found bool
}

// New returns a log that stores nothing until Run is called.
func New(store *runstore.Store, log *zap.Logger) *Log {
	return &Log{
		bucket: store.System(), log: log, heads: map[string]*chainEnd{},
		wake: make(chan struct{}, 1), stored: make(chan struct{}),
	}
}

// Add queues an event and writes it to the service's log. It does not wait for the store.
func (l *Log) Add(e Event) {
	e.Time = time.Now().UTC()
	l.log.Info("audit", zap.Any("event", e))
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) < maxQueue {
		l.queue = append(l.queue, e)
	}
}

// Full says that the store has fallen so far behind that further events could be lost.
func (l *Log) Full() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.queue) >= fullQueue
}

// Flush returns once every event added so far is in the store. If ctx ends first, they stay queued.
func (l *Log) Flush(ctx context.Context) error {
	l.mu.Lock()
	stored := l.stored
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
	select {
	case <-stored:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Run stores events until ctx ends. Call Flush before that.
func (l *Log) Run(ctx context.Context) {
	ticker := time.NewTicker(flushInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-l.wake:
		}
		l.mu.Lock()
		queue, stored := l.queue, l.stored
		l.queue, l.stored = nil, make(chan struct{})
		l.mu.Unlock()
		if l.write(ctx, queue) != nil {
			return
		}
		close(stored)
	}
}

// write fails only when ctx ends.
func (l *Log) write(ctx context.Context, queue []Event) error {
	byTenant := map[string][]Event{}
	for _, e := range queue {
		byTenant[e.Tenant] = append(byTenant[e.Tenant], e)
	}
	logOnce := sync.OnceFunc(func() { l.log.Error("the audit log is waiting for the store") })
	var chains errgroup.Group
	chains.SetLimit(chainsAtOnce)
	for tenant, events := range byTenant {
		if l.heads[tenant] == nil {
			l.heads[tenant] = new(chainEnd)
		}
		h := l.heads[tenant]
		chains.Go(func() error {
			for batch := range slices.Chunk(events, maxBatch) {
				attempt := func() error { return l.append(ctx, tenant, h, batch) }
				err := backoff.RetryNotify(attempt, retry.Forever(ctx), func(error, time.Duration) { logOnce() })
				if err != nil {
					return err
				}
			}
			return nil
		})
	}
	return chains.Wait()
}

// append adds a batch to a tenant's chain. It is safe to repeat: the head moves only once the store has answered, and
// the store takes the same bytes again as written.
func (l *Log) append(ctx context.Context, tenant string, h *chainEnd, events []Event) error {
	upToDate := h.found
	for {
		if !upToDate {
			found, err := findHead(ctx, l.bucket, tenant, h.head)
			if err != nil {
				return err
			}
			*h = chainEnd{head: found, found: true}
		}
		data, next := h.extend(events)
		err := l.bucket.Add(ctx, objstore.Object{Key: key(tenant, next.batch), Data: data})
		if _, taken := errors.AsType[*objstore.ConflictError](err); taken {
			upToDate = false // another replica was first
			continue
		}
		if err != nil {
			return fmt.Errorf("storing audit entries: %w", err)
		}
		h.head = next
		// Only a record outside the store shows that a chain was cut short or written anew.
		l.log.Info("audit head", zap.String("tenant", tenant), zap.Int("seq", next.seq), zap.String("hash", next.hash))
		return nil
	}
}
