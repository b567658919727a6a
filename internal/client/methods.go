package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/search"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/internal/server/apiv1/body"
)

// maxLimit is the most rows that the API gives at once.
const maxLimit = 1000

// Submit starts a crawl. The server chooses the run's id; one in the submission is its idempotency key.
func (c *Client) Submit(ctx context.Context, s ops.Submission) (run.Info, error) {
	return send[run.Info](ctx, c, call{
		method: http.MethodPost, path: "/runs", idempotencyKey: cmp.Or(s.ID, rand.Text()),
		body: body.Submission{Request: s.Request, Cleared: s.Cleared, Headers: flatten(s.Header)},
	})
}

// Open fetches one page afresh. A page that is not accepted is no error: its record says why.
func (c *Client) Open(ctx context.Context, r ops.OpenRequest) (ops.Page, error) {
	return send[ops.Page](ctx, c, call{
		method: http.MethodPost,
		path:   "/open",
		body: body.OpenRequest{
			URL:         r.URL,
			PageOptions: r.Options,
			Headers:     flatten(r.Header),
			Timeout:     run.Duration(r.Timeout),
		},
	})
}

// Status returns a run as it is now. With a wait, it returns when the run has ended or the wait is over.
func (c *Client) Status(ctx context.Context, runID string, wait time.Duration) (run.Info, error) {
	deadline := time.Now().Add(wait)
	for {
		left := min(max(time.Until(deadline), 0), tenantops.MaxRemoteWait)
		info, err := onRun[run.Info](ctx, c, http.MethodGet, runID, "", url.Values{"wait": {left.String()}})
		if err != nil || info.Ended() || !time.Now().Before(deadline) {
			return info, err
		}
	}
}

// List returns up to limit runs, newest first, from after the run named before. more says that older ones exist.
func (c *Client) List(ctx context.Context, before string, limit int) (runs []run.Info, more bool, err error) {
	for more = true; more && len(runs) < limit; {
		query := url.Values{"cursor": {before}, "limit": {strconv.Itoa(min(limit-len(runs), maxLimit))}}
		list, err := send[body.RunList](ctx, c, call{method: http.MethodGet, path: "/runs", query: query})
		if err != nil {
			return nil, false, err
		}
		runs = append(runs, list.Runs...)
		before, more = list.Next, list.Next != ""
	}
	return runs, more, nil
}

// Cancel stops a run, and returns it once it has ended, or as it is after ten seconds.
func (c *Client) Cancel(ctx context.Context, runID string) (run.Info, error) {
	return onRun[run.Info](ctx, c, http.MethodPost, runID, "/cancel", nil)
}

// Delete removes a run that has ended.
func (c *Client) Delete(ctx context.Context, runID string) error {
	_, err := onRun[struct{}](ctx, c, http.MethodDelete, runID, "", nil)
	return err
}

// Verify checks every object of a run that has ended against its manifest.
func (c *Client) Verify(ctx context.Context, runID string) (runstore.Verification, error) {
	return onRun[runstore.Verification](ctx, c, http.MethodGet, runID, "/verify", nil)
}

// Records returns some of a run's records, at most a thousand.
func (c *Client) Records(ctx context.Context, runID string, q ops.Query) (ops.RecordPage, error) {
	query := url.Values{
		"cursor": {q.Cursor},
		"limit":  {strconv.Itoa(min(q.Limit, maxLimit))},
		"reason": {string(q.Reason)},
	}
	if q.Change != "" {
		query.Set("change", string(q.Change))
	}
	for _, outcome := range q.Outcomes {
		query.Add("outcome", string(outcome))
	}
	list, err := onRun[body.PageList](ctx, c, http.MethodGet, runID, "/pages", query)
	return ops.RecordPage{Records: list.Pages, Cursor: list.Cursor, More: list.Next != ""}, err
}

// Page returns one page of a run.
func (c *Client) Page(ctx context.Context, runID string, id run.PageID) (ops.Page, error) {
	return onRun[ops.Page](ctx, c, http.MethodGet, runID, "/pages/"+id.String(), nil)
}

// VerifyAudit has the server check the tenant's audit log, as audit.Verify does on a store.
func (c *Client) VerifyAudit(ctx context.Context) (audit.Verification, error) {
	return send[audit.Verification](ctx, c, call{method: http.MethodGet, path: "/audit/verify"})
}

func onRun[T any](ctx context.Context, c *Client, method, runID, path string, query url.Values) (T, error) {
	return sendToRun[T](ctx, c, runID, call{method: method, path: path, query: query})
}

func sendToRun[T any](ctx context.Context, c *Client, runID string, r call) (result T, err error) {
	if !run.ValidID(runID) { // any other text could name another route
		return result, apierr.Errorf(apierr.NotFound, "there is no such run")
	}
	r.path = "/runs/" + runID + r.path
	return send[T](ctx, c, r)
}

// flatten joins the values of a repeated header, as HTTP allows.
func flatten(header http.Header) body.Headers {
	flat := body.Headers{}
	for name, values := range header {
		separator := ", "
		if strings.EqualFold(name, "Cookie") {
			separator = "; "
		}
		flat[name] = strings.Join(values, separator)
	}
	return flat
}

// Find is search.Searcher.Find.
func (c *Client) Find(ctx context.Context, runID string, q search.Query) (search.Results, error) {
	query := url.Values{"q": {q.Text}, "limit": {strconv.Itoa(cmp.Or(q.Limit, search.DefaultLimit))}, "url": {q.URL}}
	if runID == "" {
		query.Set("in", strings.Join(q.In, ","))
		return send[search.Results](ctx, c, call{method: http.MethodGet, path: "/find", query: query})
	}
	return onRun[search.Results](ctx, c, http.MethodGet, runID, "/find", query)
}

// Lookup is search.Searcher.Lookup.
func (c *Client) Lookup(ctx context.Context, runID, urlOrID string) (ops.Page, error) {
	query := url.Values{"url": {urlOrID}, "runId": {runID}}
	return send[ops.Page](ctx, c, call{method: http.MethodGet, path: "/page", query: query})
}

// Cite is search.Searcher.Cite.
func (c *Client) Cite(ctx context.Context, runID string, claim search.Claim) (search.Citation, error) {
	request := body.CiteRequest{Claim: claim, Run: runID}
	return send[search.Citation](ctx, c, call{method: http.MethodPost, path: "/cite", body: request})
}
