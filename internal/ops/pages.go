package ops

import (
	"context"
	"slices"

	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/reason"
)

// Page is a record, with its Markdown if it was accepted. Nothing else of a run's content is ever returned.
type Page struct {
	Run string `json:"runId,omitempty"`
	run.Record
	Markdown string `json:"markdown,omitempty"`
	// Section is set if the page was asked for by a URL whose fragment names one.
	Section *Section `json:"section,omitempty"`
}

// Query selects some of a run's records.
type Query struct {
	// Cursor is empty for the start.
	Cursor string
	Limit  int
	// Outcomes, Reason and Change, where given, are what a record must have.
	Outcomes []run.Outcome
	Reason   reason.Code
	Change   run.Change
}

// RecordPage is some of a run's records, in the order in which they were committed.
type RecordPage struct {
	Records []run.Record
	// Cursor is the place after them, from which later records of a running run will follow.
	Cursor string
	// More says that further records exist now.
	More bool
}

// Records returns some of a run's records.
func (t Tenant) Records(ctx context.Context, id string, q Query) (RecordPage, error) {
	at, err := runstore.ParseCursor(q.Cursor)
	if err != nil {
		return RecordPage{}, invalid(err)
	}
	info, err := t.Info(ctx, id)
	if err != nil {
		return RecordPage{}, err
	}
	matches := func(r *run.Record) bool {
		hasOutcome := len(q.Outcomes) == 0 || slices.Contains(q.Outcomes, r.Outcome)
		return hasOutcome && (q.Reason == "" || r.Reason == q.Reason) && (q.Change == "" || r.Change == q.Change)
	}
	records, next, more, err := t.service.store.Window(ctx, t.Ref(id), at, q.Limit, matches)
	if err == nil && !more && info.Ended() {
		err = t.service.store.CheckEnd(ctx, info.Ref, next)
	}
	return RecordPage{Records: records, Cursor: next.String(), More: more}, publicError(err, "run")
}

// Page returns one page of a run.
func (t Tenant) Page(ctx context.Context, id string, pageID run.PageID) (Page, error) {
	info, err := t.Info(ctx, id)
	if err != nil {
		return Page{}, err
	}
	record, err := t.service.Record(ctx, &info, pageID)
	if err != nil {
		return Page{}, err
	}
	return t.service.Read(ctx, t.Ref(id), record)
}

// Record returns one record of a run that Info gave.
func (s *Service) Record(ctx context.Context, info *run.Info, id run.PageID) (*run.Record, error) {
	record, err := s.store.RecordIn(ctx, info, id)
	return record, publicError(err, "page")
}

// Read adds its Markdown to a record that came from this run.
func (s *Service) Read(ctx context.Context, ref run.Ref, record *run.Record) (Page, error) {
	page := Page{Run: ref.ID, Record: *record}
	if record.Outcome != run.Accepted {
		return page, nil
	}
	markdown, err := s.store.Markdown(ctx, ref, record)
	page.Markdown = string(markdown)
	return page, publicError(err, "page")
}
