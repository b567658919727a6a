package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/internal/run/scope"
	"baleen/pkg/reason"
)

const (
	// maxWait keeps a call under the minute after which hosts commonly give up.
	maxWait          = 50 * time.Second
	defaultCrawlWait = 30
	progressInterval = time.Second
	cancelTimeout    = 15 * time.Second
	// A list stops at so many pages. With long URLs it is asked for again, shorter, to keep to a token budget.
	defaultListed = 50
	maxListBytes  = defaultTokens * bytesPerToken
)

type crawlInput struct {
	URL      string   `json:"url" jsonschema:"The http or https URL to start from."`
	MaxPages int      `json:"maxPages,omitempty" jsonschema:"Stop after this many pages. Default 10000."`
	Depth    *int     `json:"depth,omitempty" jsonschema:"Follow links at most this many steps. Default no limit."`
	Scope    string   `json:"scope,omitempty" jsonschema:"Stay on the URL's origin (default), under its path, or on its domain with subdomains."`
	Include  []string `json:"include,omitempty" jsonschema:"Crawl only URLs whose path and query match one of these regular expressions."`
	Exclude  []string `json:"exclude,omitempty" jsonschema:"Leave out URLs whose path and query match one of these regular expressions."`
	Sitemap  string   `json:"sitemap,omitempty" jsonschema:"Whether to use sitemaps and llms.txt. Default include."`
	FullPage bool     `json:"fullPage,omitempty" jsonschema:"Keep all visible text, not only the main content."`
	renderInput
	Links         string `json:"links,omitempty" jsonschema:"text leaves out the addresses of links, to save tokens. Default inline."`
	SkipDocuments bool   `json:"skipDocuments,omitempty" jsonschema:"Leave out PDF and Office files."`
	OCRLayer      bool   `json:"ocrLayer,omitempty" jsonschema:"Keep the invisible OCR text of a scanned PDF."`
	WaitSeconds   *int   `json:"waitSeconds,omitempty" jsonschema:"How long to wait for the crawl's end. Default 30."`
}

type statusInput struct {
	RunID       string `json:"runId" jsonschema:"A run's id, a collection's name, or latest for the newest crawl."`
	WaitSeconds int    `json:"waitSeconds,omitempty" jsonschema:"How long to wait for the run's end. Default 0. With only this, no pages are listed."`
	Cursor      string `json:"cursor,omitempty" jsonschema:"List the pages after this cursor, from an earlier reply."`
	Limit       int    `json:"limit,omitempty" jsonschema:"The most pages to list. Default 50."`
	Outcome     string `json:"outcome,omitempty" jsonschema:"Which pages to list. Default accepted."`
	Cancel      bool   `json:"cancel,omitempty" jsonschema:"Stop the run. Its pages stay readable."`
}

func (c *call) crawl(ctx context.Context, in *crawlInput) error {
	// A submission that was broken off could leave a run that nobody knows of.
	detached := context.WithoutCancel(ctx)
	submitting, stop := context.WithTimeout(detached, maxWait)
	defer stop()
	info, err := c.Submit(submitting, ops.Submission{Request: run.Request{
		URLs: []string{in.URL}, MaxPages: in.MaxPages, Depth: in.Depth, Scope: scope.Mode(in.Scope),
		Include: in.Include, Exclude: in.Exclude, Sitemap: in.Sitemap,
		PageOptions: in.apply(run.PageOptions{
			FullPage: in.FullPage, Links: run.LinkStyle(in.Links),
			DocumentOptions: run.DocumentOptions{SkipDocuments: in.SkipDocuments, OCRLayer: in.OCRLayer},
		}),
	}})
	if err != nil {
		return err
	}
	wait := defaultCrawlWait
	if in.WaitSeconds != nil {
		wait = *in.WaitSeconds
	}
	// The crawl has started, so its id matters more than an error, which web_status will repeat.
	_ = c.follow(ctx, &info, wait)
	if ctx.Err() != nil {
		if c.overHTTP() { // a load balancer or a network may have dropped the connection, and not the caller
			return ctx.Err()
		}
		// The caller will never learn the run's id.
		cancelling, stop := context.WithTimeout(detached, cancelTimeout)
		defer stop()
		_, _ = c.Cancel(cancelling, info.ID)
		return ctx.Err()
	}
	c.summarize(&info)
	c.failed = info.Failed()
	c.sayWhatFollows(&info)
	return nil
}

func (c *call) sayWhatFollows(info *run.Info) {
	switch {
	case !info.Ended():
		c.field("next", fmt.Sprintf(`web_status {"runId":%q,"waitSeconds":%d}`, info.ID, defaultCrawlWait))
	case !info.Failed():
		c.field("hint", "web_find searches the pages, and web_status lists them.")
	}
}

