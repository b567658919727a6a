package export

import (
	"context"

	"golang.org/x/sync/errgroup"

	"baleen/internal/ops"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
)

// Pages are read side by side, as S3 is slow to answer, until either bound is reached.
const (
	batchPages = 32
	batchBytes = 4 << 20
)

// eachRecord visits the records of a run's accepted pages. Where a day's single pages have a URL more than once, only
// the newest counts.
func (e *Export) eachRecord(ctx context.Context, info *run.Info, visit func(*run.Record) error) error {
	query := ops.Query{Outcomes: []run.Outcome{run.Accepted}}
	newest := map[string]run.PageID{}
	if info.Kind == run.KindOpen {
		for record, err := range tenantops.AllRecords(ctx, e.source, info.ID, query) {
			if err != nil {
				return err
			}
			newest[record.URL] = record.ID
		}
	}
	for record, err := range tenantops.AllRecords(ctx, e.source, info.ID, query) {
		if err != nil {
			return err
		}
		if info.Kind == run.KindOpen && newest[record.URL] != record.ID {
			continue
		}
		if err := visit(record); err != nil {
			return err
		}
	}
	return nil
}

// eachPage visits a run's accepted pages in order. It leaves out those for which skip, unless nil, is true.
func (e *Export) eachPage(
	ctx context.Context, info *run.Info, skip func(*run.Record) bool, visit func(*ops.Page) error,
) error {
	pages := &reader{source: e.source, runID: info.ID, visit: visit}
	err := e.eachRecord(ctx, info, func(record *run.Record) error {
		if skip != nil && skip(record) {
			return nil
		}
		return pages.add(ctx, record)
	})
	if err != nil {
		return err
	}
	return pages.flush(ctx)
}

// reader reads pages in batches, and visits them in the order in which they were added.
type reader struct {
	source Source
	runID  string
	visit  func(*ops.Page) error

	batch []*run.Record
	bytes int
}

func (r *reader) add(ctx context.Context, record *run.Record) error {
	r.batch = append(r.batch, record)
	r.bytes += record.MarkdownBytes
	if len(r.batch) < batchPages && r.bytes < batchBytes {
		return nil
	}
	return r.flush(ctx)
}

func (r *reader) flush(ctx context.Context) error {
	pages := make([]ops.Page, len(r.batch))
	group, reading := errgroup.WithContext(ctx)
	for i, record := range r.batch {
		group.Go(func() (err error) {
			pages[i], err = r.source.Read(reading, r.runID, record)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	r.batch, r.bytes = r.batch[:0], 0
	for i := range pages {
		if err := r.visit(&pages[i]); err != nil {
			return err
		}
	}
	return nil
}
