package frontier

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/verdict"
)

// oldestCopy returns the time before which a page's copy is not carried into a run. With other page options than the
// earlier run's, no copy is what the run asks for, and ok is false. A collection takes it over losing the page.
func oldestCopy(
	ctx context.Context, store *runstore.Store, info *run.Info, maxStale time.Duration,
) (oldest time.Time, ok bool, err error) {
	earlier, err := store.Info(ctx, run.Ref{Tenant: info.Tenant, ID: info.Request.Since})
	if errors.Is(err, runstore.ErrNotFound) {
		return oldest, false, nil
	}
	ok = maxStale > 0 && (info.Collection != "" || run.Same(earlier.Request.PageOptions, info.Request.PageOptions))
	return info.CreatedAt.Add(-maxStale), ok, err
}

// lastGood returns the earlier run's accepted record that has a page's Markdown, or nil.
func (c *recrawl) lastGood(id run.PageID) *run.Record {
	old := c.previous[id]
	if old != nil && old.Outcome == run.Duplicate {
		old = c.previous[old.DuplicateOf]
	}
	if old == nil || old.Outcome != run.Accepted {
		return nil
	}
	return old
}

// describeCopy fills in the Copy that the scheduler has asked a job to judge.
func (c *recrawl) describeCopy(job *message.Job) {
	own, good := c.previous[job.ID], c.lastGood(job.ID)
	*job.Copy = message.Copy{
		FinalURL: cmp.Or(own.FinalURL, own.URL), Title: good.Title, Metadata: good.Metadata, Bytes: good.MarkdownBytes,
	}
}

// handleCopy gives a worker the next part of the copy that its job is to judge.
func (ld *leader) handleCopy(data []byte) ([]byte, error) {
	var request message.CopyRequest
	if err := json.Unmarshal(data, &request); err != nil {
		return nil, fmt.Errorf("decoding a request for a copy: %w", err)
	}
	ld.mu.Lock()
	job := ld.scheduler.Job(request.Token)
	var lr *liveRun
	if job != nil && job.Copy != nil {
		lr = ld.runs[job.Run]
	}
	ld.mu.Unlock()
	if lr == nil {
		return nil, nil
	}
	markdown, err := lr.recrawl.readCopy(ld.ctx, ld.store, job.ID)
	switch {
	case errors.Is(err, runstore.ErrDamaged):
		return nil, nil
	case err != nil: // the store is down, so the worker asks again
		return nil, err
	case request.Offset < 0 || request.Offset >= len(markdown):
		return nil, nil
	}
	rest := markdown[request.Offset:]
	return rest[:min(len(rest), ld.conn.MaxAnswer())], nil
}

// readCopy reads a copy from the store once, however many parts it is sent in.
func (c *recrawl) readCopy(ctx context.Context, store *runstore.Store, id run.PageID) ([]byte, error) {
	if markdown, found := c.copiesOut.Load(id); found {
		return markdown.([]byte), nil
	}
	markdown, err := store.Markdown(ctx, c.since, c.lastGood(id))
	if err == nil {
		c.copiesOut.Store(id, markdown)
	}
	return markdown, err
}

// completeCopy adds to the judgement of a copy what the earlier run knew of its fetch.
func (c *recrawl) completeCopy(job *message.Job, r *run.Record) {
	c.copiesOut.Delete(job.ID)
	if r.Decision == "" {
		return
	}
	old := c.lastGood(job.ID)
	r.HTTPStatus, r.ContentType = old.HTTPStatus, old.ContentType
	r.RetrievedAt, r.SourceBytes = old.RetrievedAt, old.SourceBytes
	r.Warnings, r.Selection = old.Warnings, old.Selection
	if !r.HasPage() {
		return
	}
	r.SourceHash = old.SourceHash
	r.Redactions += old.Redactions
	// A later 304 brings this record back, so it must be the one that the validators' fingerprint stands for.
	sameJudge := r.ScannerVersion == old.ScannerVersion && r.PolicyVersion == old.PolicyVersion &&
		slices.Equal(r.Exceptions, old.Exceptions)
	samePage := old.ID == job.ID && r.MarkdownHash == old.MarkdownHash && r.Metadata == old.Metadata
	_, wantedInFull := c.inFull.Load(job.ID)
	if r.Outcome == run.Accepted && sameJudge && samePage && !wantedInFull {
		r.Validators = old.Validators
	}
	if old.Withheld > 0 { // the copy still lacks those passages
		r.Withheld += old.Withheld
		r.Decision = verdict.Warn
		if old.MaxSeverity.Rank() > r.MaxSeverity.Rank() {
			r.MaxSeverity = old.MaxSeverity
		}
		r.FindingIDs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.FindingIDs, old.FindingIDs))))
	}
}
