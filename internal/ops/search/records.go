package search

import (
	"cmp"
	"context"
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
