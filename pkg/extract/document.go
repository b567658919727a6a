package extract

import (
	"baleen/pkg/extract/internal/markdown"
	"baleen/pkg/reason"
)

// Document is what one page yields.
type Document struct {
	// URL is the page's final URL. It is a whole line of SecurityText.
	URL string
	// Title is normalized. It is the last line of SecurityText.
	Title string
	// Markdown is a sub-slice of SecurityText.
	Markdown []byte
	// Links come from the whole page, without repeats, in the order of the [links] section.
	Links []Link
	// OtherLinks counts the links that are not HTTP or do not parse.
	OtherLinks int
	Metadata   Metadata
	// Stored is Page.Stored.
	Stored []string
	// SecurityText is all the text of the page, hidden or not, as valid UTF-8.
	SecurityText []byte
	// StyleSheets are the addresses that Options.StyleSheet was asked for. Each is a line of SecurityText.
	StyleSheets []string
	// Refresh is where a page with no real content leads, by a refresh or a script. It is relative to URL,
	// and keeps the spelling that the guard must judge.
	Refresh string
	// Unusable is NEEDS_JAVASCRIPT, BOT_CHALLENGE, UNKNOWN_CHARSET, EMPTY_CONTENT or empty.
	// The document is whole either way.
	Unusable reason.Code
	// AwaitsScript says that the page plainly lacks content which a script is to put there.
	AwaitsScript bool
	// Warnings holds constants of this package.
	Warnings []string
	// Redactions counts the spans that Options.Redact replaced.
	Redactions int

	buffer *[]byte
	// titleIsCut says that the title reached its limit, so the page's own may be longer.
	titleIsCut bool
	// repeatedLinks has a link's URL once for each time that the page repeats it.
	repeatedLinks []string
	// unwrittenLinks are placed by the lines that the Markdown had before redaction took joinedLines of them out.
	unwrittenLinks []markdown.UnwrittenLink
	joinedLines    int
	// withheldLinks counts the links in withheld passages, by markdown.LinkKey.
	withheldLinks map[string]int
}

// Link is one link of a page.
type Link struct {
	// URL is absolute, and has no user name or password. It has no fragment but the route of a rendered page's link.
	URL string
	// AsWritten is the text that the guard must judge. It is empty when URL says it all.
	AsWritten string
}

// The warnings that a Document can carry.
const (
	// WarnHiddenText says that the page has text which a reader cannot see.
	WarnHiddenText = "hidden-text"
	// WarnLinksTruncated says that the page has more than Options.MaxLinks links.
	WarnLinksTruncated = "links-truncated"
	// WarnStyleSheet says that a style sheet could not be had, so text that it hides counts as visible.
	WarnStyleSheet = "style-sheet-unavailable"
	// WarnNoSelection says that Options.Select matched nothing visible.
	WarnNoSelection = "selector-matched-nothing"
)

// Release lets a later Extract reuse the memory of Markdown and SecurityText, which must not be
// read afterwards. Calling it is optional.
func (d *Document) Release() {
	if d.buffer != nil {
		securityTexts.Put(d.buffer)
	}
	d.buffer = nil
	d.Markdown, d.SecurityText = nil, nil
}
