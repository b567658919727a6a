package extract

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/andybalholm/cascadia"

	"baleen/pkg/extract/model"
	"baleen/pkg/weburl"
)

// Page is a fetched response.
type Page struct {
	// URL is the final URL, after redirects.
	URL weburl.URL
	// MediaType is text/html, text/markdown, text/plain, TypeConverted, or one of application/xhtml+xml, json, xml,
	// rss+xml and atom+xml.
	MediaType string
	// ContentType is the raw header, read for its charset.
	ContentType string
	Body        []byte
	// Header's non-standard fields are scanned.
	Header http.Header
	// Stored holds other remote strings that the caller will store, such as the ETag.
	// Each becomes a line of the security text.
	Stored []string
	// Rendered, if set, is what a browser made of an HTML Body: HTML in UTF-8, with no scripts or style sheets, in which
	// hidden text has the hidden attribute. The Document is then about that, and Body is only scanned.
	Rendered []byte
}

// The limits that a zero in Options stands for.
const (
	DefaultMaxSecurityText = 16 << 20
	DefaultMaxLinks        = 50_000
	DefaultMaxNodes        = 1_000_000
)

// Options shape the Markdown and bound the work. No option takes text out of the security text.
type Options struct {
	// FullPage keeps all visible text instead of the main content.
	FullPage bool
	// Images adds images, with their alt text.
	Images bool
	// TextLinks gives each link as its text alone. Anchors and the addresses of images stay.
	TextLinks bool
	// Select keeps only the visible text of elements that match one of these CSS selectors.
	Select []string
	// Drop leaves out the elements that match one of these CSS selectors.
	Drop []string

	// StyleSheet, if set, returns a sheet that the page links or imports, or nil if it cannot be had. It may be
	// asked for an address more than once. After an error it is asked for the page's other sheets, and then
	// Extract returns the first error.
	StyleSheet func(address weburl.URL) (*StyleSheet, error)

	// Model, if set, picks the main content instead of the bundled one.
	Model *model.Model

	MaxSecurityText, MaxLinks, MaxNodes int

	// Redact, if set, is applied to the Markdown, the title and each link before the security text
	// is built. It returns text itself when count is 0. A link that it changes is left out of Links.
	Redact func(text []byte) (out []byte, count int)
}

// Validate names the first selector that does not parse.
func (o Options) Validate() error {
	for _, selectors := range [][]string{o.Select, o.Drop} {
		for _, selector := range selectors {
			if _, err := cascadia.Compile(selector); err != nil {
				return fmt.Errorf("%q is not a CSS selector: %w", selector, err)
			}
		}
	}
	return nil
}

func (o Options) withDefaults() Options {
	o.Model = cmp.Or(o.Model, model.Bundled())
	o.MaxSecurityText = cmp.Or(o.MaxSecurityText, DefaultMaxSecurityText)
	o.MaxLinks = cmp.Or(o.MaxLinks, DefaultMaxLinks)
	o.MaxNodes = cmp.Or(o.MaxNodes, DefaultMaxNodes)
	return o
}
