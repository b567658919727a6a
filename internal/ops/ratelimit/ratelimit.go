// Package ratelimit bounds what one client asks for in a minute, and what it holds at once.
package ratelimit

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"baleen/internal/apierr"
)

// maxClients bounds a Rate's memory. The client that is forgotten is the one that has been quiet longest.
const maxClients = 50_000

// Exceeded is an apierr.Error of kind TooMany that knows when to try again.
type Exceeded struct {
	error
	RetryAfter time.Duration
}

func (e Exceeded) Unwrap() error { return e.error }

// Rate gives each client a minute's allowance, which refills evenly. It is safe for concurrent use.
type Rate struct {
	perMinute int
	what      string

	mu      sync.Mutex
	clients *simplelru.LRU[string, *rate.Limiter]
}

// NewRate returns a limit on what, such as "requests". A perMinute of 0 is no limit.
func NewRate(perMinute int, what string) *Rate {
	clients, _ := simplelru.NewLRU[string, *rate.Limiter](maxClients, nil) // fails only for a size of 0
	return &Rate{perMinute: perMinute, what: what, clients: clients}
}

// Take spends one of a client's allowance, or returns Exceeded. A refusal costs the client nothing.
func (r *Rate) Take(client string, now time.Time) error {
	if r.perMinute == 0 {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	limiter, known := r.clients.Get(client)
	if !known {
		limiter = rate.NewLimiter(rate.Limit(r.perMinute)/60, r.perMinute)
		r.clients.Add(client, limiter)
	}
	if limiter.AllowN(now, 1) {
		return nil
	}
	wait := time.Duration((1 - limiter.TokensAt(now)) * float64(time.Minute) / float64(r.perMinute))
	return Exceeded{apierr.Errorf(apierr.TooMany, "too many %s: the limit is %d a minute", r.what, r.perMinute), wait}
}
