package ratelimit

import (
	"sync"
	"time"

	"baleen/internal/apierr"
)

// Quota bounds how much of something each client holds at once. It is safe for concurrent use.
type Quota struct {
	limit int
	what  string

	mu   sync.Mutex
	held map[string]int
}

// NewQuota returns a limit on what, such as "requests".
func NewQuota(limit int, what string) *Quota {
	return &Quota{limit: limit, what: what, held: map[string]int{}}
}

// Take adds to what a client holds, or returns Exceeded.
func (q *Quota) Take(client string, amount int) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.held[client]+amount > q.limit {
		return Exceeded{apierr.Errorf(apierr.TooMany, "too many %s at once: the limit is %d", q.what, q.limit), time.Second}
	}
	q.held[client] += amount
	return nil
}

// Return gives back what Take gave.
func (q *Quota) Return(client string, amount int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.held[client] -= amount
	if q.held[client] == 0 {
		delete(q.held, client)
	}
}
