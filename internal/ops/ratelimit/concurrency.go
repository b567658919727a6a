package ratelimit

import (
	"context"
	"sync"
)

// Semaphore gives each client so many turns at once, and lets its further requests wait. It is safe for concurrent use.
type Semaphore struct {
	most int

	mu      sync.Mutex
	clients map[string]*turns
}

type turns struct {
	taken chan struct{}
	// users counts the requests that have a turn or wait for one.
	users int
}

// NewSemaphore returns a line with most turns for each client. A most of 0 is no limit.
func NewSemaphore(most int) *Semaphore { return &Semaphore{most: most, clients: map[string]*turns{}} }

// Enter waits for a turn, which lasts until leave is called. It fails only if it has to wait and ctx ends.
func (l *Semaphore) Enter(ctx context.Context, client string) (leave func(), err error) {
	if l.most == 0 {
		return func() {}, nil
	}
	t := l.count(client, 1)
	leave = func() {
		<-t.taken
		l.count(client, -1)
	}
	select {
	case t.taken <- struct{}{}:
		return leave, nil
	default:
	}
	select {
	case t.taken <- struct{}{}:
		return leave, nil
	case <-ctx.Done():
		l.count(client, -1)
		return nil, ctx.Err()
	}
}

func (l *Semaphore) count(client string, users int) *turns {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := l.clients[client]
	if t == nil {
		t = &turns{taken: make(chan struct{}, l.most)}
		l.clients[client] = t
	}
	if t.users += users; t.users == 0 {
		delete(l.clients, client)
	}
	return t
}
