package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/internal/run/seed"
	"baleen/pkg/weburl"
)

const (
	recordsPerCall = 5000
	// recordOverhead is the memory of a record but for its URLs and title: its struct, hashes and places in maps.
	recordOverhead = 1200
)

func recordBytes(r *run.Record) int64 {
	return int64(recordOverhead + 2*len(r.URL) + 2*len(r.FinalURL) + len(r.Title) + len(r.CanonicalURL))
}

// page is a record of the catalog.
type page struct {
	run.Record
	// replaced is set once the same address has been fetched and accepted again, as in a run of single pages.
	replaced atomic.Bool
	// damaged is set once its object has been found missing or changed.
	damaged atomic.Bool
}

func (p *page) searchable() bool { return !p.replaced.Load() && !p.damaged.Load() }

func (p *page) accepted() bool { return p.Outcome == run.Accepted }

// pageName is a canonical URL, or else an id.
type pageName struct {
	url string
	id  run.PageID
}

func parseName(urlOrID string) (pageName, error) {
	urlOrID = strings.TrimSpace(urlOrID)
	if id, err := run.ParsePageID(urlOrID); err == nil {
		return pageName{id: id}, nil
	}
	address, refusal := seed.Check(urlOrID)
	if refusal != nil {
		return pageName{}, apierr.Errorf(apierr.Invalid, "give the page's URL or its id: %v", refusal)
	}
	return nameOf(address), nil
}

func nameOf(address string) pageName {
	u, _ := weburl.Parse(address)
	return pageName{url: scope.Canonical(u.String())}
}

// catalog follows a run's journal. It leaves out the skipped URLs, which may be millions.
type catalog struct {
	// lock is held while the journal is read, and guards the two fields below it.
	lock     *semaphore.Weighted
	cursor   string
	complete bool

	mu sync.Mutex
	// named leads from a duplicate to its original, while byID has each record itself.
	named map[pageName]*page
	byID  map[run.PageID]*page
	// accepted only grows, in the order of the journal.
	accepted []*page
}

func newCatalog() catalog {
	return catalog{lock: semaphore.NewWeighted(1), named: map[pageName]*page{}, byID: map[run.PageID]*page{}}
}

// refresh reads the records that are new since the last time, and returns the memory that they take.
func (c *catalog) refresh(ctx context.Context, service *ops.Service, info *run.Info) (bytes int64, err error) {
	if err := c.lock.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer c.lock.Release(1)
	fetched := []run.Outcome{run.Accepted, run.Quarantined, run.Duplicate, run.Blocked, run.Failed}
	for more := !c.complete; more; {
		query := ops.Query{Cursor: c.cursor, Limit: recordsPerCall, Outcomes: fetched}
		batch, err := service.For(info.Tenant).Records(ctx, info.ID, query)
		if err != nil {
			return bytes, err
		}
		for _, record := range batch.Records {
			c.add(&page{Record: record})
			bytes += recordBytes(&record)
		}
		c.cursor, more = batch.Cursor, batch.More
	}
	c.complete = c.complete || info.Ended()
	return bytes, nil
}

func (c *catalog) add(p *page) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byID[p.ID] = p
	final := p.finalName()
	names := []pageName{{id: p.ID}, nameOf(p.URL), final}
	if original := c.named[pageName{id: p.DuplicateOf}]; p.Outcome == run.Duplicate && original != nil {
		p = original
	} else if p.accepted() {
		if earlier := c.named[final]; earlier != nil && earlier.finalName() == final {
			earlier.replaced.Store(true)
		}
		c.accepted = append(c.accepted, p)
	}
	for _, name := range names {
		// A later fetch that fails takes nothing out of accepted/, so it hides nothing here.
		if earlier := c.named[name]; earlier == nil || p.accepted() || !earlier.accepted() {
			c.named[name] = p
		}
	}
}

func (p *page) finalName() pageName { return nameOf(cmp.Or(p.FinalURL, p.URL)) }

func (c *catalog) lookup(name pageName) *page {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.named[name]
}

func (c *catalog) withID(id run.PageID) *page {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byID[id]
}

