package apiv1

import (
	"context"

	"baleen/internal/ops"
	"baleen/internal/ops/search"
	"baleen/internal/ops/tenantops"
	"baleen/internal/server/apiv1/body"
	"baleen/internal/server/middleware"
)

// FindQuery is the part of an input that asks for passages.
type FindQuery struct {
	Query string `query:"q" required:"true" doc:"Plain words, of at most 500 characters."`
	Limit int    `query:"limit" default:"10" minimum:"1" maximum:"100"`
	URL   string `query:"url" doc:"Search only the page with this URL or id."`
}

type findInput struct {
	RunPath
	FindQuery
}

type findAllInput struct {
	FindQuery
	In string `query:"in" doc:"Collections or runs, with commas between. Without it, all collections and recent runs."`
}

type lookupInput struct {
	URL string `query:"url" required:"true" doc:"The page's URL, or its id."`
	Run string `query:"runId" doc:"Without it, the tenant's collections and 20 newest runs are looked through."`
}

func (v *V1) addSearch() {
	Register(v, Operation{
		Pattern: "GET /v1/runs/{id}/find",
		ID:      "findPassages",
		Summary: "Rank the passages of a run's accepted pages",
		Access:  middleware.Viewers,
	}, func(ctx context.Context, in *findInput) (*Reply[search.Results], error) {
		return NewReply(v.ops.Find(ctx, in.ID, search.Query{Text: in.Query, Limit: in.Limit, URL: in.URL}))
	})
	Register(v, Operation{
		Pattern: "GET /v1/find",
		ID:      "findEverywhere",
		Summary: "Rank the passages of several collections or runs",
		Access:  middleware.Viewers,
	}, func(ctx context.Context, in *findAllInput) (*Reply[search.Results], error) {
		runIDs, err := tenantops.ResolveList(ctx, v.ops, in.In)
		if err != nil {
			return nil, err
		}
		return NewReply(v.ops.Find(ctx, "", search.Query{Text: in.Query, Limit: in.Limit, URL: in.URL, In: runIDs}))
	})
	Register(v, Operation{
		Pattern: "GET /v1/page", ID: "lookUpPage", Summary: "Get a stored page by its URL", Access: middleware.Viewers,
	}, func(ctx context.Context, in *lookupInput) (*Reply[ops.Page], error) {
		runID, err := tenantops.Resolve(ctx, v.ops, in.Run)
		if err != nil {
			return nil, err
		}
		return NewReply(v.ops.Lookup(ctx, runID, in.URL))
	})
	Register(v, Operation{
		Pattern: "POST /v1/cite",
		ID:      "checkCitation",
		Summary: "Check that a quote stands in a stored page",
		Access:  middleware.Viewers,
	}, func(ctx context.Context, in *struct{ Body body.CiteRequest }) (*Reply[search.Citation], error) {
		runID, err := tenantops.Resolve(ctx, v.ops, in.Body.Run)
		if err != nil {
			return nil, err
		}
		return NewReply(v.ops.Cite(ctx, runID, in.Body.Claim))
	})
}
