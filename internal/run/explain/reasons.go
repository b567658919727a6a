// Package explain says in plain words why a page was not accepted, for every interface.
package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"baleen/internal/run"
	"baleen/internal/run/convert"
	"baleen/pkg/reason"
)

// Quarantined explains the one outcome that has no reason.
const Quarantined = "the scan gave a warning, and BALEEN_WARN_HANDLING=quarantine holds such pages back"

var meanings = map[reason.Code]string{
	reason.PromptInjection:   "the scan found text that tries to instruct an AI agent",
	reason.ScannerFailure:    "the scanner failed, and nothing unscanned is let through",
	reason.PolicyViolation:   "what would be stored is not what passed the scan, which is a fault in Baleen",
	reason.SSRFBlocked:       "the address is private, reserved or blocked",
	reason.RedirectBlocked:   "a redirect led where it may not",
	reason.InvalidURL:        "the URL is malformed, or holds a user name or password",
	reason.UnsupportedScheme: "only http and https URLs are fetched",
	reason.SecretInURL:       "the URL holds a credential, so it is neither sent nor shown",

	reason.DNSFailed:          "the host's name could not be resolved",
	reason.FetchTimeout:       "the page did not come in time",
	reason.FetchFailed:        "the connection failed, or the reply was broken",
	reason.HTTPError:          "the site answered with an error",
	reason.ContentTooLarge:    "the page is over a limit on size or complexity",
	reason.RobotsUnreachable:  "robots.txt could not be read, so the site's rules are unknown",
	reason.NeedsJavaScript:    "the page needs a browser, and could not be read in one",
	reason.BotChallenge:       "the site asks visitors to prove that they are human",
	reason.UnknownCharset:     "the page names no charset or the wrong one, so its text would be garbled",
	reason.NeedsOCR:           "the document has only pictures of text, which Baleen does not read",
	reason.UnreadableDocument: "the document is encrypted or damaged",
	reason.InternalError:      "a fault in Baleen stopped it from reading the page; the worker's log says where",
	reason.WorkerLost:         "each worker that took the page died",

	reason.UnsupportedContentType: "it is not " + convert.Names(),
	reason.EmptyContent:           "the page has no text to keep",
	reason.RobotsDisallowed:       "the site's robots.txt forbids it",
	reason.OutOfScope:             "it redirects out of the run's scope",
	reason.Filtered:               "a pattern or another of the run's options leaves it out",
	reason.CrawlTrap:              "it lies in an endless series of URLs, or would end the login",
	reason.LimitReached:           "the run reached a limit first",
	reason.Cancelled:              "the run was cancelled first",
}

// Reasons returns every reason that has a meaning, sorted.
func Reasons() []reason.Code { return slices.Sorted(maps.Keys(meanings)) }

// Reason says what a reason means.
func Reason(code reason.Code) string {
	return cmp.Or(meanings[code], "this version of Baleen does not know the reason")
}

// Cause is a record's reason with its particulars, as in "HTTP_ERROR (404)".
func Cause(r *run.Record) string {
	detail := r.Rule
	switch {
	case r.Reason == reason.HTTPError && r.HTTPStatus != 0:
		detail = fmt.Sprint(r.HTTPStatus)
	case r.Reason == reason.PromptInjection && len(r.FindingIDs) > 0:
		detail = strings.Join(r.FindingIDs, ", ")
	}
	return reason.New(r.Reason, detail).Error()
}

// Why gives a record's cause and what it means. A rule is narrower than a reason, so its meaning comes first.
func Why(r *run.Record) string {
	if r.Outcome == run.Quarantined {
		return Quarantined
	}
	return Cause(r) + ": " + cmp.Or(Rule(r.Rule), Reason(r.Reason))
}

// Sentence makes a sentence of a phrase of this package, or of an error's message.
func Sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	return strings.ToUpper(phrase[:1]) + phrase[1:] + "."
}
