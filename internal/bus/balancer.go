package bus

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/nats-io/nats.go"

	"baleen/internal/retry"
)

const (
	// lookupHeader asks one of a subject's shared receivers for its address. Its value is the sender's protocol.
	lookupHeader = "Baleen-Lookup"
	// lookupInterval is how often a Balancer that is in use looks for further receivers.
	lookupInterval = 100 * time.Millisecond
	// privateInfix joins a subject to the name of one receiver, or of one request in parts.
	privateInfix = ".part."
)

// Balancer sends each request to the shared receiver that has the fewest of its requests. NATS alone would choose at
// random, and go on choosing a receiver that hangs for minutes.
type Balancer struct {
	conn    *Conn
	subject string

	mu sync.Mutex
	// receivers have answered a lookup, and have not failed since.
	receivers  map[string]*receiver
	nextLookup time.Time
}

type receiver struct {
	address  string
	requests int
}

// NewBalancer returns a Balancer for the receivers that serve a subject as Shared.
func (c *Conn) NewBalancer(subject string) *Balancer {
	return &Balancer{conn: c, subject: subject, receivers: map[string]*receiver{}}
}

// Request is like Conn.Request, but gives the answer to read. If that fails, the receiver counts as away and the
// request is sent again, unless the error is a backoff.Permanent.
func (b *Balancer) Request(ctx context.Context, data []byte, read func(answer []byte) error) error {
	return backoff.Retry(func() error { return b.try(ctx, data, read) }, retry.Forever(ctx))
}

func (b *Balancer) try(ctx context.Context, data []byte, read func([]byte) error) error {
	to := b.choose()
	if to == nil {
		// If this lookup meets a receiver that hangs, another may find one sooner.
		brief, cancel := context.WithTimeout(ctx, heartbeatInterval)
		b.lookUp(brief)
		cancel()
		to = b.choose()
	}
	if to == nil {
		return ErrAway
	}
	answer, err := b.conn.Try(ctx, to.address, data)
	if err == nil {
		err = read(answer)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	to.requests--
	if err != nil && ctx.Err() == nil {
		delete(b.receivers, to.address)
	}
	return err
}

// choose returns the receiver for one more request, or nil if none is known.
func (b *Balancer) choose() (best *receiver) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if now := time.Now(); now.After(b.nextLookup) {
		b.nextLookup = now.Add(lookupInterval)
		go b.lookUp(context.Background())
	}
	for _, r := range b.receivers {
		if best == nil || r.requests < best.requests {
			best = r
		}
	}
	if best != nil {
		best.requests++
	}
	return best
}

// lookUp learns the address of one receiver, which NATS chooses.
func (b *Balancer) lookUp(ctx context.Context) {
	answer, err := b.conn.exchange(ctx, &nats.Msg{Subject: b.subject, Header: nats.Header{lookupHeader: {protocol}}})
	address := string(answer)
	if err != nil || !strings.HasPrefix(address, b.subject+privateInfix) {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.receivers[address] == nil {
		b.receivers[address] = &receiver{address: address}
	}
}
