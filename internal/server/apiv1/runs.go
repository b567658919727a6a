package apiv1

import (
	"context"
	"net/http"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/authz"
	"baleen/internal/ops/webhook"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
)

// Submission is the body of POST /v1/runs.
type Submission struct {
	URL string `json:"url,omitempty" doc:"One seed. It goes before those in urls."`
	run.Request
	Headers Headers         `json:"headers,omitempty" doc:"Sent to the seeds' origin alone, and never stored in clear."`
	Webhook *webhook.Target `json:"webhook,omitempty" doc:"Told of the run's end."`
}

// Headers are login headers as a body has them.
type Headers map[string]string

func (h Headers) header() http.Header {
	header := http.Header{}
	for name, value := range h {
		header.Add(name, value)
	}
	return header
}

// RunList is some of a tenant's runs, newest first.
type RunList struct {
	Runs []run.Info `json:"runs" nullable:"false"`
	Next string     `json:"next,omitempty" doc:"The cursor for older runs, if there are any."`
}

// RunPath is the part of an input that names a run.
type RunPath struct {
	ID string `path:"id" doc:"The run's id."`
}

// Ref returns the run's name for the gate, which adds the tenant.
func (p RunPath) Ref() run.Ref { return run.Ref{ID: p.ID} }

type submitInput struct {
	Key  string `header:"Idempotency-Key" doc:"A repeat with the same key within a day gives the same run."`
	Body Submission
}

type submitOutput struct {
	Location string `header:"Location"`
	Body     run.Info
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
	Register(v, Operation{Pattern: "POST /v1/runs", ID: "submitRun", Summary: "Start a crawl", Status: http.StatusAccepted},
		func(ctx context.Context, in *submitInput) (*submitOutput, error) {
			return v.submit(ctx, &in.Body, in.Key)
		})
	Register(v, Operation{Pattern: "GET /v1/runs", ID: "listRuns", Summary: "List runs, newest first", Access: Viewers}, v.list)
	Register(v, Operation{Pattern: "GET /v1/runs/{id}", ID: "getRun", Summary: "Get a run, or wait for its end", Access: Viewers}, v.status)
	Register(v, Operation{Pattern: "POST /v1/runs/{id}/cancel", ID: "cancelRun", Summary: "Stop a run and keep its pages"},
		func(ctx context.Context, in *RunPath) (*Reply[run.Info], error) {
			return Answer(v.gate.Cancel(ctx, in.Ref()))
		})
	Register(v, Operation{Pattern: "DELETE /v1/runs/{id}", ID: "deleteRun", Summary: "Remove a run that has ended"},
		func(ctx context.Context, in *RunPath) (*struct{}, error) { return nil, v.gate.Delete(ctx, in.Ref()) })
	Register(v, Operation{Pattern: "GET /v1/runs/{id}/verify", ID: "verifyRun", Summary: "Check a run's objects against its manifest", Access: Viewers},
		func(ctx context.Context, in *RunPath) (*Reply[runstore.Verification], error) {
			return Answer(v.gate.Verify(ctx, in.Ref()))
		})
}

func (v *V1) submit(ctx context.Context, body *Submission, key string) (*submitOutput, error) {
	s := ops.Submission{Request: body.Request, Header: body.Headers.header()}
	if body.URL != "" {
		s.Request.URLs = append([]string{body.URL}, body.URLs...)
	}
	info, err := v.gate.SubmitWith(ctx, s, authz.SubmitOptions{IdempotencyKey: key, Webhook: body.Webhook})
	return &submitOutput{Location: "/v1/runs/" + info.ID, Body: info}, err
}

func (v *V1) list(ctx context.Context, in *listInput) (*Reply[RunList], error) {
	if in.Cursor != "" && !run.ValidID(in.Cursor) {
		return nil, apierr.Errorf(apierr.Invalid, "the cursor is not one that this route gave")
	}
	runs, more, err := v.gate.List(ctx, "", in.Cursor, in.Limit)
	list := RunList{Runs: append([]run.Info{}, runs...)}
	if more {
		list.Next = runs[len(runs)-1].ID
	}
	return Answer(list, err)
}

func (v *V1) status(ctx context.Context, in *statusInput) (*Reply[run.Info], error) {
	var wait run.Duration
	if err := wait.UnmarshalText([]byte(in.Wait)); err != nil && in.Wait != "" {
		return nil, apierr.Errorf(apierr.Invalid, "wait: %v", err)
	}
	return Answer(v.gate.Status(ctx, in.Ref(), time.Duration(wait)))
}
