package apiv1

import (
	"context"

	"baleen/internal/ops"
	"baleen/internal/run/exception"
	"baleen/internal/server/apiv1/body"
	"baleen/internal/server/middleware"
)

type reviewInput struct {
	RunPath
	Body body.ReviewRequest
}

type allowInput struct {
	RunPath
	Body body.AllowRequest
}

type revokeInput struct {
	Passage string `path:"passageId" doc:"The id of an exception."`
}

func (v *V1) addReview() {
	Register(v, Operation{
		Pattern: "POST /v1/runs/{id}/review", ID: "reviewRun", Access: middleware.Reviewers,
		Summary: "Fetch flagged pages afresh, and get their flagged passages. Never give the reply to an agent",
	}, v.review)
	Register(v, Operation{
		Pattern: "POST /v1/runs/{id}/exceptions", ID: "allowPassage", Access: middleware.Reviewers,
		Summary: "Excuse a passage on its site",
	}, func(ctx context.Context, in *allowInput) (*Reply[exception.Exception], error) {
		return NewReply(v.ops.Allow(ctx, in.ID, in.Body.Passage))
	})
	Register(v, Operation{
		Pattern: "GET /v1/exceptions", ID: "listExceptions", Access: middleware.Reviewers,
		Summary: "List the tenant's exceptions, oldest first",
	}, func(ctx context.Context, _ *struct{}) (*Reply[body.ExceptionList], error) {
		list, err := v.ops.Exceptions(ctx)
		return NewReply(body.ExceptionList{Exceptions: list}, err)
	})
	Register(v, Operation{
		Pattern: "DELETE /v1/exceptions/{passageId}", ID: "revokeException", Access: middleware.Reviewers,
		Summary: "Revoke an exception",
	}, func(ctx context.Context, in *revokeInput) (*struct{}, error) {
		return nil, v.ops.Revoke(ctx, exception.ID(in.Passage))
	})
}

func (v *V1) review(ctx context.Context, in *reviewInput) (*Reply[ops.Review], error) {
	request := ops.ReviewRequest{Page: in.Body.Page, Cursor: in.Body.Cursor, Header: in.Body.Headers.Header()}
	return NewReply(v.ops.Review(ctx, in.ID, request))
}
