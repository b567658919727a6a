package apiv1

import (
	"context"
	"strings"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

// OpenRequest is the body of POST /v1/open.
type OpenRequest struct {
	URL string `json:"url"`
	run.PageOptions
	Headers Headers      `json:"headers,omitempty" doc:"Sent to the URL's origin alone, and never stored in clear."`
	Timeout run.Duration `json:"timeout,omitempty" doc:"60s unless given, and at most 5m."`
}

// PageList is some of a run's records, in the order in which they were committed.
type PageList struct {
	Pages  []run.Record `json:"pages" nullable:"false"`
	Cursor string       `json:"cursor" doc:"The place after these records, where later ones will follow."`
	Next   string       `json:"next,omitempty" doc:"The cursor again, but only when more records exist now."`
}

type recordsInput struct {
	RunPath
	Cursor   string   `query:"cursor" doc:"The cursor of an earlier reply."`
	Limit    int      `query:"limit" default:"100" minimum:"1" maximum:"1000"`
	Outcomes []string `query:"outcome,explode" doc:"Any of accepted, quarantined, duplicate, blocked, failed and skipped, repeated or separated by commas."`
	Reason   string   `query:"reason" doc:"A reason, such as PROMPT_INJECTION."`
}

type pageInput struct {
	RunPath
	PageID string `path:"pageId" doc:"The id of a record."`
}

func (v *V1) addPages() {
	Register(v, Operation{Pattern: "GET /v1/runs/{id}/pages", ID: "listPages", Summary: "List a run's records", Access: Viewers}, v.records)
	Register(v, Operation{Pattern: "GET /v1/runs/{id}/pages/{pageId}", ID: "getPage", Summary: "Get a record, with its Markdown if it was accepted", Access: Viewers}, v.page)
	Register(v, Operation{Pattern: "POST /v1/open", ID: "openPage", Summary: "Fetch one page now"}, v.open)
}

func (v *V1) records(ctx context.Context, in *recordsInput) (*Reply[PageList], error) {
	q := ops.Query{Cursor: in.Cursor, Limit: in.Limit, Reason: reason.Code(strings.ToUpper(in.Reason))}
	for name := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(in.Outcomes, ","), ",", " ")) {
		switch outcome := run.Outcome(strings.ToLower(name)); outcome {
		case run.Accepted, run.Quarantined, run.Duplicate, run.Blocked, run.Failed, run.Skipped:
			q.Outcomes = append(q.Outcomes, outcome)
		default:
			return nil, apierr.Errorf(apierr.Invalid, "outcome must be accepted, quarantined, duplicate, blocked, failed or skipped")
		}
	}
	window, err := v.gate.Records(ctx, in.Ref(), q)
	list := PageList{Pages: append([]run.Record{}, window.Records...), Cursor: window.Cursor}
	if window.More {
		list.Next = window.Cursor
	}
	return Answer(list, err)
}

func (v *V1) page(ctx context.Context, in *pageInput) (*Reply[ops.Page], error) {
	id, err := run.ParsePageID(in.PageID)
	if err != nil {
		return nil, apierr.Errorf(apierr.NotFound, "there is no such page: %v", err)
	}
	return Answer(v.gate.Page(ctx, in.Ref(), id))
}

func (v *V1) open(ctx context.Context, in *struct{ Body OpenRequest }) (*Reply[ops.Page], error) {
	b := in.Body
	return Answer(v.gate.Open(ctx, "", ops.OpenRequest{URL: b.URL, Options: b.PageOptions, Header: b.Headers.header(), Timeout: time.Duration(b.Timeout)}))
}
