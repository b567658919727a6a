package apiv1

import (
	"context"
	"net/http"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/authz"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/internal/server/apiv1/body"
	"baleen/internal/server/middleware"
)

// RunPath is the part of an input that names a run.
type RunPath struct {
	ID string `path:"id" doc:"The run's id, a collection's name, or latest for the newest crawl."`
}

type submitInput struct {
	Key  string `header:"Idempotency-Key" doc:"A repeat with the same key within a day gives the same run."`
	Body body.Submission
}

type submitOutput struct {
	Location string `header:"Location"`
	Body     run.Info
}

func newSubmitOutput(info run.Info, err error) (*submitOutput, error) {
	return &submitOutput{Location: "/v1/runs/" + info.ID, Body: info}, err
}

type listInput struct {
	Cursor string `query:"cursor" doc:"The next of an earlier reply."`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
}

type statusInput struct {
	RunPath
	Wait string `query:"wait" doc:"Answer when the run ends, or after this time, such as 30s. More than 50s counts as 50s."`
}

func (v *V1) addRuns() {
	Register(v, Operation{
		Pattern: "POST /v1/runs", ID: "submitRun", Summary: "Start a crawl", Status: http.StatusAccepted,
	}, func(ctx context.Context, in *submitInput) (*submitOutput, error) {
		return v.submit(ctx, &in.Body, in.Key)
	})
	Register(v, Operation{
		Pattern: "GET /v1/runs", ID: "listRuns", Summary: "List runs, newest first", Access: middleware.Viewers,
	}, v.list)
	Register(v, Operation{
		Pattern: "GET /v1/runs/{id}", ID: "getRun", Summary: "Get a run, or wait for its end", Access: middleware.Viewers,
	}, v.status)
	Register(v, Operation{Pattern: "POST /v1/runs/{id}/cancel", ID: "cancelRun", Summary: "Stop a run and keep its pages"},
		func(ctx context.Context, in *RunPath) (*Reply[run.Info], error) {
			return NewReply(v.ops.Cancel(ctx, in.ID))
		})
	Register(v, Operation{Pattern: "DELETE /v1/runs/{id}", ID: "deleteRun", Summary: "Remove a run that has ended"},
		func(ctx context.Context, in *RunPath) (*struct{}, error) { return nil, v.ops.Delete(ctx, in.ID) })
	Register(v, Operation{
		Pattern: "GET /v1/runs/{id}/verify",
		ID:      "verifyRun",
		Summary: "Check a run's objects against its manifest",
		Access:  middleware.Viewers,
	}, func(ctx context.Context, in *RunPath) (*Reply[runstore.Verification], error) {
		return NewReply(v.ops.Verify(ctx, in.ID))
	})
}

func (v *V1) submit(ctx context.Context, b *body.Submission, key string) (*submitOutput, error) {
	s := ops.Submission{Request: b.Request, Cleared: b.Cleared, Header: b.Headers.Header()}
	if b.URL != "" {
		s.Request.URLs = append([]string{b.URL}, b.URLs...)
	}
	since, err := tenantops.Resolve(ctx, v.ops, b.Since)
	if err != nil {
		return nil, err
	}
	s.Request.Since = since
	return newSubmitOutput(v.ops.SubmitWith(ctx, s, authz.SubmitOptions{IdempotencyKey: key, Webhook: b.Webhook}))
}

func (v *V1) list(ctx context.Context, in *listInput) (*Reply[body.RunList], error) {
	if in.Cursor != "" && !run.ValidID(in.Cursor) {
		return nil, apierr.Errorf(apierr.Invalid, "the cursor is not one that this route gave")
	}
	runs, more, err := v.ops.List(ctx, in.Cursor, in.Limit)
	list := body.RunList{Runs: append([]run.Info{}, runs...)}
	if more {
		list.Next = runs[len(runs)-1].ID
	}
	return NewReply(list, err)
}

func (v *V1) status(ctx context.Context, in *statusInput) (*Reply[run.Info], error) {
	var wait run.Duration
	if err := wait.UnmarshalText([]byte(in.Wait)); err != nil && in.Wait != "" {
		return nil, apierr.Errorf(apierr.Invalid, "wait: %v", err)
	}
	return NewReply(v.ops.Status(ctx, in.ID, time.Duration(wait)))
}
