// Package apiv1 serves the /v1 routes and their OpenAPI document.
package apiv1

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"baleen/internal/apierr"
	"baleen/internal/config"
	"baleen/internal/ops/authz"
	"baleen/internal/server/middleware"
)

// Setting this global is the only way to make huma report its own errors as a Problem.
func init() { huma.NewError = newError }

// V1 collects the /v1 routes, and their OpenAPI document.
type V1 struct {
	ops      *authz.Service
	settings config.API
	api      huma.API
	routes   []middleware.Route
}

// NewV1 returns the routes of this package. Others add theirs with Register.
func NewV1(operations *authz.Service, settings config.API) *V1 {
	v := &V1{ops: operations, settings: settings}
	v.api = huma.NewAPI(huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info: &huma.Info{
				Title: "Baleen", Version: config.Version, Description: "Web pages that passed a prompt-injection scan.",
			},
			Components: &huma.Components{
				Schemas:         newSchemas(),
				SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}},
			},
		},
		Formats:      map[string]huma.Format{"application/json": {Marshal: encode, Unmarshal: decode}},
		Transformers: []huma.Transformer{v.completeProblem},
	}, collector{v})
	v.addRuns()
	v.addCollections()
	v.addPages()
	v.addSearch()
	v.addExport()
	v.addReview()
	v.addAudit()
	v.addInbound()
	v.addAbout()
	return v
}

// Routes returns all that has been registered.
func (v *V1) Routes() []middleware.Route { return v.routes }

// Operation is a /v1 route as its author describes it.
type Operation struct {
	// Pattern is a method and a path.
	Pattern     string
	ID, Summary string
	Access      middleware.Access
	Rate        middleware.RateClass
	// Status is that of success. It defaults to 200, or to 204 without a body.
	Status int
}

// Register adds a route whose input and output are huma's structs. Any error of the handler goes through Explain.
func Register[In, Out any](v *V1, o Operation, handle func(context.Context, *In) (*Out, error)) {
	method, path, _ := strings.Cut(o.Pattern, " ")
	op := huma.Operation{
		Method: method, Path: path, OperationID: o.ID, Summary: o.Summary, DefaultStatus: o.Status,
		RejectUnknownQueryParameters: true, Metadata: map[string]any{"operation": o},
		// The chain has read the body, and decode checks it in less memory than a schema would.
		MaxBodyBytes: -1, BodyReadTimeout: -1, SkipValidateBody: true,
	}
	if o.Access != middleware.Anyone {
		op.Security = []map[string][]string{{"token": {}}}
		op.Description = "Needs the role " + string(o.Access.Role()) + "."
	}
	huma.Register(v.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, middleware.Explain(ctx, v.ops, err)
		}
		return out, nil
	})
}

// Reply is the output of an operation that answers with just a body.
type Reply[T any] struct{ Body T }

// NewReply makes a Reply of what an operation returns.
func NewReply[T any](body T, err error) (*Reply[T], error) { return &Reply[T]{body}, err }

// collector is a huma.Adapter that makes routes, for the chain to serve.
type collector struct{ v *V1 }

func (c collector) Handle(op *huma.Operation, handle func(huma.Context)) {
	o := op.Metadata["operation"].(Operation)
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Content-Type", "application/json") // curl -d calls JSON a form
		if err := middleware.ResolveRun(r, c.v.ops); err != nil {
			middleware.WriteProblem(w, r, middleware.Explain(r.Context(), c.v.ops, err))
			return
		}
		handle(humago.NewContext(op, r, w))
	})
	c.v.routes = append(c.v.routes, middleware.Route{Pattern: o.Pattern, Access: o.Access, Rate: o.Rate, Handler: handler})
}

func (collector) ServeHTTP(w http.ResponseWriter, r *http.Request) { http.NotFound(w, r) }

func encode(w io.Writer, body any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // the caller has gone, and huma would panic on the error
	return nil
}

// newError leaves out the values that huma would echo.
func newError(status int, message string, causes ...error) huma.StatusError {
	if status >= http.StatusInternalServerError {
		return &middleware.Problem{Code: apierr.Internal, Message: "something went wrong on our side"}
	}
	var problems []string
	for _, cause := range causes[:min(len(causes), maxNamedFields)] {
		if detail, ok := cause.(*huma.ErrorDetail); ok { //nolint:errorlint // huma does not wrap them
			problems = append(problems, strings.TrimPrefix(detail.Location+": ", "body: ")+detail.Message)
		}
	}
	if len(problems) > 0 {
		message = strings.Join(problems, "; ")
	}
	return &middleware.Problem{Code: apierr.Invalid, Message: message}
}

// completeProblem sends the errors that huma found the same way as the handlers'.
func (v *V1) completeProblem(ctx huma.Context, _ string, body any) (any, error) {
	if p, ok := body.(*middleware.Problem); ok && p.RequestID == "" {
		return middleware.Explain(ctx.Context(), v.ops, apierr.Errorf(p.Code, "%s", p.Message)), nil
	}
	return body, nil
}
