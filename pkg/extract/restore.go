package extract

import (
	"strings"

	"baleen/pkg/extract/internal/markdown"
	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/reason"
)

// Restore returns the document of a page that Extract gave earlier, from what was stored of it, so that it can be
// scanned again. Its security text has all that a reader gets, and no hidden text. Of the options, only Redact and
// MaxSecurityText apply. Its errors are of type *reason.Error.
func Restore(url, title string, metadata Metadata, body []byte, opts Options) (*Document, error) {
	opts = opts.withDefaults()
	doc := &Document{URL: url, Title: title, Metadata: metadata, titleIsCut: reachesTitleLimit(title)}
	if opts.Redact != nil {
		var inBody int
		body, inBody = opts.Redact(body)
		redacted, inTitle := opts.Redact([]byte(title))
		doc.Title, doc.Redactions = NormalizeTitle(string(redacted)), inBody+inTitle
		if _, count := opts.Redact([]byte(metadata.CanonicalURL)); count > 0 {
			doc.Metadata.CanonicalURL = ""
		}
	}
	source := string(body)
	if sectext.HasMarker(source) { // Extract escapes such a line
		return nil, reason.New(reason.PolicyViolation, "")
	}
	linked := map[string]bool{}
	for line := range strings.Lines(source) {
		for _, address := range markdown.Destinations(line) {
			address, _, _ = strings.Cut(address, "#")
			if address != "" && !linked[address] {
				linked[address] = true
				doc.Links = append(doc.Links, Link{URL: address})
			}
		}
	}
	doc.writeSecurityText(source)
	if len(doc.SecurityText) > opts.MaxSecurityText {
		return nil, reason.New(reason.ContentTooLarge, "max-security-text")
	}
	return doc, nil
}
