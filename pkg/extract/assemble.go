package extract

import (
	"bytes"
	"slices"
	"strings"

	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/reason"
)

// assemble ends the security text with the sections that the model gets, and fills in the document.
func (x *extractor) assemble(body []byte) error {
	doc := x.doc
	x.addHeaders()
	doc.Metadata = x.metadata()
	x.checkCharset(body)
	doc.titleIsCut = reachesTitleLimit(doc.Title)
	if userinfo := x.links.userinfo; len(userinfo) > 0 {
		body = userinfo.removeFrom(body)
		doc.Title = NormalizeTitle(string(userinfo.removeFrom([]byte(doc.Title))))
	}
	doc.Links, doc.Redactions = x.links.take(x.opts.Redact)
	if redact := x.opts.Redact; redact != nil {
		var inBody int
		lines := bytes.Count(body, []byte("\n"))
		body, inBody = redact(body)
		doc.joinedLines = lines - bytes.Count(body, []byte("\n"))
		title, inTitle := redact([]byte(doc.Title))
		if inTitle > 0 {
			doc.Title = NormalizeTitle(string(title))
		}
		doc.Redactions += inBody + inTitle
	}
	doc.OtherLinks = x.links.other
	if x.links.truncated {
		x.warn(WarnLinksTruncated)
	}

	doc.repeatedLinks = slices.Clone(x.links.repeated)
	doc.Stored = slices.Clone(x.page.Stored)
	doc.finishSecurityText(x.sec.Finish(), body)
	*doc.buffer = doc.SecurityText
	if len(doc.SecurityText) > x.opts.MaxSecurityText {
		return reason.New(reason.ContentTooLarge, "max-security-text")
	}
	return nil
}

// finishSecurityText appends the sections that a reader gets to the hidden ones, and sets Markdown.
func (d *Document) finishSecurityText(hidden, body []byte) {
	out := appendLine(hidden, string(sectext.Visible))
	start := len(out)
	out = append(out, body...)
	if len(body) > 0 && !bytes.HasSuffix(body, []byte("\n")) {
		out = append(out, '\n')
	}
	out = appendLine(out, string(sectext.Links))
	for _, link := range d.Links {
		out = appendLine(out, link.URL)
	}
	if canonical := d.Metadata.CanonicalURL; canonical != "" && canonical != d.URL {
		out = appendLine(out, canonical)
	}
	out = appendLine(appendLine(out, string(sectext.URL)), d.URL)
	d.SecurityText = appendLine(appendLine(out, string(sectext.Title)), d.Title)
	d.Markdown = slices.Clip(d.SecurityText[start : start+len(body)])
}

func appendLine(out []byte, line string) []byte { return append(append(out, line...), '\n') }

// addTagCharacters gives the scanner what the tag characters in s spell, since the filter drops them.
func (x *extractor) addTagCharacters(s string) {
	decoded := text.DecodeTags(s)
	x.sec.Lines(sectext.Tags, decoded)
	if strings.Contains(decoded, " ") { // A flag emoji spells one word.
		x.warn(WarnHiddenText)
	}
}

func (x *extractor) warn(warning string) {
	if !slices.Contains(x.doc.Warnings, warning) {
		x.doc.Warnings = append(x.doc.Warnings, warning)
	}
}

// addHeaders adds the header fields that carry free text, and the strings that the caller stores.
func (x *extractor) addHeaders() {
	var names []string
	for name := range x.page.Header {
		if !isStandardHeader(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		for _, value := range x.page.Header[name] {
			x.sec.Lines(sectext.Header, name+": "+value)
			x.addTagCharacters(value)
		}
	}
	for _, stored := range x.page.Stored {
		x.sec.Verbatim(sectext.Header, stored)
	}
}

// isStandardHeader lists the registered fields with a fixed grammar. Server, Warning and the like
// are registered too, but hold free text.
func isStandardHeader(name string) bool {
	switch strings.ToLower(name) {
	case "accept-ch", "accept-ranges", "age", "allow", "alt-svc", "cache-control", "connection", "content-encoding",
		"content-language", "content-length", "content-range", "content-security-policy",
		"content-security-policy-report-only", "content-type", "cross-origin-embedder-policy",
		"cross-origin-opener-policy", "cross-origin-resource-policy", "date", "etag", "expires", "keep-alive",
		"last-modified", "nel", "permissions-policy", "pragma", "referrer-policy", "report-to", "retry-after",
		"set-cookie", "strict-transport-security", "transfer-encoding", "vary", "x-content-type-options",
		"x-frame-options":
		return true
	}
	return false
}
