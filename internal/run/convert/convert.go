// Package convert is the table of the media types that become pages, with the converter of each.
// What the worker asks a site for, what it reads, and the messages that name the types all derive from it.
package convert

import (
	"context"
	"slices"
	"strings"

	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/reason"
)

// converter turns a body into a document. One that cannot bound its own time and memory runs in a child
// (package subprocess) that returns HTML or Markdown, so that extract.Extract still makes the security text.
type converter func(context.Context, extract.Page, extract.Options) (*extract.Document, error)

type format struct {
	// mediaType is one of fetch's Type constants: a response has no other.
	mediaType string
	// name is what messages call the format.
	name string
	// preferred formats are named in the Accept header. The others fall under */*.
	preferred bool
	convert   converter
}

var formats = []format{
	{mediaType: fetch.TypeHTML, name: "HTML", preferred: true, convert: inProcess},
	{mediaType: fetch.TypeXHTML, name: "HTML", preferred: true, convert: inProcess},
	{mediaType: fetch.TypeMarkdown, name: "Markdown", convert: inProcess},
	{mediaType: fetch.TypeText, name: "plain text", convert: inProcess},
	{mediaType: fetch.TypeJSON, name: "JSON", convert: inProcess},
}

func inProcess(_ context.Context, page extract.Page, options extract.Options) (*extract.Document, error) {
	return extract.Extract(page, options)
}

// Page converts a page by its media type.
func Page(ctx context.Context, page extract.Page, options extract.Options) (*extract.Document, error) {
	for _, f := range formats {
		if f.mediaType == page.MediaType {
			return f.convert(ctx, page, options)
		}
	}
	return nil, reason.New(reason.UnsupportedContentType, fetch.RuleMediaType)
}

// Supports reports whether a media type has a converter.
func Supports(mediaType string) bool {
	return slices.ContainsFunc(formats, func(f format) bool { return f.mediaType == mediaType })
}

// AcceptHeader returns the Accept header of a request for a page.
func AcceptHeader(markdownFirst bool) string {
	var preferred []string
	for _, f := range formats {
		if f.preferred {
			preferred = append(preferred, f.mediaType)
		}
	}
	if markdownFirst {
		return fetch.TypeMarkdown + ", " + strings.Join(preferred, ";q=0.9, ") + ";q=0.9, */*;q=0.5"
	}
	return strings.Join(preferred, ",") + ",*/*;q=0.8"
}

// Names lists the formats for a message, as in "HTML, Markdown or JSON".
func Names() string {
	var names []string
	for _, f := range formats {
		if !slices.Contains(names, f.name) {
			names = append(names, f.name)
		}
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
