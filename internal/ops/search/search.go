// Package search ranks the passages of a run's accepted pages, looks pages up by URL, and checks quotes.
// It caches what it learns of a run, but no page: all text that it returns has just been read from the store.
package search

import (
	"container/list"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
)

const (
	// MaxPages is the size of the largest run that is searched, since its records must fit in memory.
	MaxPages = 250_000
	// maxWorkers leaves most of a large machine to the frontier.
	maxWorkers = 4
)

// Searcher is safe for concurrent use. Every operation keeps to the tenant that it is given.
type Searcher struct {
	service  *ops.Service
	maxBytes int64
	// workers bounds the heavy work of all callers together.
	workers *semaphore.Weighted

	mu      sync.Mutex
	entries map[run.Ref]*list.Element
	// byUse holds each *entry, the latest used first.
	byUse list.List
}

// entry is what is known of one run.
type entry struct {
	ref     run.Ref
	created time.Time
	catalog catalog
	index   index
	bytes   atomic.Int64
}

// New returns a searcher whose cache holds up to maxBytes.
// With 0 it keeps nothing, which is quickest for a single query.
func New(service *ops.Service, maxBytes int64) *Searcher {
	return &Searcher{
		service: service, maxBytes: maxBytes, entries: map[run.Ref]*list.Element{},
		workers: semaphore.NewWeighted(int64(min(runtime.GOMAXPROCS(0), maxWorkers))),
	}
}

// info asks the store for a run each time, as another replica may have deleted it.
func (s *Searcher) info(ctx context.Context, ref run.Ref) (run.Info, error) {
	info, err := s.service.For(ref.Tenant).Info(ctx, ref.ID)
	if apierr.Is(err, apierr.NotFound) {
		s.forget(ref)
	}
	return info, err
}

// current returns a run's entry, with every record that was committed before the call.
func (s *Searcher) current(ctx context.Context, ref run.Ref) (*entry, run.Info, error) {
	info, err := s.info(ctx, ref)
	if err != nil {
		return nil, info, err
	}
	e, err := s.refreshed(ctx, &info)
	return e, info, err
}

func (s *Searcher) refreshed(ctx context.Context, info *run.Info) (*entry, error) {
	if tooLarge(info) {
		return nil, apierr.Errorf(apierr.Conflict,
			"the run has over %d pages, which is too many to search; read its accepted/ prefix", MaxPages)
	}
	e := s.use(info)
	added, err := e.catalog.refresh(ctx, s.service, info)
	s.grow(e, added)
	return e, err
}

func tooLarge(info *run.Info) bool { return catalogSize(info) > MaxPages }

// catalogSize returns how many of a run's records a catalog would hold.
func catalogSize(info *run.Info) int {
	return info.Counts.Admitted - info.Counts.Waiting - info.Counts.Skipped
}

// use returns a run's entry, which it adds if need be, and marks it as the latest used.
func (s *Searcher) use(info *run.Info) *entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	ref := info.Ref
	// An idempotency key starts a deleted run again under the same id.
	if old := s.entries[ref]; old != nil && !old.Value.(*entry).created.Equal(info.CreatedAt) {
		s.remove(old)
	}
	if s.entries[ref] == nil {
		e := &entry{
			ref: ref, created: info.CreatedAt, catalog: newCatalog(), index: index{lock: semaphore.NewWeighted(1)},
		}
		e.bytes.Store(recordOverhead) // so that empty runs cannot pile up
		s.entries[ref] = s.byUse.PushFront(e)
	}
	s.byUse.MoveToFront(s.entries[ref])
	return s.entries[ref].Value.(*entry)
}

func (s *Searcher) forget(ref run.Ref) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if element := s.entries[ref]; element != nil {
		s.remove(element)
	}
}

// remove needs s.mu to be held.
func (s *Searcher) remove(element *list.Element) {
	delete(s.entries, element.Value.(*entry).ref)
	s.byUse.Remove(element)
}

// grow counts bytes against an entry, and drops the runs that no longer fit, the longest unused first.
// Whoever is still working with a dropped entry may go on.
func (s *Searcher) grow(e *entry, bytes int64) {
	e.bytes.Add(bytes)
	s.mu.Lock()
	defer s.mu.Unlock()
	room := s.maxBytes
	for next := s.byUse.Front(); next != nil; {
		element := next
		next = element.Next()
		if size := element.Value.(*entry).bytes.Load(); size <= room {
			room -= size
		} else {
			s.remove(element)
		}
	}
}
