package worker

import (
	"context"
	"sync"
)

// smallBody is what every slot may read without asking. Nearly all pages fit.
const smallBody = 1 << 20

// bodyBudget bounds the bytes that bodies take past smallBody. Bodies grow as they are read, so all could wait for
// each other with the budget spent. To prevent that, one body in each group may overdraw it.
type bodyBudget struct {
	mu   sync.Mutex
	free int64
	// overdrawn holds the groups in which a body has overdrawn the budget.
	overdrawn map[string]bool
	// released is closed and replaced when a body gives something back.
	released chan struct{}
}

// bodyShare is one body's part in a bodyBudget.
type bodyShare struct {
	size, taken int64
	group       string
	overdrawn   bool
}

func newBodyBudget(bytes int64) *bodyBudget {
	return &bodyBudget{free: bytes, overdrawn: map[string]bool{}, released: make(chan struct{})}
}

// grow waits until a body may grow by n bytes.
func (b *bodyBudget) grow(ctx context.Context, body *bodyShare, group string, n int64) error {
	body.size += n
	body.group = group
	for body.size > smallBody && !body.overdrawn {
		released := b.take(body)
		if released == nil {
			break
		}
		select {
		case <-released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// take gives a body what it lacks, or else returns a channel that says when to try again.
func (b *bodyBudget) take(body *bodyShare) (released chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch lacking := body.size - smallBody - body.taken; {
	case lacking <= b.free:
		b.free -= lacking
		body.taken += lacking
	case !b.overdrawn[body.group]:
		b.overdrawn[body.group] = true
		body.overdrawn = true
	default:
		return b.released
	}
	return nil
}

func (b *bodyBudget) release(body *bodyShare) {
	if body.size <= smallBody {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.free += body.taken
	if body.overdrawn {
		delete(b.overdrawn, body.group)
	}
	close(b.released)
	b.released = make(chan struct{})
}
