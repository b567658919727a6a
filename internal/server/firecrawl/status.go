package firecrawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v4"
	"golang.org/x/sync/errgroup"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/explain"
)

const (
	// The first reply is short, as it is polled. Later ones are long, as each reads run.json, which lists a batch's URLs.
	firstDocuments, laterDocuments = 100, 2000
	readsAtOnce                    = 8
	// storeRetryTime is how long a later page waits for the store, since the SDKs hide its error from their caller.
	storeRetryTime = 20 * time.Second
)

type progress struct {
	Success     bool       `json:"success"`
	Status      string     `json:"status"`
	Completed   int        `json:"completed"`
	Total       int        `json:"total"`
	CreditsUsed int        `json:"creditsUsed"`
	ExpiresAt   time.Time  `json:"expiresAt,omitzero"`
	Warning     string     `json:"warning,omitempty"`
	Error       string     `json:"error,omitempty"`
	Next        string     `json:"next,omitempty"`
	Data        []document `json:"data"`
}

func (s *service) status(r *http.Request, j job) (any, error) {
	if r.URL.Query().Has("skip") {
		return nil, apierr.Errorf(apierr.Invalid, "skip is not supported: follow next")
	}
	if !r.URL.Query().Has("cursor") {
		return s.progress(r, j)
	}
	pauses := backoff.NewExponentialBackOff(backoff.WithInitialInterval(100*time.Millisecond),
		backoff.WithMaxElapsedTime(storeRetryTime))
	return backoff.RetryWithData(func() (progress, error) {
		p, err := s.progress(r, j)
		if _, public := errors.AsType[*apierr.Error](err); public {
			err = backoff.Permanent(err)
		}
		return p, err
	}, backoff.WithContext(pauses, r.Context()))
}

func (s *service) progress(r *http.Request, j job) (progress, error) {
	// The status is read first, so that a job which has ended has all its rows.
	info, err := s.ops.Status(r.Context(), j.runID, 0)
	if err != nil {
		return progress{}, err
	}
	p := progress{
		Success:   true,
		Status:    statusOf(&info),
		Completed: info.Counts.Accepted,
		ExpiresAt: info.ExpiresAt,
		Warning:   warningOf(&info),
	}
	if info.Failed() {
		p.Error = explain.Failure(&info)
	}
	if j.kind == batch {
		p.Completed += info.Counts.Duplicate
	}
	p.Total = p.Completed + info.Counts.Waiting
	cursor, limit := r.URL.Query().Get("cursor"), firstDocuments
	if cursor != "" {
		limit = laterDocuments
	}
	var listing ops.RecordPage
	p.Data, listing, err = s.documentsFrom(r.Context(), j, cursor, limit)
	if listing.More {
		p.Next = j.address(r, "", listing.Cursor)
	}
	return p, err
}

// documentsFrom returns the documents of some of a job's records, and the listing of those records.
func (s *service) documentsFrom(
	ctx context.Context, j job, cursor string, limit int,
) ([]document, ops.RecordPage, error) {
	q := ops.Query{Cursor: cursor, Limit: limit, Outcomes: []run.Outcome{run.Accepted}}
	if j.kind == batch { // each URL that was asked for gets its document
		q.Outcomes = append(q.Outcomes, run.Duplicate)
	}
	if j.formats.changes { // for the pages that were removed
		q.Outcomes = append(q.Outcomes, run.Failed)
	}
	listing, originals, err := s.replyRecords(ctx, j.runID, q)
	if err != nil {
		return nil, listing, err
	}
	documents, err := s.documents(ctx, j, listing.Records, originals)
	return documents, listing, err
}

// replyRecords returns as many records as go into one reply, and for each the record that has its text.
func (s *service) replyRecords(ctx context.Context, runID string, q ops.Query) (ops.RecordPage, []run.Record, error) {
	listing, err := s.ops.Records(ctx, runID, q)
	if err != nil {
		return listing, nil, fmt.Errorf("listing a job's records: %w", err)
	}
	originals, err := s.ops.Originals(ctx, runID, listing.Records)
	if err != nil {
		return listing, nil, fmt.Errorf("finding the originals of duplicates: %w", err)
	}
	q.Limit = countFitting(originals)
	if q.Limit < len(originals) { // read again, for the cursor of the shorter list
		listing, err = s.ops.Records(ctx, runID, q)
	}
	return listing, originals, err
}

func warningOf(info *run.Info) string {
	switch c := &info.Counts; {
	case info.Damage != "":
		return info.Damage
	case info.Held != "":
		return "the run is held: " + info.Held
	case info.Limit != "" && info.Limit != run.LimitPages:
		return "the run stopped at its budget " + string(info.Limit)
	case info.Ended() && info.Reason != "":
		return explain.Failure(info)
	case c.Blocked+c.Quarantined+c.Failed > 0:
		return fmt.Sprintf("some pages are listed under errors: %d blocked, %d quarantined, %d failed", c.Blocked,
			c.Quarantined, c.Failed)
	case c.Withheld > 0:
		return explain.WithheldFrom(*c)
	default:
		return ""
	}
}

// countFitting returns how many of the records go into one reply.
func countFitting(records []run.Record) int {
	size := 0
	for i := range records {
		size += records[i].MarkdownBytes
		if size > maxReplyBytes && i > 0 {
			return i
		}
	}
	return len(records)
}

func (s *service) documents(ctx context.Context, j job, records, originals []run.Record) ([]document, error) {
	documents := make([]document, len(records))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readsAtOnce)
	for i := range records {
		group.Go(func() (err error) {
			documents[i], err = s.document(ctx, j, &records[i], &originals[i])
			return err
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(documents, func(d document) bool { return d.Metadata.Run == "" }), err
}

// document shows a record with the text of its original. It is empty if the record has nothing to show.
func (s *service) document(ctx context.Context, j job, record, original *run.Record) (document, error) {
	page, err := s.ops.Read(ctx, j.runID, original)
	page.ID, page.URL = record.ID, record.URL
	page.FinalURL = cmp.Or(record.FinalURL, page.FinalURL)
	// A damaged page gets a row that says so, since an error would cut off the rows after it.
	if apierr.Is(err, apierr.Conflict) {
		return document{Metadata: metadata{
			SourceURL: record.URL,
			URL:       record.URL,
			ScrapeID:  record.ID,
			Run:       j.runID,
			Error:     "the stored page is missing or does not match its record",
		}}, nil
	}
	if err != nil {
		return document{}, err
	}
	d, shown, err := s.show(ctx, j.formats, &page)
	if !shown {
		return document{}, err
	}
	return d, err
}
