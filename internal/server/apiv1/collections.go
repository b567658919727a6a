package apiv1

import (
	"context"
	"net/http"

	"baleen/internal/run/collection"
	"baleen/internal/server/apiv1/body"
	"baleen/internal/server/middleware"
)

// CollectionPath is the part of an input that names a collection.
type CollectionPath struct {
	Name string `path:"name" doc:"The collection's name."`
}

type defineInput struct {
	CollectionPath
	Body body.Definition
}

type refreshInput struct {
	CollectionPath
	Key string `header:"Idempotency-Key" doc:"A repeat with the same key gives the same run, while that is kept."`
}

func (v *V1) addCollections() {
	Register(v, Operation{
		Pattern: "GET /v1/collections", ID: "listCollections", Summary: "List collections", Access: middleware.Viewers,
	}, func(ctx context.Context, _ *struct{}) (*Reply[body.CollectionList], error) {
		all, err := v.ops.Collections(ctx)
		return NewReply(body.CollectionList{Collections: all}, err)
	})
	Register(v, Operation{
		Pattern: "GET /v1/collections/{name}", ID: "getCollection", Summary: "Get a collection", Access: middleware.Viewers,
	}, func(ctx context.Context, in *CollectionPath) (*Reply[collection.Collection], error) {
		return NewReply(v.ops.Collection(ctx, in.Name))
	})
	Register(v, Operation{
		Pattern: "PUT /v1/collections/{name}", ID: "defineCollection", Summary: "Create a collection, or replace it",
	}, func(ctx context.Context, in *defineInput) (*Reply[collection.Collection], error) {
		return NewReply(v.ops.Define(ctx, in.Body.Named(in.Name)))
	})
	Register(v, Operation{
		Pattern: "POST /v1/collections/{name}/refresh", ID: "refreshCollection",
		Summary: "Start a refresh, or get the one under way", Status: http.StatusAccepted,
	}, func(ctx context.Context, in *refreshInput) (*submitOutput, error) {
		return newSubmitOutput(v.ops.Refresh(ctx, in.Name, in.Key))
	})
	Register(v, Operation{
		Pattern: "DELETE /v1/collections/{name}", ID: "removeCollection",
		Summary: "Remove a collection with its pages and runs",
	}, func(ctx context.Context, in *CollectionPath) (*struct{}, error) {
		return nil, v.ops.RemoveCollection(ctx, in.Name)
	})
}
