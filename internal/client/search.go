package client

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"

	"baleen/internal/ops"
	"baleen/internal/ops/search"
	"baleen/internal/run"
	"baleen/internal/server/apiv1"
)

// Find is search.Searcher.Find.
func (c *Client) Find(ctx context.Context, ref run.Ref, q search.Query) (search.Results, error) {
	query := url.Values{"q": {q.Text}, "limit": {strconv.Itoa(cmp.Or(q.Limit, search.DefaultLimit))}, "url": {q.URL}}
	return onRun[search.Results](ctx, c, http.MethodGet, ref, "/find", query)
}

// Lookup is search.Searcher.Lookup.
func (c *Client) Lookup(ctx context.Context, ref run.Ref, urlOrID string) (ops.Page, error) {
	return send[ops.Page](ctx, c, call{method: http.MethodGet, path: "/page", tenant: ref.Tenant, query: url.Values{"url": {urlOrID}, "runId": {ref.ID}}})
}

// Cite is search.Searcher.Cite.
func (c *Client) Cite(ctx context.Context, ref run.Ref, claim search.Claim) (search.Citation, error) {
	return send[search.Citation](ctx, c, call{method: http.MethodPost, path: "/cite", tenant: ref.Tenant, body: apiv1.CiteRequest{Claim: claim, Run: ref.ID}})
}
