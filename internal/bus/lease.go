package bus

import (
	"context"
	"errors"
	"sync"
	"time"

	"baleen/internal/retry"

	"github.com/cenkalti/backoff/v4"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"
)

const (
	leaseBucket = "baleen-lease"
	leaseKey    = "frontier"
	// An account with max_bytes_required refuses a stream that has no limit.
	leaseBytes = 1 << 20
	// leaseTTL is how long a dead leader is waited for.
	leaseTTL = 6 * time.Second
)

// Lead waits for the lease and calls lead, whose context ends when the lease is lost. It returns when lead
// has, and gives the lease up. The lease only keeps leaders from wasting each other's work: two may overlap.
func (c *Conn) Lead(ctx context.Context, holder string, lead func(context.Context)) error {
	if c.replicas > 1 {
		watching, stop := context.WithCancel(ctx)
		defer stop()
		go c.deleteStuckStreams(watching)
	}
	held, err := backoff.RetryWithData(func() (*lease, error) { return c.acquire(ctx, holder) }, retry.Forever(ctx))
	if err != nil {
		return err
	}
	// The lease outlives ctx, so that a leader holds it while it drains.
	ctx = context.WithoutCancel(ctx)
	term, endTerm := context.WithCancel(ctx)
	expiry := time.AfterFunc(time.Until(held.expires), endTerm)
	defer expiry.Stop()
	var renewals sync.WaitGroup
	renewals.Go(func() {
		for retry.Sleep(term, leaseTTL/6) == nil {
			if err := held.renew(ctx); err == nil {
				expiry.Reset(time.Until(held.expires))
			}
		}
	})
	lead(term)
	endTerm()
	renewals.Wait()
	_ = held.kv.Delete(ctx, leaseKey, jetstream.LastRevision(held.revision)) // or else it expires
	return nil
}

type lease struct {
	kv       jetstream.KeyValue
	holder   string
	revision uint64
	// expires counts from before the request, so that it is never later than the server's expiry.
	expires time.Time
}

func (c *Conn) acquire(ctx context.Context, holder string) (*lease, error) {
	kv, err := c.leaseBucket(ctx)
	if err != nil {
		return nil, err
	}
	held := &lease{kv: kv, holder: holder, expires: time.Now().Add(leaseTTL)}
	held.revision, err = kv.Create(context.WithoutCancel(ctx), leaseKey, []byte(holder))
	return held, err
}

var errNoLease = errors.New(
	"NATS cannot keep the lease: it needs JetStream, and enough servers up for BALEEN_NATS_REPLICAS")

func (c *Conn) leaseBucket(ctx context.Context) (jetstream.KeyValue, error) {
	kv, err := c.bucket(ctx, jetstream.KeyValueConfig{Bucket: leaseBucket, TTL: leaseTTL, MaxBytes: leaseBytes})
	refused := err != nil && ctx.Err() == nil && c.nc.IsConnected()
	refusedBefore := c.noLease.Swap(refused)
	if refused && !refusedBefore {
		c.log.Warn(errNoLease.Error(), zap.Error(err))
	}
	return kv, err
}

func (l *lease) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, leaseTTL/4)
	defer cancel()
	expires := time.Now().Add(leaseTTL)
	revision, err := l.kv.Update(ctx, leaseKey, []byte(l.holder), l.revision)
	if err != nil {
		// An earlier renewal may have gone through with its reply lost.
		entry, getErr := l.kv.Get(ctx, leaseKey)
		if getErr == nil && string(entry.Value()) == l.holder {
			revision, err = l.kv.Update(ctx, leaseKey, []byte(l.holder), entry.Revision())
		}
	}
	if err == nil {
		l.revision, l.expires = revision, expires
	}
	return err
}

func (c *Conn) bucket(ctx context.Context, cfg jetstream.KeyValueConfig) (jetstream.KeyValue, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	cfg.Storage, cfg.Replicas = jetstream.MemoryStorage, c.replicas
	return c.js.CreateOrUpdateKeyValue(ctx, cfg)
}
