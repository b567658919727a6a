// Package convert is the table of the media types that become pages.
// What the worker asks a site for, what it reads, and the messages that name the types all derive from it.
package convert

import (
	"slices"
	"strings"

	"baleen/pkg/fetch"
)

// format is read by extract.Extract. A document (fetch.IsDocument) first goes through a converter process, which
// returns HTML, so that extract.Extract still makes the security text.
type format struct {
	// mediaType is one of fetch's Type constants: a response has no other.
	mediaType string
	// name is what messages call the format.
	name string
	// preferred formats are named in the Accept header. The others fall under */*.
	preferred bool
}

var formats = []format{
	{mediaType: fetch.TypeHTML, name: "HTML", preferred: true},
	{mediaType: fetch.TypeXHTML, name: "HTML", preferred: true},
	{mediaType: fetch.TypeMarkdown, name: "Markdown"},
	{mediaType: fetch.TypeText, name: "text"},
	{mediaType: fetch.TypeJSON, name: "JSON"},
	{mediaType: fetch.TypeXML, name: "XML"},
	{mediaType: fetch.TypeRSS, name: "XML"},
	{mediaType: fetch.TypeAtom, name: "XML"},
	{mediaType: fetch.TypePDF, name: "PDF"},
	{mediaType: fetch.TypeDOCX, name: "DOCX"},
	{mediaType: fetch.TypeOOXML, name: "DOCX"},
	{mediaType: fetch.TypePPTX, name: "PPTX"},
	{mediaType: fetch.TypeXLSX, name: "XLSX"},
}

// Supports reports whether a media type becomes a page.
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
