package run

import (
	"time"

	"baleen/internal/run/exception"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
)

// Outcome is how a URL ended.
type Outcome string

// The outcomes.
const (
	Accepted    Outcome = "accepted"
	Quarantined Outcome = "quarantined"
	Duplicate   Outcome = "duplicate"
	Blocked     Outcome = "blocked"
	Failed      Outcome = "failed"
	Skipped     Outcome = "skipped"
)

// Outcomes returns every outcome, in the order in which they are shown.
func Outcomes() []Outcome {
	return []Outcome{Accepted, Quarantined, Duplicate, Blocked, Failed, Skipped}
}

// Via is how a URL came into a run.
type Via string

// The ways in which a URL is found.
const (
	ViaSeed    Via = "seed"
	ViaLink    Via = "link"
	ViaSitemap Via = "sitemap"
	ViaLLMS    Via = "llms.txt"
)

// Change compares a page with the run that a recrawl started from.
type Change string

// The changes.
const (
	New       Change = "new"
	Changed   Change = "changed"
	Unchanged Change = "unchanged"
	Gone      Change = "gone"
	// NowBlocked is for a page that had content, and that is blocked or quarantined now.
	NowBlocked Change = "blocked"
	// Stale is for a page that could not be reached, and has its last good copy.
	Stale Change = "stale"
)

// Selection says why the fetched address was chosen for a URL.
type Selection string

// The selections.
const (
	AsRequested   Selection = "requested"
	ByNegotiation Selection = "negotiated"
	ByLLMS        Selection = "llms.txt"
	ByResolver    Selection = "resolver"
)

// Record says what became of a URL. A run has exactly one for each.
type Record struct {
	ID    PageID `json:"id"`
	URL   string `json:"url"`
	Depth int    `json:"depth"`
	Via   Via    `json:"via"`
	// FoundOn is the page or the source that named the URL.
	FoundOn PageID `json:"foundOn,omitempty"`

	Outcome Outcome     `json:"outcome"`
	Reason  reason.Code `json:"reason,omitempty"`
	Rule    string      `json:"rule,omitempty"`
	Change  Change      `json:"change,omitempty"`
	// LastContentIn is the run that last had content for a page which now has none and is not known to be gone.
	LastContentIn string `json:"lastContentIn,omitempty"`
	// Misses counts the refreshes of a collection, in a row, in which the URL gave no content.
	Misses int `json:"misses,omitempty"`
	// Stale is set if the page could not be reached. The rest of the record is then about its last good copy.
	Stale *Staleness `json:"stale,omitempty"`

	Decision       verdict.Decision `json:"decision,omitempty"`
	MaxSeverity    verdict.Severity `json:"maxSeverity,omitempty"`
	FindingIDs     []string         `json:"findingIds,omitempty"`
	ScannerVersion string           `json:"scannerVersion,omitempty"`
	PolicyVersion  string           `json:"policyVersion,omitempty"`
	// Exceptions are those that excused a passage of the page.
	Exceptions []exception.ID `json:"exceptions,omitempty"`

	HTTPStatus        int       `json:"httpStatus,omitempty"`
	ContentType       string    `json:"contentType,omitempty"`
	RetrievedAt       time.Time `json:"retrievedAt,omitzero"`
	SourceBytes       int64     `json:"sourceBytes,omitempty"`
	SecurityTextBytes int       `json:"securityTextBytes,omitempty"`
	MarkdownBytes     int       `json:"markdownBytes,omitempty"`
	Redactions        int       `json:"redactions,omitempty"`
	Warnings          []string  `json:"warnings,omitempty"`
	Selection         Selection `json:"selection,omitempty"`
	// Rendered says that the page was read in a browser.
	Rendered bool `json:"rendered,omitempty"`

	Content
}

// Content is the part of a record that only a page which passed the scan may have.
type Content struct {
	Key          string `json:"key,omitempty"`
	Title        string `json:"title,omitempty"`
	FinalURL     string `json:"finalUrl,omitempty"`
	SourceHash   string `json:"sourceHash,omitempty"`
	MarkdownHash string `json:"markdownHash,omitempty"`
	DuplicateOf  PageID `json:"duplicateOf,omitempty"`
	// Withheld counts the passages that were replaced by a placeholder.
	Withheld int `json:"withheld,omitempty"`
	Metadata
	Validators
}

// Validators let a recrawl ask a site whether a page has changed.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"lastModified,omitempty"`
	// Fingerprint covers the scanner, the policy, the extractor and the options that gave the page.
	Fingerprint string `json:"fingerprint,omitempty"`
	// StyleSheets lists the page's sheets as URL#hash, with spaces between. One that could not be had has no hash.
	StyleSheets string `json:"styleSheets,omitempty"`
}

// Refuse makes the record that of a URL which was not accepted, and drops its content.
func (r *Record) Refuse(cause *reason.Error) {
	r.Outcome = OutcomeOf(cause.Code)
	r.Reason, r.Rule = cause.Code, cause.Rule
	r.Content = Content{}
}

// Refusal returns a record that holds only a cause.
func Refusal(cause *reason.Error) (r Record) {
	r.Refuse(cause)
	return r
}

// Scanned says whether the page counts against the run's budgets: it was scanned, and no filter or
// limit then dropped it.
func (r *Record) Scanned() bool {
	return r.Decision != "" && r.Reason != reason.Filtered && r.Reason != reason.LimitReached
}

// LacksContent says whether the URL gave nothing to keep, so that the page's Markdown address is worth trying.
func (r *Record) LacksContent() bool {
	return r.Reason == reason.HTTPError || r.Reason == reason.EmptyContent || r.Reason == reason.NeedsJavaScript
}

// HasPage says whether the record has a Markdown object of its own.
func (r *Record) HasPage() bool { return r.Outcome == Accepted || r.Outcome == Quarantined }

// OutcomeOf sorts a reason into blocked (for security), skipped (chose not to) or failed (could not).
func OutcomeOf(code reason.Code) Outcome {
	switch code {
	case reason.PromptInjection, reason.ScannerFailure, reason.PolicyViolation, reason.SSRFBlocked,
		reason.RedirectBlocked, reason.InvalidURL, reason.UnsupportedScheme, reason.SecretInURL:
		return Blocked
	case reason.UnsupportedContentType, reason.EmptyContent, reason.RobotsDisallowed, reason.OutOfScope,
		reason.Filtered, reason.CrawlTrap, reason.LimitReached, reason.Cancelled:
		return Skipped
	default:
		return Failed
	}
}
