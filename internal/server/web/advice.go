package web

import (
	"cmp"
	"net/http"

	"baleen/internal/run"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
)

const (
	howToOpen = "If the site is yours, the operator can add its address to BALEEN_ALLOW_CIDRS."
	tryLater  = "Check that the site is up, and crawl again."
	askToSee  = "If you think the text harmless, a reviewer can read it and allow it. Then crawl again."
)

var adviceByReason = map[reason.Code]string{
	reason.PromptInjection:   askToSee,
	reason.ScannerFailure:    "Crawl again. If it fails again, the scan pool's log says why.",
	reason.PolicyViolation:   "Crawl again. If it is blocked again, report it with the frontier's log.",
	reason.SSRFBlocked:       "Use a public address of the site. No option of a crawl opens this one.",
	reason.RedirectBlocked:   "Find in a browser where the address leads, and crawl that if you trust it.",
	reason.InvalidURL:        "Correct the URL, or the link on the page where it was found.",
	reason.UnsupportedScheme: "Use an http or https address of the page.",
	reason.SecretInURL:       "Use the address without the credential. If that is a real one, replace it.",

	reason.DNSFailed:          "Check the spelling of the host's name. If it is right, crawl again later.",
	reason.FetchTimeout:       tryLater,
	reason.FetchFailed:        tryLater,
	reason.HTTPError:          tryLater,
	reason.ContentTooLarge:    "Look for a smaller version of the page, or ask the operator to raise the limit.",
	reason.RobotsUnreachable:  "Check that the site is up and answers at /robots.txt, and crawl again.",
	reason.NeedsJavaScript:    "Crawl again with a browser for the pages that need one, and give a selector to wait for.",
	reason.BotChallenge:       "Baleen solves no challenges. Ask the site's owner to let its user agent in.",
	reason.UnknownCharset:     "Ask the site's owner to name the page's charset in its Content-Type.",
	reason.NeedsOCR:           "If it has a text layer, crawl again with “" + labels["ocrLayer"] + "”. Else use OCR.",
	reason.UnreadableDocument: "Look for a copy that opens without a password, or for the same text as a web page.",
	reason.InternalError:      "Crawl again. If it fails again, report it with the worker's log.",
	reason.WorkerLost:         "Crawl again. If it fails again, exclude the page and have the workers checked.",

	reason.UnsupportedContentType: "Look for the same text in one of those formats.",
	reason.EmptyContent:           "If a browser shows text there, crawl again with “" + labels["fullPage"] + "”.",
	reason.RobotsDisallowed:       "Baleen always obeys robots.txt. Ask the site's owner to allow its user agent there.",
	reason.OutOfScope:             "Crawl the address that it leads to, or choose a wider scope.",
	reason.Filtered:               "To have it, change the run's options and crawl again.",
	reason.CrawlTrap:              "To have this page, start a crawl at its URL.",
	reason.LimitReached:           "Crawl again with a higher limit, or a narrower scope.",
	reason.Cancelled:              "Crawl again to fetch it.",
}

// advice says what a person can do about a page that was not accepted.
func advice(r run.Record) string {
	switch {
	case r.Outcome == run.Quarantined:
		return askToSee
	case r.Reason == reason.SSRFBlocked && guard.Openable(r.Rule):
		return howToOpen
	case r.Rule == run.RuleNoBrowser, r.Rule == run.RuleBrowserStart:
		return "Ask the operator to give the workers a browser, and crawl again."
	case r.Reason == reason.HTTPError:
		return cmp.Or(adviceOnStatus(r.HTTPStatus), tryLater)
	}
	return adviceByReason[r.Reason]
}

func adviceOnStatus(status int) string {
	switch status {
	case http.StatusNotFound, http.StatusGone:
		return "The site has no such page. Check the URL, or the link on the page where it was found."
	case http.StatusUnauthorized, http.StatusForbidden:
		return "If the page needs a login, crawl it with baleen crawl --header."
	case http.StatusTooManyRequests:
		return "The site wants fewer requests. Crawl again later, or slowly with baleen crawl --delay."
	}
	return ""
}
