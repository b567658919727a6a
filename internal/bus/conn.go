// Package bus is Baleen's use of NATS: requests of any size, the job queue, the lease and a cache.
// Everything that it keeps there is in memory, and can be lost at any time.
package bus

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"baleen/internal/retry"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"
)

// callTimeout bounds a call to JetStream's API, whose requests vanish during an election.
const callTimeout = 3 * time.Second

// Conn is one service's connection.
type Conn struct {
	nc       *nats.Conn
	js       jetstream.JetStream
	replicas int
	log      *zap.Logger
	// noLease says that JetStream refused the lease's bucket at the last try.
	noLease atomic.Bool

	inbox   string
	mu      sync.Mutex
	calls   uint64
	waiting map[string]*call
}

// Config says how to reach NATS.
type Config struct {
	URL string
	// Service names the connection and its inboxes, so that permissions can keep services from answering each other.
	Service string
	// Replicas is the number of copies of each stream that this connection creates.
	Replicas int
	Options  []nats.Option
}

// Connect returns a connection that keeps trying for as long as NATS is away, at the start too.
func Connect(cfg Config, log *zap.Logger) (*Conn, error) {
	c := &Conn{replicas: cfg.Replicas, log: log, waiting: map[string]*call{}}
	nc, err := nats.Connect(cfg.URL, append([]nats.Option{
		nats.Name("baleen-" + cfg.Service),
		nats.CustomInboxPrefix("_INBOX." + cfg.Service),
		nats.RetryOnFailedConnect(true),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(250 * time.Millisecond),
		// Senders try again by themselves; a buffer would deliver stale requests after them.
		nats.ReconnectBufSize(-1),
		nats.PingInterval(2 * time.Second),
		nats.FlusherTimeout(10 * time.Second),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { log.Warn("lost NATS", zap.Error(err)) }),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("reached NATS") }),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) { log.Warn("cannot reach NATS", zap.Error(err)) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			log.Warn("NATS error", zap.Error(err))
			c.failForbidden(err)
		}),
	}, cfg.Options...)...)
	if err != nil {
		return nil, fmt.Errorf("connecting to NATS: %w", err)
	}
	c.nc, c.inbox = nc, nc.NewInbox()+"."
	if c.js, err = jetstream.New(nc, jetstream.WithDefaultTimeout(callTimeout)); err == nil {
		_, err = nc.Subscribe(c.inbox+"*", c.routeReply)
	}
	if err != nil {
		nc.Close()
		return nil, fmt.Errorf("setting up the NATS connection: %w", err)
	}
	return c, nil
}

// Close sends what is buffered and ends the connection.
func (c *Conn) Close() { c.nc.Close() }

// Ready says whether NATS can be reached now.
func (c *Conn) Ready() error {
	if !c.nc.IsConnected() {
		return errors.New("NATS is not connected")
	}
	if c.noLease.Load() {
		return errNoLease
	}
	return nil
}

// MaxAnswer returns the most bytes that the answer to a request may have.
func (c *Conn) MaxAnswer() int { return int(c.nc.MaxPayload()) }

// Announce tells all who listen on a subject now. It is not repeated for those who miss it.
func (c *Conn) Announce(subject, text string) error { return c.nc.Publish(subject, []byte(text)) }

// Listen calls handle with each announcement, until the connection is closed.
func (c *Conn) Listen(subject string, handle func(text string)) error {
	_, err := c.nc.Subscribe(subject, func(m *nats.Msg) {
		if !relayed(m.Header) {
			handle(string(m.Data))
		}
	})
	return err
}

// relayed says whether a message is a stored value that JetStream sent to a reply subject. NATS checks no
// permissions on those, so a worker could otherwise put any bytes in the cache and have them sent to any subject.
func relayed(header nats.Header) bool { return header.Get(jetstream.StreamHeader) != "" }

// routeReply passes a reply to the exchange that waits for it, or drops it.
func (c *Conn) routeReply(m *nats.Msg) {
	if relayed(m.Header) {
		return
	}
	c.mu.Lock()
	waiting := c.waiting[strings.TrimPrefix(m.Subject, c.inbox)]
	c.mu.Unlock()
	if waiting != nil {
		waiting.offer(m)
	}
}

// failForbidden ends the exchanges on a subject to which NATS has refused to publish. NATS says so only in an error
// that belongs to no message.
func (c *Conn) failForbidden(err error) {
	if !errors.Is(err, nats.ErrPermissionViolation) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, waiting := range c.waiting {
		if strings.Contains(err.Error(), fmt.Sprintf("Publish to %q", waiting.subject)) {
			waiting.offer(nil)
		}
	}
}

// heartbeat calls beat at each interval until it is stopped. Work that ends within one interval costs no goroutine.
func heartbeat(interval time.Duration, beat func()) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	first := time.AfterFunc(interval, func() {
		beat()
		for retry.Sleep(ctx, interval) == nil {
			beat()
		}
	})
	return func() {
		first.Stop()
		cancel()
	}
}
