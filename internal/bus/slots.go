package bus

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"baleen/internal/retry"
)

const (
	// slotsSubject takes each worker's id and number of slots for a queue, which the subject ends with.
	slotsSubject  = "baleen.slots."
	slotsInterval = time.Second
	// maxSlots keeps a false report from overflowing a sum.
	maxSlots = 1 << 16
)

// reportSlots tells the leader of a worker's slots, again and again until ctx ends.
func (c *Conn) reportSlots(ctx context.Context, queue Queue, slots int) {
	report := fmt.Sprint(rand.Text(), " ", slots)
	for ctx.Err() == nil {
		_ = c.Announce(slotsSubject+string(queue), report) // the next one makes up for it
		_ = retry.Sleep(ctx, slotsInterval)
	}
}

// WatchSlots calls handle about once a second for each worker of a queue, until stop is called.
func (c *Conn) WatchSlots(queue Queue, handle func(worker string, slots int)) (stop func(), err error) {
	sub, err := c.nc.Subscribe(slotsSubject+string(queue), func(m *nats.Msg) {
		var worker string
		var slots int
		if _, err := fmt.Sscan(string(m.Data), &worker, &slots); err == nil && 0 < slots && slots <= maxSlots {
			handle(worker, slots)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("subscribing to the workers' slots: %w", err)
	}
	return func() { _ = sub.Unsubscribe() }, nil
}
