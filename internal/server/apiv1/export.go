package apiv1

import (
	"context"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"baleen/internal/ops/export"
	"baleen/internal/run"
	"baleen/internal/server/apiv1/body"
	"baleen/internal/server/middleware"
)

const (
	exportPath = "/v1/runs/{id}/export"
	linesType  = "application/x-ndjson"
	llmsType   = "text/plain; charset=utf-8"
)

type exportInput struct {
	RunPath
	Format    string `query:"format" enum:"chunks,pages,llms-full" default:"chunks"`
	MaxTokens int    `query:"maxTokens" doc:"The most tokens in a chunk's text, by a high estimate. Default 512."`
	Links     string `query:"links" enum:"inline,text" default:"inline"`
	Since     string `query:"since" doc:"The id of the run that was exported last. Only the changes are given."`
}

func (v *V1) addExport() {
	Register(v, Operation{
		Pattern: "GET " + exportPath, ID: "exportRun", Summary: "Stream a run's accepted pages", Access: middleware.Viewers,
	}, v.export)
	document := v.api.OpenAPI()
	line := &huma.Schema{AnyOf: []*huma.Schema{
		schemaOf[export.Chunk](document), schemaOf[export.Page](document), schemaOf[export.Deletion](document),
	}}
	document.Paths[exportPath].Get.Responses["200"] = &huma.Response{
		Description: "One JSON object a line, or Markdown. After a failure the connection is dropped before the end.",
		Headers:     map[string]*huma.Header{body.RunHeader: {Schema: &huma.Schema{Type: "string"}}},
		Content:     map[string]*huma.MediaType{linesType: {Schema: line}, llmsType: {}},
	}
}

func schemaOf[T any](document *huma.OpenAPI) *huma.Schema {
	return document.Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

func (v *V1) export(ctx context.Context, in *exportInput) (*huma.StreamResponse, error) {
	stream, err := export.New(ctx, v.ops, in.ID, export.Query{
		Format: export.Format(in.Format), MaxTokens: in.MaxTokens, Links: run.LinkStyle(in.Links), Since: in.Since,
	})
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(reply huma.Context) {
		reply.SetHeader(body.RunHeader, stream.RunID())
		reply.SetHeader("Content-Type", linesType)
		if stream.Format == export.LLMSFull {
			reply.SetHeader("Content-Type", llmsType)
		}
		w := reply.BodyWriter()
		w.(http.Flusher).Flush() // so that a failure is a reply cut short, and not a lost connection to try again
		if err := v.ops.WriteExport(ctx, stream, w); err != nil {
			panic(http.ErrAbortHandler) // a stream that ended in order would pass for a whole one
		}
	}}, nil
}
