package apiv1

import (
	"context"
	"slices"
	"strings"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/server/apiv1/body"
	"baleen/internal/server/middleware"
	"baleen/pkg/reason"
)

type recordsInput struct {
	RunPath
	Cursor   string   `query:"cursor" doc:"The cursor of an earlier reply."`
	Limit    int      `query:"limit" default:"100" minimum:"1" maximum:"1000"`
	Outcomes []string `query:"outcome,explode" doc:"Any of accepted, quarantined, duplicate, blocked, failed and skipped, repeated or separated by commas."`
	Reason   string   `query:"reason" doc:"A reason, such as PROMPT_INJECTION."`
	Change   string   `query:"change" enum:"new,changed,unchanged,gone,blocked,stale" doc:"What a recrawl found."`
}

type pageInput struct {
	RunPath
	PageID string `path:"pageId" doc:"The id of a record."`
}

func (v *V1) addPages() {
	Register(v, Operation{
		Pattern: "GET /v1/runs/{id}/pages", ID: "listPages", Summary: "List a run's records", Access: middleware.Viewers,
	}, v.records)
	Register(v, Operation{
		Pattern: "GET /v1/runs/{id}/pages/{pageId}",
		ID:      "getPage",
		Summary: "Get a record, with its Markdown if it was accepted",
		Access:  middleware.Viewers,
	}, v.page)
	Register(v, Operation{Pattern: "POST /v1/open", ID: "openPage", Summary: "Fetch one page now"}, v.open)
}

func (v *V1) records(ctx context.Context, in *recordsInput) (*Reply[body.PageList], error) {
	q := ops.Query{
		Cursor: in.Cursor, Limit: in.Limit, Reason: reason.Code(strings.ToUpper(in.Reason)), Change: run.Change(in.Change),
	}
	for name := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(in.Outcomes, ","), ",", " ")) {
		outcome := run.Outcome(strings.ToLower(name))
		if !slices.Contains(run.Outcomes(), outcome) {
			return nil, apierr.Errorf(apierr.Invalid,
				"outcome must be accepted, quarantined, duplicate, blocked, failed or skipped")
		}
		q.Outcomes = append(q.Outcomes, outcome)
	}
	page, err := v.ops.Records(ctx, in.ID, q)
	list := body.PageList{Pages: append([]run.Record{}, page.Records...), Cursor: page.Cursor}
	if page.More {
		list.Next = page.Cursor
	}
	return NewReply(list, err)
}

func (v *V1) page(ctx context.Context, in *pageInput) (*Reply[ops.Page], error) {
	id, err := run.ParsePageID(in.PageID)
	if err != nil {
		return nil, apierr.Errorf(apierr.NotFound, "there is no such page: %v", err)
	}
	return NewReply(v.ops.Page(ctx, in.ID, id))
}

func (v *V1) open(ctx context.Context, in *struct{ Body body.OpenRequest }) (*Reply[ops.Page], error) {
	b := in.Body
	return NewReply(v.ops.Open(ctx, ops.OpenRequest{
		URL: b.URL, Options: b.PageOptions, Header: b.Headers.Header(), Timeout: time.Duration(b.Timeout),
	}))
}
