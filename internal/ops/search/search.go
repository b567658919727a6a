// Package search ranks the passages of a run's accepted pages, looks pages up by URL, and checks quotes.
// It caches what it learns of a run, but no page: all text that it returns has just been read from the store.
package search

import (
	"container/list"
	"context"
	"runtime"
	"slices"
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
	desk     *ops.Service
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
	roster  roster
	bytes   atomic.Int64
}

// New returns a searcher whose cache holds up to maxBytes. With 0 it keeps nothing, which is quickest for a single query.
func New(d *ops.Service, maxBytes int64) *Searcher {
	return &Searcher{
		desk: d, maxBytes: maxBytes, entries: map[run.Ref]*list.Element{},
		workers: semaphore.NewWeighted(int64(min(runtime.GOMAXPROCS(0), maxWorkers))),
	}
}

// info asks the store for a run each time, as another replica may have deleted it.
func (s *Searcher) info(ctx context.Context, ref run.Ref) (run.Info, error) {
	info, err := s.desk.Info(ctx, ref)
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
		return nil, apierr.Errorf(apierr.Conflict, "the run has over %d pages, which is too many to search; read its accepted/ prefix", MaxPages)
	}
	e := s.use(info)
	added, err := e.catalog.refresh(ctx, s.desk, info)
	s.grow(e, added)
	return e, err
}

func tooLarge(info *run.Info) bool {
	c := &info.Counts
	return c.Admitted-c.Waiting-c.Skipped > MaxPages
}

func (s *Searcher) use(info *run.Info) *entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	ref := info.Ref
	// An idempotency key starts a deleted run again under the same id.
	if old := s.entries[ref]; old != nil && !old.Value.(*entry).created.Equal(info.CreatedAt) {
		s.byUse.Remove(old)
		delete(s.entries, ref)
	}
	if s.entries[ref] == nil {
		e := &entry{
			ref: ref, created: info.CreatedAt, catalog: newCatalog(), index: index{turn: semaphore.NewWeighted(1)},
			roster: roster{turn: semaphore.NewWeighted(1), records: map[run.PageID]*run.Record{}},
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
		s.byUse.Remove(element)
		delete(s.entries, ref)
	}
}

// grow counts bytes against an entry, and drops the runs that no longer fit, the longest unused first.
// Whoever is still working with a dropped entry may go on.
func (s *Searcher) grow(e *entry, bytes int64) {
	e.bytes.Add(bytes)
	s.mu.Lock()
	defer s.mu.Unlock()
	room := s.maxBytes
	for next := s.byUse.Front(); next != nil; {
		element, held := next, next.Value.(*entry)
		if next = next.Next(); held.bytes.Load() <= room {
			room -= held.bytes.Load()
			continue
		}
		s.byUse.Remove(element)
		delete(s.entries, held.ref)
	}
}

// Lookup returns the page at a URL, or with an id, and its Markdown if it was accepted. Of several fetches it is
// the newest that was accepted, and for a duplicate it is the twin. A ref without an id stands for the tenant's recent runs.
func (s *Searcher) Lookup(ctx context.Context, ref run.Ref, urlOrID string) (ops.Page, error) {
	name, err := parseName(urlOrID)
	if err != nil {
		return ops.Page{}, err
	}
	locate := s.inRun
	if ref.ID == "" {
		locate = s.inRecentRuns
	}
	ref, found, err := locate(ctx, ref, name)
	if err != nil {
		return ops.Page{}, err
	}
	return s.desk.Read(ctx, ref, &found.Record)
}

// Originals returns the accepted record behind each of a run's records: a duplicate's twin, or else the record itself.
func (s *Searcher) Originals(ctx context.Context, ref run.Ref, records []run.Record) ([]run.Record, error) {
	if !slices.ContainsFunc(records, func(r run.Record) bool { return r.Outcome == run.Duplicate }) {
		return records, nil
	}
	e, _, err := s.current(ctx, ref)
	if err != nil {
		return nil, err
	}
	originals := slices.Clone(records)
	for i := range records {
		if twin := e.catalog.lookup(pageName{id: records[i].DuplicateOf}); records[i].Outcome == run.Duplicate && twin != nil {
			originals[i] = twin.Record
		}
	}
	return originals, nil
}

func (s *Searcher) inRun(ctx context.Context, ref run.Ref, name pageName) (run.Ref, *page, error) {
	e, _, err := s.current(ctx, ref)
	if err != nil {
		return ref, nil, err
	}
	found := e.catalog.lookup(name)
	if found == nil {
		err = errNotFetched()
	}
	return ref, found, err
}

func errNotFetched() error {
	return apierr.Errorf(apierr.NotFound, "the run has not fetched that page")
}

// RecentRuns is how many runs are looked through for a page when none is named.
const RecentRuns = 20

func (s *Searcher) inRecentRuns(ctx context.Context, ref run.Ref, name pageName) (_ run.Ref, best *page, err error) {
	runs, _, err := s.desk.List(ctx, ref.Tenant, "", RecentRuns)
	if err != nil {
		return ref, nil, err
	}
	for _, info := range runs {
		if tooLarge(&info) || best != nil && best.accepted() && info.Ended() && info.EndedAt.Before(best.RetrievedAt) {
			continue
		}
		e, err := s.refreshed(ctx, &info)
		if apierr.Is(err, apierr.NotFound) { // deleted since it was listed
			continue
		} else if err != nil {
			return ref, nil, err
		}
		if found := e.catalog.lookup(name); found != nil && (best == nil || compareFetches(found, best) > 0) {
			ref, best = info.Ref, found
		}
	}
	if best == nil {
		err = apierr.Errorf(apierr.NotFound, "none of the %d newest runs has fetched that page: open it, or name its run", RecentRuns)
	}
	return ref, best, err
}

func compareFetches(a, b *page) int {
	switch {
	case a.accepted() == b.accepted():
		return a.RetrievedAt.Compare(b.RetrievedAt)
	case a.accepted():
		return 1
	default:
		return -1
	}
}
