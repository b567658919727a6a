package bus

import (
	"context"
	"errors"
	"time"

	"baleen/internal/retry"

	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"
)

const (
	leaseBucket = "baleen-lease"
	leaseKey    = "frontier"
	// leaseTTL is how long a dead leader is waited for.
	leaseTTL = 6 * time.Second
)

// Lead waits for the lease and calls lead, whose context ends when the lease is lost. It returns when lead
// has, and gives the lease up. The lease only keeps leaders from wasting each other's work: two may overlap.
func (c *Conn) Lead(ctx context.Context, holder string, lead func(context.Context)) error {
	var (
		kv       jetstream.KeyValue
		revision uint64
		asked    time.Time
	)
	for patience := retry.Forever(ctx); ; {
		var err error
		if kv, err = c.leaseBucket(ctx); err == nil {
			asked = time.Now()
			if revision, err = kv.Create(context.WithoutCancel(ctx), leaseKey, []byte(holder)); err == nil {
				break
			}
		}
		if err := retry.Sleep(ctx, patience.NextBackOff()); err != nil {
			return err
		}
	}

	// The lease outlives ctx, so that a leader holds it while it drains.
	term, lose := context.WithCancel(context.WithoutCancel(ctx))
	expiry := time.AfterFunc(leaseTTL-time.Since(asked), lose)
	defer expiry.Stop()
	renewed := make(chan struct{})
	go func() {
		defer close(renewed)
		for retry.Sleep(term, leaseTTL/6) == nil {
			asked := time.Now()
			if next, err := renew(context.WithoutCancel(ctx), kv, holder, revision); err == nil {
				revision = next
				expiry.Reset(leaseTTL - time.Since(asked))
			}
		}
	}()
	lead(term)
	lose()
	<-renewed
	_ = kv.Delete(context.WithoutCancel(ctx), leaseKey, jetstream.LastRevision(revision)) // or else it expires
	return nil
}

var errNoLease = errors.New("NATS cannot keep the lease: it needs JetStream, and enough servers up for BALEEN_NATS_REPLICAS")

func (c *Conn) leaseBucket(ctx context.Context) (jetstream.KeyValue, error) {
	kv, err := c.bucket(ctx, jetstream.KeyValueConfig{Bucket: leaseBucket, TTL: leaseTTL})
	refused := err != nil && ctx.Err() == nil && c.nc.IsConnected()
	if known := c.noLease.Swap(refused); refused && !known {
		c.log.Warn(errNoLease.Error(), zap.Error(err))
	}
	return kv, err
}

func renew(ctx context.Context, kv jetstream.KeyValue, holder string, revision uint64) (uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, leaseTTL/4)
	defer cancel()
	next, err := kv.Update(ctx, leaseKey, []byte(holder), revision)
	if err == nil {
		return next, nil
	}
	// An earlier renewal may have gone through with its reply lost.
	if entry, getErr := kv.Get(ctx, leaseKey); getErr == nil && string(entry.Value()) == holder {
		return kv.Update(ctx, leaseKey, []byte(holder), entry.Revision())
	}
	return 0, err
}

func (c *Conn) bucket(ctx context.Context, cfg jetstream.KeyValueConfig) (jetstream.KeyValue, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	cfg.Storage, cfg.Replicas = jetstream.MemoryStorage, c.replicas
	return c.js.CreateOrUpdateKeyValue(ctx, cfg)
}