func (c *catalog) acceptedPages() []*page {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.accepted
}

// Page returns the record with an id, and its Markdown if it was accepted.
// The store finds one that the catalog lacks: a skipped URL, or any in a run that is indexed or too large to cache.
func (s *Searcher) Page(ctx context.Context, ref run.Ref, id run.PageID) (ops.Page, error) {
	info, err := s.info(ctx, ref)
	if err != nil {
		return ops.Page{}, err
	}
	found, err := s.cataloged(ctx, &info, id)
	if err != nil {
		return ops.Page{}, err
	}
	if found == nil {
		return s.service.For(ref.Tenant).Page(ctx, ref.ID, id)
	}
	return s.service.Read(ctx, ref, &found.Record)
}

// cataloged returns the record from the catalog. It returns nil for a run whose records would take half
// of the cache, which is left for searches.
func (s *Searcher) cataloged(ctx context.Context, info *run.Info, id run.PageID) (*page, error) {
	if info.Indexed || tooLarge(info) || int64(catalogSize(info))*recordOverhead >= s.maxBytes/2 {
		return nil, nil
	}
	if found := s.use(info).catalog.withID(id); found != nil {
		return found, nil
	}
	e, err := s.refreshed(ctx, info)
	if err != nil {
		return nil, err
	}
	return e.catalog.withID(id), nil
}

// Lookup returns the page at a URL, or with an id, and its Markdown if it was accepted. Of several fetches it is
// the newest that was accepted, and for a duplicate it is the original.
// A ref without an id stands for the tenant's collections and recent runs.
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
	stored, err := s.service.Read(ctx, ref, &found.Record)
	return stored.At(urlOrID), err
}

// Originals returns the accepted record behind each of a run's records:
// a duplicate's original, or else the record itself.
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
		original := e.catalog.lookup(pageName{id: records[i].DuplicateOf})
		if records[i].Outcome == run.Duplicate && original != nil {
			originals[i] = original.Record
		}
	}
	return originals, nil
}

func (s *Searcher) inRun(ctx context.Context, ref run.Ref, name pageName) (run.Ref, *page, error) {
	info, err := s.info(ctx, ref)
	if err != nil {
		return ref, nil, err
	}
	found, err := s.locate(ctx, &info, name)
	if err == nil && found == nil {
		err = errNotFetched()
	}
	return ref, found, err
}

// locate returns the page with a name, or nil.
func (s *Searcher) locate(ctx context.Context, info *run.Info, name pageName) (*page, error) {
	if !info.Indexed || name.url != "" {
		e, err := s.refreshed(ctx, info)
		if err != nil {
			return nil, err
		}
		return e.catalog.lookup(name), nil
	}
	// An indexed run has no duplicates, so an id needs no catalog.
	record, err := s.service.Record(ctx, info, name.id)
	if apierr.Is(err, apierr.NotFound) || err == nil && record.Outcome == run.Skipped {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &page{Record: *record}, nil
}

func errNotFetched() error {
	return apierr.Errorf(apierr.NotFound, "the run has not fetched that page")
}

// RecentRuns is how many runs are looked through for a page when none is named.
const RecentRuns = 20

func (s *Searcher) inRecentRuns(ctx context.Context, ref run.Ref, name pageName) (_ run.Ref, best *page, err error) {
	runs, err := s.currentAndRecent(ctx, ref.Tenant)
	if err != nil {
		return ref, nil, err
	}
	for _, info := range runs {
		superseded := best != nil && best.accepted() && info.Ended() && info.EndedAt.Before(best.RetrievedAt)
		if superseded || tooLarge(&info) {
			continue
		}
		found, err := s.locate(ctx, &info, name)
		if apierr.Is(err, apierr.NotFound) || isDamage(err) { // deleted since it was listed, or unreadable
			continue
		}
		if err != nil {
			return ref, nil, err
		}
		if found != nil && (best == nil || compareFetches(found, best) > 0) {
			ref, best = info.Ref, found
		}
	}
	if best == nil {
		err = apierr.Errorf(apierr.NotFound,
			"no collection and none of the %d newest runs has fetched that page: open it, or name its run", RecentRuns)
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
