package client

import (
	"context"
	"net/http"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run/exception"
	"baleen/internal/server/apiv1/body"
)

// Review is ops.Tenant.Review. Like the other methods of this file, it needs a reviewer's token.
func (c *Client) Review(ctx context.Context, runID string, r ops.ReviewRequest) (ops.Review, error) {
	request := body.ReviewRequest{Page: r.Page, Cursor: r.Cursor, Headers: flatten(r.Header)}
	return postToRun[ops.Review](ctx, c, runID, "/review", request)
}

// Allow is ops.Tenant.Allow.
func (c *Client) Allow(ctx context.Context, runID string, passage exception.ID) (exception.Exception, error) {
	return postToRun[exception.Exception](ctx, c, runID, "/exceptions", body.AllowRequest{Passage: passage})
}

// Exceptions is ops.Tenant.Exceptions.
func (c *Client) Exceptions(ctx context.Context) ([]exception.Exception, error) {
	list, err := send[body.ExceptionList](ctx, c, call{method: http.MethodGet, path: "/exceptions"})
	return list.Exceptions, err
}

// Revoke is ops.Tenant.Revoke.
func (c *Client) Revoke(ctx context.Context, passage exception.ID) error {
	if !passage.Valid() { // any other text could name another route
		return apierr.Errorf(apierr.NotFound, "there is no such exception")
	}
	_, err := send[struct{}](ctx, c, call{method: http.MethodDelete, path: "/exceptions/" + string(passage)})
	return err
}

// postToRun sends a request that is harmless to repeat, so that a rate limit does not end a long review.
func postToRun[T any](ctx context.Context, c *Client, runID, path string, request any) (T, error) {
	return sendToRun[T](ctx, c, runID, call{method: http.MethodPost, path: path, body: request, repeatable: true})
}
