package search

import (
	"context"

	"golang.org/x/sync/semaphore"

	"baleen/internal/ops"
	"baleen/internal/run"
)

// roster holds the first of a run's records by id, as far as callers have asked for them.
// Unlike the catalog it has skipped URLs, and each duplicate's own record.
type roster struct {
	// turn guards the fields below it.
	turn    *semaphore.Weighted
	cursor  string
	records map[run.PageID]*run.Record
	bytes   int64
	full    bool
}

// Page is desk.Page, without a scan of the run's records for each call.
func (s *Searcher) Page(ctx context.Context, ref run.Ref, id run.PageID) (ops.Page, error) {
	info, err := s.info(ctx, ref)
	if err != nil {
		return ops.Page{}, err
	}
	e := s.use(&info)
	defer s.grow(e, 0) // a new entry takes room too
	switch record, err := s.record(ctx, e, id); {
	case err != nil:
		return ops.Page{}, err
	case record == nil:
		return s.desk.Page(ctx, ref, id)
	default:
		return s.desk.Read(ctx, ref, record)
	}
}

// record reads on in the journal until it has the id. It returns nil if the journal or the cache's room ends first.
func (s *Searcher) record(ctx context.Context, e *entry, id run.PageID) (*run.Record, error) {
	r := &e.roster
	if err := r.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer r.turn.Release(1)
	for more := true; more && !r.full && r.records[id] == nil; {
		window, err := s.desk.Records(ctx, e.ref, ops.Query{Cursor: r.cursor, Limit: recordsAtOnce})
		if err != nil {
			return nil, err
		}
		var growth int64
		for i := range window.Records {
			growth += recordBytes(&window.Records[i])
		}
		// Half of the cache is left for searches, and the run's own index is not pushed out.
		if r.full = r.bytes+growth > s.maxBytes/2 || e.bytes.Load()+growth > s.maxBytes; r.full {
			break
		}
		for _, record := range window.Records {
			r.records[record.ID] = &record
		}
		r.bytes, r.cursor, more = r.bytes+growth, window.Cursor, window.More
		s.grow(e, growth)
	}
	return r.records[id], nil
}
