package scanproc

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// slotBytes bounds the small texts that queue at one process. It then scans them without a pause and with warm
	// caches, and the next process starts only when it is needed: a crawl of small pages takes 5% less CPU.
	// A higher bound makes texts wait longer while other cores are idle.
	slotBytes = 256 << 10
	// minTextBytes is counted for every text, so that slotBytes also bounds their number.
	minTextBytes = 16 << 10
	// spareDelay is how long a text waits before it opens a spare slot. Each process of the bundled scanner loads its
	// model and learns a site's words anew, which on two cores is 5% of a crawl of a thousand pages.
	spareDelay = 200 * time.Millisecond
)

// slots gives texts their places in the order in which they ask. A slot stands for one running process.
type slots struct {
	// first is held by the caller that is next to get a place, and freed wakes that one.
	first, freed chan struct{}

	mu   sync.Mutex
	used []int
	// The slots from open on are spare.
	open int
}

func newSlots(n, spare int) *slots {
	return &slots{first: make(chan struct{}, 1), freed: make(chan struct{}, 1), used: make([]int, n), open: n - spare}
}

// take waits for the lowest slot that has room for some bytes, which are slotBytes at most.
func (s *slots) take(ctx context.Context, bytes int) (slot int, err error) {
	overdue := time.After(spareDelay)
	select {
	case s.first <- struct{}{}:
		defer func() { <-s.first }()
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	for {
		slot, taken := s.tryTake(bytes)
		if taken {
			return slot, nil
		}
		select {
		case <-s.freed:
		case <-overdue:
			s.openSpare()
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

func (s *slots) tryTake(bytes int) (slot int, taken bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	slot = slices.IndexFunc(s.used[:s.open], func(used int) bool { return used+bytes <= slotBytes })
	if slot < 0 {
		return 0, false
	}
	s.used[slot] += bytes
	return slot, true
}

func (s *slots) openSpare() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open = min(s.open+1, len(s.used))
}

func (s *slots) release(slot, bytes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.used[slot] -= bytes
	select {
	case s.freed <- struct{}{}:
	default:
	}
}
