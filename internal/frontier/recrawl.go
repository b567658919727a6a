package frontier

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/frontier/schedule"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
)

// recrawl compares a run with the earlier one that it started from. If there is none, only settings is set.
type recrawl struct {
	// settings is a hash of every option that shapes a page or the links followed from it.
	settings string
	since    run.Ref
	// previous holds the earlier run's records that had content.
	previous map[run.PageID]*run.Record
	// lastContentIn holds the earlier run's Record.LastContentIn, where it is set.
	lastContentIn map[run.PageID]string
	// wasBlocked holds those of them that the earlier run blocked.
	wasBlocked map[run.PageID]bool
	// copiesOut holds, by run.PageID, the Markdown of each copy that a worker is judging.
	copiesOut sync.Map
	// inFull holds the run.PageID of each page that gets no conditional request: its earlier copy cannot be used, or
	// its links are needed.
	inFull sync.Map
	// misses holds the earlier run's Record.Misses. It is nil unless the run refreshes a collection.
	misses map[run.PageID]int
}

// loadRecrawl also returns the URLs to start from. An earlier run that is gone by now has none.
func loadRecrawl(
	ctx context.Context, store *runstore.Store, info *run.Info, maxStale time.Duration,
) (*recrawl, []schedule.Known, error) {
	r := info.Request
	settings, err := json.Marshal([]any{
		r.Depth, r.Include, r.Exclude, r.PathOnly, r.IgnoreQuery, r.Sitemap, r.PageOptions, info.LoginHeaders,
	})
	if err != nil {
		return nil, nil, fmt.Errorf("encoding the settings: %w", err)
	}
	c := &recrawl{settings: run.Hash(settings), since: run.Ref{Tenant: info.Tenant, ID: r.Since}}
	if info.Collection != "" {
		c.misses = map[run.PageID]int{}
	}
	if r.Since == "" {
		return c, nil, nil
	}
	seeds, err := store.SeedFacts(ctx, c.since)
	if err != nil {
		return nil, nil, err
	}
	c.previous, c.lastContentIn = map[run.PageID]*run.Record{}, map[run.PageID]string{}
	c.wasBlocked = map[run.PageID]bool{}
	var known []schedule.Known
	var ids []run.PageID
	for record, err := range store.Records(ctx, c.since) {
		if err != nil {
			return nil, nil, err
		}
		if c.forget(record) {
			continue
		}
		if record.MarkdownHash != "" {
			c.previous[record.ID] = record
		} else if record.LastContentIn != "" {
			c.lastContentIn[record.ID] = record.LastContentIn
			c.wasBlocked[record.ID] = record.Outcome == run.Blocked
		}
		k := schedule.Known{
			URL: record.URL, Depth: record.Depth, Via: record.Via, Duplicate: record.Outcome == run.Duplicate,
		}
		if info.Collection != "" {
			k.FoundOn = record.FoundOn
		}
		if k.Via == run.ViaSeed { // if it is still a seed, the run has it already
			k.Via, k.Depth = run.ViaLink, 1
			k.Seed = new(seeds[record.ID])
		}
		if record.Reason == reason.CrawlTrap || record.Reason == reason.InvalidURL ||
			record.Rule == guard.RuleAmbiguousIPv4 {
			k.Refusal = reason.New(record.Reason, record.Rule)
		}
		known = append(known, k)
		ids = append(ids, record.ID)
	}
	oldest, carries, err := oldestCopy(ctx, store, info, maxStale)
	if err != nil {
		return nil, nil, err
	}
	for i, id := range ids {
		good := c.lastGood(id)
		known[i].HasCopy = carries && good != nil && good.RetrievedAt.After(oldest)
	}
	return c, known, nil
}

// prepare offers a job's worker the chance of a conditional request, or describes the copy that it is to judge.
func (c *recrawl) prepare(job *message.Job) {
	job.Settings = c.settings
	if job.Copy != nil {
		c.describeCopy(job)
		return
	}
	old := c.previous[job.ID]
	if old == nil || old.Outcome != run.Accepted || old.ETag == "" && old.LastModified == "" {
		return
	}
	if _, inFull := c.inFull.Load(job.ID); !inFull {
		job.Previous = &message.Previous{FinalURL: old.FinalURL, Validators: old.Validators}
	}
}

// reuse fills a "not modified" result from the earlier run's copy, if that is still what its record says.
func (c *recrawl) reuse(ctx context.Context, store *runstore.Store, job *message.Job, res *message.Result) bool {
	if job.Previous == nil {
		return false
	}
	old := c.previous[job.ID]
	markdown, err := store.Markdown(ctx, c.since, old)
	if err != nil {
		c.inFull.Store(job.ID, true)
		return false
	}
	retrievedAt := res.Record.RetrievedAt
	res.Record, res.Markdown = *old, markdown
	res.Record.RetrievedAt, res.Record.HTTPStatus = retrievedAt, http.StatusNotModified
	return true
}

// compare sets how a record differs from the earlier run's. LastContentIn is carried from run to run, so that a
// page which fails for some runs can still be reported as gone later.
func (c *recrawl) compare(record *run.Record) {
	old, lastContentIn := c.previous[record.ID], c.lastContentIn[record.ID]
	if old != nil {
		lastContentIn = c.since.ID
	}
	switch {
	case c.since.ID == "":
	case record.Outcome == run.Quarantined && old != nil && old.Outcome != run.Quarantined:
		record.Change = run.NowBlocked
	case record.MarkdownHash != "" && record.Stale != nil:
		record.Change = run.Stale
	case record.MarkdownHash != "" && old == nil:
		record.Change = run.New
	case record.MarkdownHash != "" && old.MarkdownHash == record.MarkdownHash:
		record.Change = run.Unchanged
	case record.MarkdownHash != "":
		record.Change = run.Changed
	case lastContentIn != "" && (record.HTTPStatus == http.StatusNotFound || record.HTTPStatus == http.StatusGone):
		record.Change = run.Gone
	case lastContentIn != "" && record.Outcome == run.Blocked && !c.wasBlocked[record.ID]:
		record.Change, record.LastContentIn = run.NowBlocked, lastContentIn
	default:
		record.LastContentIn = lastContentIn
	}
}
