package apiv1

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"baleen/internal/ops/audit"
	"baleen/internal/ops/export"
	"baleen/internal/ops/search"
	"baleen/internal/ops/webhook"
	"baleen/internal/run"
	"baleen/internal/run/scope"
)

// newSchemas knows the types whose JSON is not what their Go type suggests.
func newSchemas() huma.Registry {
	schemas := huma.NewMapRegistry("#/components/schemas/", func(t reflect.Type, hint string) string {
		switch t {
		case reflect.TypeFor[run.Info]():
			return "Run"
		case reflect.TypeFor[audit.Entry](), reflect.TypeFor[audit.Listing](), reflect.TypeFor[audit.Verification]():
			return "Audit" + t.Name()
		case reflect.TypeFor[search.Results](), reflect.TypeFor[search.Hit]():
			return "Search" + t.Name()
		case reflect.TypeFor[export.Chunk](), reflect.TypeFor[export.Page](), reflect.TypeFor[export.Deletion]():
			return "Export" + t.Name()
		default:
			return huma.DefaultSchemaNamer(t, hint)
		}
	})
	describe[run.Size, sizeSchema](schemas)
	describe[run.Duration, durationSchema](schemas)
	describe[run.Strings, stringsSchema](schemas)
	describe[scope.Mode, scopeSchema](schemas)
	describe[webhook.Target, targetSchema](schemas)
	return schemas
}

func describe[T any, As huma.SchemaProvider](schemas huma.Registry) {
	schemas.RegisterTypeAlias(reflect.TypeFor[T](), reflect.TypeFor[As]())
}

type (
	sizeSchema     struct{}
	durationSchema struct{}
	stringsSchema  struct{}
	scopeSchema    struct{}
	targetSchema   struct{}
)

func (sizeSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		OneOf: []*huma.Schema{{Type: "integer", Description: "Bytes."}, {Type: "string", Examples: []any{"500MB", "1.5GiB"}}},
	}
}

func (durationSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		OneOf: []*huma.Schema{
			{Type: "number", Description: "Seconds."}, {Type: "string", Examples: []any{"90s", "1h30m", "7d"}},
		},
	}
}

func (stringsSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{{Type: "string"}, {Type: "array", Items: &huma.Schema{Type: "string"}}}}
}

func (scopeSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: "string", Enum: []any{string(scope.Origin), string(scope.Path), string(scope.Domain)}}
}

func (targetSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{{Type: "string"}, {
		Type: "object", Required: []string{"url"}, AdditionalProperties: false,
		Properties: map[string]*huma.Schema{"url": {Type: "string"}, "secret": {Type: "string"}},
	}}}
}
