package ratelimit

import (
	"context"
	"sync"
)

// Semaphore gives each client a number of slots, and makes its further requests wait. It is safe for concurrent use.
type Semaphore struct {
	limit int

	mu      sync.Mutex
	clients map[string]*slots
}

type slots struct {
	taken chan struct{}
	// users counts the requests that have a slot or wait for one.
	users int
}

// NewSemaphore returns a semaphore with limit slots for each client. 0 is no limit.
func NewSemaphore(limit int) *Semaphore {
	return &Semaphore{limit: limit, clients: map[string]*slots{}}
}

// Enter waits for a slot, which lasts until leave is called. It fails only if it has to wait and ctx ends.
func (s *Semaphore) Enter(ctx context.Context, client string) (leave func(), err error) {
	if s.limit == 0 {
		return func() {}, nil
	}
	own := s.addUsers(client, 1)
	leave = func() {
		<-own.taken
		s.addUsers(client, -1)
	}
	select {
	case own.taken <- struct{}{}:
		return leave, nil
	default:
	}
	select {
	case own.taken <- struct{}{}:
		return leave, nil
	case <-ctx.Done():
		s.addUsers(client, -1)
		return nil, ctx.Err()
	}
}

// addUsers returns a client's slots, which are kept only while it has users.
func (s *Semaphore) addUsers(client string, delta int) *slots {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.clients[client]
	if own == nil {
		own = &slots{taken: make(chan struct{}, s.limit)}
		s.clients[client] = own
	}
	own.users += delta
	if own.users == 0 {
		delete(s.clients, client)
	}
	return own
}
