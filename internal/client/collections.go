package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/server/apiv1/body"
)

// Collections returns the tenant's collections, by name.
func (c *Client) Collections(ctx context.Context) ([]collection.Collection, error) {
	list, err := send[body.CollectionList](ctx, c, call{method: http.MethodGet, path: "/collections"})
	return list.Collections, err
}

// Collection returns the collection that has a name.
func (c *Client) Collection(ctx context.Context, name string) (collection.Collection, error) {
	return onCollection[collection.Collection](ctx, c, name, call{method: http.MethodGet})
}

// Define creates a collection, or replaces its settings.
func (c *Client) Define(ctx context.Context, d ops.Definition) (collection.Collection, error) {
	return onCollection[collection.Collection](ctx, c, d.Name, call{
		method: http.MethodPut, repeatable: true,
		body: body.Definition{
			Request: d.Request, Every: d.Every, Keep: d.Keep, Headers: flatten(d.Header), Webhook: d.Webhook,
		},
	})
}

// Refresh starts a refresh and returns its run, or returns the one under way.
func (c *Client) Refresh(ctx context.Context, name, key string) (run.Info, error) {
	return onCollection[run.Info](ctx, c, name, call{
		method: http.MethodPost, path: "/refresh", idempotencyKey: cmp.Or(key, rand.Text()),
	})
}

// RemoveCollection removes a collection with its address and its runs.
func (c *Client) RemoveCollection(ctx context.Context, name string) error {
	_, err := onCollection[struct{}](ctx, c, name, call{method: http.MethodDelete})
	return err
}

func onCollection[T any](ctx context.Context, c *Client, name string, r call) (result T, err error) {
	if !collection.ValidName(name) { // any other text could name another route
		return result, apierr.Errorf(apierr.Invalid, collection.NameRule)
	}
	r.path = "/collections/" + name + r.path
	return send[T](ctx, c, r)
}
