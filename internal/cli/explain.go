package cli

import (
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"baleen/internal/run"
	"baleen/internal/wiring"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

const quarantined = "the scan gave a warning, and BALEEN_WARN_HANDLING=quarantine holds such pages back"

func meanings() map[reason.Code]string {
	return map[reason.Code]string{
		reason.PromptInjection:   "the scan found text that tries to instruct an AI agent",
		reason.ScannerFailure:    "the scanner failed, and nothing unscanned is let through",
		reason.PolicyViolation:   "the policy does not allow the page",
		reason.SSRFBlocked:       "the address is private, reserved or blocked",
		reason.RedirectBlocked:   "a redirect led where it may not, or went on too long",
		reason.InvalidURL:        "the URL is malformed, or holds a user name or password",
		reason.UnsupportedScheme: "only http and https URLs are fetched",
		reason.SecretInURL:       "the URL holds a credential, so it is neither sent nor shown",

		reason.DNSFailed:         "the host's name could not be resolved",
		reason.FetchTimeout:      "the page did not come in time",
		reason.FetchFailed:       "the connection failed, or the reply was broken",
		reason.HTTPError:         "the site answered with an error",
		reason.ContentTooLarge:   "the page is over a limit on size or complexity",
		reason.RobotsUnreachable: "robots.txt could not be read, so the site's rules are unknown",
		reason.NeedsJavaScript:   "the page is empty without JavaScript, which Baleen does not run",
		reason.BotChallenge:      "the site asks visitors to prove that they are human",
		reason.WorkerLost:        "each worker that took the page died",

		reason.UnsupportedContentType: "it is not HTML, Markdown, plain text or JSON",
		reason.EmptyContent:           "the page has no text to keep",
		reason.RobotsDisallowed:       "the site's robots.txt forbids it",
		reason.OutOfScope:             "it redirects out of the run's scope",
		reason.Filtered:               "--include or --exclude leaves it out",
		reason.CrawlTrap:              "it lies in an endless series of URLs",
		reason.LimitReached:           "the run reached a limit first",
		reason.Cancelled:              "the run was cancelled first",
	}
}

func reasonCodes() []reason.Code { return slices.Sorted(maps.Keys(meanings())) }

// meaning says what a reason means in plain words.
func meaning(code reason.Code) string {
	if text, known := meanings()[code]; known {
		return text
	}
	return "this version of Baleen does not know the reason"
}

// cause is a record's reason with its particulars, as in "HTTP_ERROR (404)".
func cause(r *run.Record) string {
	detail := r.Rule
	switch {
	case r.Reason == reason.HTTPError && r.HTTPStatus != 0:
		detail = fmt.Sprint(r.HTTPStatus)
	case r.Reason == reason.PromptInjection && len(r.FindingIDs) > 0:
		detail = strings.Join(r.FindingIDs, ", ")
	}
	return reason.New(r.Reason, detail).Error()
}

// explain says why a page was not accepted, and what may help.
func explain(r *run.Record) string {
	if r.Outcome == run.Quarantined {
		return quarantined
	}
	text := cause(r) + ": " + meaning(r.Reason)
	switch {
	case r.Reason == reason.HTTPError && (r.HTTPStatus == http.StatusUnauthorized || r.HTTPStatus == http.StatusForbidden):
		text += "; if the page needs a login, give --header"
	case r.Reason == reason.OutOfScope:
		text += "; crawl the address that it leads to, which `baleen open --json` shows"
	case r.Reason == reason.EmptyContent:
		text += "; check --select and --drop, or try --full-page"
	case r.Rule == guard.RuleUserinfo:
		text += "; give a login with --header"
	}
	return text
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }

// howToOpen returns a line with the value of BALEEN_ALLOW_CIDRS that opens refused seeds, or "" if none would.
func howToOpen(env *wiring.Env, refused ...run.Record) string {
	var needed []string
	for _, r := range refused {
		if r.Reason == reason.SSRFBlocked && guard.Openable(r.Rule) {
			needed = append(needed, rangesFor(r.URL, r.Rule)...)
		}
	}
	if len(needed) == 0 {
		return ""
	}
	slices.Sort(needed)
	needed = slices.Compact(needed)
	if env.Commands.Server != "" {
		return "If the site is yours, the server's operator can add " + strings.Join(needed, ",") + " to BALEEN_ALLOW_CIDRS.\n"
	}
	return "If the site is yours, open its address with BALEEN_ALLOW_CIDRS=" + strings.Join(slices.Concat(env.Guard.AllowCIDRs, needed), ",") + "\n"
}

// rangesFor returns the narrowest ranges that are known to open a URL. Of a name, only the rule's range is known.
func rangesFor(address, rule string) []string {
	ranges := []string{rule}
	u, _ := weburl.Parse(address)
	switch addr, err := netip.ParseAddr(u.Hostname()); {
	case err == nil:
		addr = addr.Unmap()
		ranges = []string{netip.PrefixFrom(addr, addr.BitLen()).String()}
	case rule == guard.RuleLocalhost:
		ranges = []string{"127.0.0.1/32", "::1/128"}
	}
	g, err := guard.New(guard.Config{AllowCIDRs: ranges})
	if err == nil {
		_, err = g.Check(address, guard.Intranet)
	}
	if err != nil {
		return nil
	}
	return ranges
}
