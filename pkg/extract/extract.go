// Package extract turns a page into Markdown, links and security text, from one parse.
package extract

import (
	"sync"

	"baleen/pkg/reason"
)

// Version changes when the output for the same input changes.
const Version = "1"

var securityTexts sync.Pool

// Extract reads one page.
func Extract(Page, Options) (*Document, error) {
	return nil, reason.New(reason.UnsupportedContentType, "media-type")
}