func (c *call) status(ctx context.Context, in *statusInput) (err error) {
	var info run.Info
	if in.Cancel {
		info, err = c.Cancel(ctx, in.RunID)
	} else {
		info, err = c.Status(ctx, in.RunID, 0)
	}
	if err == nil {
		err = c.follow(ctx, &info, in.WaitSeconds)
	}
	if err != nil {
		return err
	}
	c.summarize(&info)
	// One who asks for the blocked or failed pages gets what was asked for.
	c.failed = info.Failed() && cmp.Or(run.Outcome(in.Outcome), run.Accepted) == run.Accepted
	// One who only waits has not asked for a list.
	if waitsOnly := (statusInput{RunID: in.RunID, WaitSeconds: in.WaitSeconds}); *in == waitsOnly && in.WaitSeconds > 0 {
		c.sayWhatFollows(&info)
		return nil
	}
	return c.list(ctx, &info, in)
}

// follow keeps info up to date until the run ends or the seconds are over.
// It reports progress if the caller asked for it.
func (c *call) follow(ctx context.Context, info *run.Info, seconds int) error {
	token, reported := c.request.Params.GetProgressToken(), -1
	deadline := time.Now().Add(time.Duration(seconds) * time.Second)
	for !info.Ended() && time.Now().Before(deadline) {
		// The protocol wants each figure to be above the last.
		if done := info.Counts.Admitted - info.Counts.Waiting; token != nil && done > reported {
			reported = done
			_ = c.request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ // the reply will fail too
				ProgressToken: token, Progress: float64(done), Total: float64(info.Counts.Admitted),
				Message: fmt.Sprintf("Run %s: %d accepted, %d blocked", info.ID, info.Counts.Accepted, info.Counts.Blocked),
			})
		}
		began, wait := time.Now(), min(progressInterval, time.Until(deadline))
		now, err := c.Status(ctx, info.ID, wait)
		if err != nil {
			return err
		}
		*info = now
		if time.Since(began) < wait/2 {
			break // it has ended, or the server is closing and waits no more
		}
	}
	return nil
}

func (c *call) summarize(info *run.Info) {
	n := &info.Counts
	c.field("runId", info.ID)
	c.field("status", info.Status)
	c.field("limit", string(info.Limit))
	c.field("held", info.Held)
	if info.Pause != nil {
		c.field("pause", explain.Pause(info.Pause))
	}
	c.field("damage", info.Damage)
	c.field("reason", info.Reason)
	if info.Failed() {
		c.field("message", explain.Sentence(explain.Failure(info)))
		c.field("hint", hintForReason(cmp.Or(info.Reason, reason.EmptyContent)))
	}
	c.field("counts", fmt.Sprintf(
		"%d accepted, %d duplicate, %d blocked, %d quarantined, %d failed, %d skipped, %d waiting",
		n.Accepted, n.Duplicate, n.Blocked, n.Quarantined, n.Failed, n.Skipped, n.Waiting))
	if info.Request.Since != "" {
		c.field("changes", explain.Changes(*n))
	}
	if n.Stale > 0 {
		c.field("stale", explain.StalePages(*n))
	}
	if n.Withheld > 0 {
		c.field("withheld", explain.WithheldFrom(*n))
	}
	var reasons []string
	for _, code := range slices.Sorted(maps.Keys(n.Reasons)) {
		reasons = append(reasons, fmt.Sprintf("%d %s", n.Reasons[code], code))
	}
	c.field("reasons", strings.Join(reasons, ", "))
}

// list writes a line for each of some records, and how to go on.
func (c *call) list(ctx context.Context, info *run.Info, in *statusInput) error {
	outcome := cmp.Or(run.Outcome(in.Outcome), run.Accepted)
	q := ops.Query{Cursor: in.Cursor, Limit: cmp.Or(in.Limit, defaultListed), Outcomes: []run.Outcome{outcome}}
	for {
		batch, err := c.Records(ctx, info.ID, q)
		if err != nil {
			return err
		}
		var lines strings.Builder
		for _, r := range batch.Records {
			about := cmp.Or(string(r.Reason), r.Title)
			if r.Stale != nil {
				about = "(stale) " + about
			}
			line := fmt.Sprintf("%s %s %s", r.ID, r.URL, about)
			lines.WriteString(strings.TrimSpace(line) + "\n")
		}
		if lines.Len() > maxListBytes && len(batch.Records) > 1 {
			q.Limit = len(batch.Records) / 2
			continue
		}
		c.field("listed", fmt.Sprintf("%d %s, each as pageId, URL and title or reason", len(batch.Records), outcome))
		if batch.More || !info.Ended() {
			next := statusInput{RunID: info.ID, Cursor: batch.Cursor, Limit: in.Limit, Outcome: in.Outcome}
			if !info.Ended() {
				next.WaitSeconds = defaultCrawlWait
			}
			arguments, _ := json.Marshal(next) // plain values
			c.field("next", "web_status "+string(arguments))
		}
		if lines.Len() > 0 {
			c.fence(func() { c.text.WriteString(lines.String()) })
		}
		return nil
	}
}
