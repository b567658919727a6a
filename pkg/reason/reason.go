// Package reason is the closed set of causes for which a URL is not accepted.
// Nothing in it comes from a remote server, so all of it is safe to store, log and return.
package reason

import "errors"

// Code is the `reason` of a record.
type Code string

// Refused for security.
const (
	PromptInjection   Code = "PROMPT_INJECTION"
	ScannerFailure    Code = "SCANNER_FAILURE"
	PolicyViolation   Code = "POLICY_VIOLATION"
	SSRFBlocked       Code = "SSRF_BLOCKED"
	RedirectBlocked   Code = "REDIRECT_BLOCKED"
	InvalidURL        Code = "INVALID_URL"
	UnsupportedScheme Code = "UNSUPPORTED_SCHEME"
	SecretInURL       Code = "SECRET_IN_URL"
)

// Could not be had.
const (
	DNSFailed          Code = "DNS_FAILED"
	FetchTimeout       Code = "FETCH_TIMEOUT"
	FetchFailed        Code = "FETCH_FAILED"
	HTTPError          Code = "HTTP_ERROR"
	ContentTooLarge    Code = "CONTENT_TOO_LARGE"
	RobotsUnreachable  Code = "ROBOTS_UNREACHABLE"
	NeedsJavaScript    Code = "NEEDS_JAVASCRIPT"
	BotChallenge       Code = "BOT_CHALLENGE"
	UnknownCharset     Code = "UNKNOWN_CHARSET"
	NeedsOCR           Code = "NEEDS_OCR"
	UnreadableDocument Code = "UNREADABLE_DOCUMENT"
	InternalError      Code = "INTERNAL_ERROR"
	WorkerLost         Code = "WORKER_LOST"
)

// Left out by choice.
const (
	UnsupportedContentType Code = "UNSUPPORTED_CONTENT_TYPE"
	EmptyContent           Code = "EMPTY_CONTENT"
	RobotsDisallowed       Code = "ROBOTS_DISALLOWED"
	OutOfScope             Code = "OUT_OF_SCOPE"
	Filtered               Code = "FILTERED"
	CrawlTrap              Code = "CRAWL_TRAP"
	LimitReached           Code = "LIMIT_REACHED"
	Cancelled              Code = "CANCELLED"
)

// Error is a failure with its code and the rule that fired.
type Error struct {
	Code Code `json:"code"`
	// Rule is a constant of ours, such as "10.0.0.0/8" or "max-redirects". It never holds remote text.
	Rule string `json:"rule,omitempty"`
}

// New returns the error for a code and a rule.
func New(code Code, rule string) *Error { return &Error{Code: code, Rule: rule} }

func (e *Error) Error() string {
	if e.Rule == "" {
		return string(e.Code)
	}
	return string(e.Code) + " (" + e.Rule + ")"
}

// Of returns the Error that err wraps, or nil.
func Of(err error) *Error {
	e, _ := errors.AsType[*Error](err)
	return e
}
