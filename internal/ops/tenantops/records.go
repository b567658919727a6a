package tenantops

import (
	"context"
	"iter"
	"regexp"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/internal/run/seed"
)

const recordsPerCall = 1000

var idOrFile = regexp.MustCompile(`^(?i)(?:([0-9a-f]{16})|.*\b([0-9a-f]{16})\.(?:md|json))$`)

// AllRecords yields the records that match a query, in the order in which they were committed.
func AllRecords(ctx context.Context, o Operations, runID string, q ops.Query) iter.Seq2[*run.Record, error] {
	q.Limit = recordsPerCall
	return func(yield func(*run.Record, error) bool) {
		for {
			batch, err := o.Records(ctx, runID, q)
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range batch.Records {
				if !yield(&batch.Records[i], nil) {
					return
				}
			}
			if !batch.More {
				return
			}
			q.Cursor = batch.Cursor
		}
	}
}

// FindRecord returns the page with an id, a file name or a URL, whatever its outcome. Lookup is for reading instead:
// it prefers an accepted fetch to a newer one, leads from a duplicate to its original, and knows no skipped URL.
func FindRecord(ctx context.Context, o Operations, runID, name string) (ops.Page, error) {
	name = strings.TrimSpace(name)
	if match := idOrFile.FindStringSubmatch(name); match != nil {
		id, _ := run.ParsePageID(match[1] + match[2])
		page, err := o.Page(ctx, runID, id)
		if !apierr.Is(err, apierr.NotFound) {
			return page, err
		}
	}
	wanted := seed.Canonical(name)
	page, err := o.Page(ctx, runID, run.PageIDOf(wanted))
	if !apierr.Is(err, apierr.NotFound) {
		return page, err
	}
	// A single page has an id of its own, and a redirect's target has none. The newest record wins.
	var found *run.Record
	for r, err := range AllRecords(ctx, o, runID, ops.Query{}) {
		if err != nil {
			return ops.Page{}, err
		}
		if wanted != "" && (scope.Canonical(r.URL) == wanted || scope.Canonical(r.FinalURL) == wanted) {
			found = r
		}
	}
	if found == nil {
		return ops.Page{}, apierr.Errorf(apierr.NotFound, "run %s has no record of that page", runID)
	}
	return o.Page(ctx, runID, found.ID)
}
