package subresource

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const maxPacedHosts = 4096

// pace spaces a worker's requests to each host. It is safe for concurrent use.
type pace struct {
	mu sync.Mutex
	// lastRequest holds when each host was last asked, or is about to be.
	lastRequest *simplelru.LRU[string, time.Time]
}

func newPace() *pace {
	p := new(pace)
	p.lastRequest, _ = simplelru.NewLRU[string, time.Time](maxPacedHosts, nil) // It fails only for a size below 1.
	return p
}

// takeTurn books a request to a host, a gap after the last one and after since. It books none past the deadline.
func (p *pace) takeTurn(host string, gap time.Duration, since, deadline time.Time) (at time.Time, booked bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last, _ := p.lastRequest.Get(host); last.After(since) {
		since = last
	}
	at = time.Now().Add(max(time.Until(since.Add(gap)), 0))
	if at.After(deadline) {
		return at, false
	}
	p.lastRequest.Add(host, at)
	return at, true
}

// noteAnswer makes the next gap count from now, as a Crawl-delay does.
func (p *pace) noteAnswer(host string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last, _ := p.lastRequest.Get(host); last.Before(time.Now()) {
		p.lastRequest.Add(host, time.Now())
	}
}
