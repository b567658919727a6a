package mcp

import (
	"github.com/google/jsonschema-go/jsonschema"

	"baleen/internal/ops/search"
	"baleen/internal/run"
)

// schemaFor describes an input by its tags, and adds what tags cannot say.
func schemaFor[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // the inputs are plain structs
	}
	bounds := map[string][2]float64{
		"maxTokens": {minTokens, maxTokens}, "waitSeconds": {0, maxWait.Seconds()}, "limit": {1, search.MaxLimit},
	}
	choices := map[string][]any{
		"links":   {string(run.LinksInline), string(run.LinksText)},
		"scope":   {"origin", "path", "domain"},
		"sitemap": {run.SitemapInclude, run.SitemapSkip, run.SitemapOnly},
	}
	for _, outcome := range run.Outcomes() {
		choices["outcome"] = append(choices["outcome"], string(outcome))
	}
	for name, property := range schema.Properties {
		if n := len(property.Types); n > 0 { // several models' tool formats have no "null or ..."
			property.Type, property.Types = property.Types[n-1], nil
		}
		if bound, has := bounds[name]; has {
			property.Minimum, property.Maximum = &bound[0], &bound[1]
		}
		if name == "maxPages" {
			property.Minimum = new(1.0)
		}
		property.Enum = choices[name]
	}
	return schema
}
