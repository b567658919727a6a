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
	"baleen/pkg/weburl"
)

const (
	recordsAtOnce = 5000
	// recordOverhead is the memory of a record but for its URLs and title: its struct, hashes and places in maps.
	recordOverhead = 1100
)

func recordBytes(r *run.Record) int64 {
	return int64(recordOverhead + 2*len(r.URL) + 2*len(r.FinalURL) + len(r.Title))
}

// page is a record of the catalog.
type page struct {
	run.Record
	// replaced is set once the same address has been fetched and accepted again, as in a run of single pages.
	replaced atomic.Bool
}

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
	address, refusal := ops.Seed(urlOrID)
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
	// turn is held while the journal is read, and guards the two fields below it.
	turn     *semaphore.Weighted
	cursor   string
	complete bool

	mu    sync.Mutex
	named map[pageName]*page
	// accepted only grows, in the order of the journal.
	accepted []*page
}

func newCatalog() catalog {
	return catalog{turn: semaphore.NewWeighted(1), named: map[pageName]*page{}}
}

// refresh reads the records that are new since the last time, and returns the memory that they take.
func (c *catalog) refresh(ctx context.Context, d *ops.Service, info *run.Info) (bytes int64, err error) {
	if err := c.turn.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer c.turn.Release(1)
	fetched := []run.Outcome{run.Accepted, run.Quarantined, run.Duplicate, run.Blocked, run.Failed}
	for more := !c.complete; more; {
		window, err := d.Records(ctx, info.Ref, ops.Query{Cursor: c.cursor, Limit: recordsAtOnce, Outcomes: fetched})
		if err != nil {
			return bytes, err
		}
		for _, record := range window.Records {
			c.add(&page{Record: record})
			bytes += recordBytes(&record)
		}
		c.cursor, more = window.Cursor, window.More
	}
	c.complete = c.complete || info.Ended()
	return bytes, nil
}

func (c *catalog) add(p *page) {
	c.mu.Lock()
	defer c.mu.Unlock()
	names := []pageName{{id: p.ID}, nameOf(p.URL), p.finalName()}
	if twin := c.named[pageName{id: p.DuplicateOf}]; p.Outcome == run.Duplicate && twin != nil {
		p = twin
	} else if p.accepted() {
		if earlier := c.named[names[2]]; earlier != nil && earlier.finalName() == names[2] {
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

func (c *catalog) acceptedPages() []*page {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.accepted
}
