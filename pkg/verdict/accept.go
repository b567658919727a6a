package verdict

import (
	"bytes"
	"context"
	"slices"
	"unsafe"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
)

// Accepted is a page that passed the scan. Only ScanAndAccept fills one in. It shares its memory
// with the document that it came from, which must not be changed or released while it is in use.
type Accepted struct{ doc extract.Document }

// Markdown returns the page's content.
func (a *Accepted) Markdown() []byte { return slices.Clip(a.doc.Markdown) }

// Title returns the page's title, which may be empty.
func (a *Accepted) Title() string { return a.doc.Title }

// URL returns the URL that the page was served from.
func (a *Accepted) URL() string { return a.doc.URL }

// Links returns the page's links. Their URLs were scanned; AsWritten is for the guard alone.
func (a *Accepted) Links() []extract.Link { return slices.Clip(a.doc.Links) }

// Metadata returns what the page says of itself. Its canonical URL was scanned, and the rest has a closed form.
func (a *Accepted) Metadata() extract.Metadata {
	m := a.doc.Metadata
	if !a.Covers("\n" + m.CanonicalURL + "\n") {
		m.CanonicalURL = ""
	}
	return m
}

// Covers reports whether s was in the scanned text, and so may be stored.
func (a *Accepted) Covers(s string) bool { return bytes.Contains(a.doc.SecurityText, []byte(s)) }

// ScanAndAccept judges a document's whole security text, then checks that this text held all
// that a reader will get. Under WarnWithhold, the page lacks its flagged passages.
// It is nil when the decision is Block.
func ScanAndAccept(ctx context.Context, scanner Scanner, policy Policy, doc *extract.Document) (Verdict, *Accepted) {
	scanned := *doc
	v, flagged := judge(ctx, scanner, policy, scanned.SecurityText)
	switch {
	case v.Decision == Block:
		return v, nil
	case v.Decision == Warn && policy.WarnHandling == WarnWithhold:
		return withhold(ctx, scanner, policy, &scanned, v, flagged)
	default:
		return accept(&scanned, v)
	}
}

// accept makes the page of a document whose security text has passed.
func accept(doc *extract.Document, v Verdict) (Verdict, *Accepted) {
	page := &Accepted{doc: *doc}
	if !containsPart(page.doc.SecurityText, page.doc.Markdown) || !containsLines(&page.doc) {
		return v.blocked(reason.PolicyViolation), nil
	}
	return v, page
}

// containsPart is bytes.Contains, but first checks whether part is a sub-slice of text, as the extractor's
// Markdown is: a page can make the search for so long a string take quadratic time.
func containsPart(text, part []byte) bool {
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(text)))
	if offset <= uintptr(len(text)) && bytes.HasPrefix(text[offset:], part) {
		return true
	}
	return bytes.Contains(text, part)
}

// containsLines reports whether the URL, the title and the links, in their order, are whole
// lines of the security text. It reads from the end, where the extractor puts them.
func containsLines(doc *extract.Document) bool {
	text, links := doc.SecurityText, doc.Links
	hasURL, hasTitle := false, doc.Title == ""
	for len(text) > 0 {
		start := bytes.LastIndexByte(text, '\n') + 1
		line := text[start:]
		text = text[:max(start-1, 0)]
		if len(line) == 0 {
			continue
		}
		hasURL = hasURL || string(line) == doc.URL
		hasTitle = hasTitle || string(line) == doc.Title
		if last := len(links) - 1; last >= 0 && string(line) == links[last].URL {
			links = links[:last]
		}
		if hasURL && hasTitle && len(links) == 0 {
			return true
		}
	}
	return false
}
