package explain

import (
	"net/netip"
	"strings"

	"baleen/internal/run"
	"baleen/internal/run/convert"
	"baleen/internal/run/scope"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/weburl"
)

// Rule says what the rule in a record means, or nothing if its name says all there is.
func Rule(rule string) string {
	if _, err := netip.ParsePrefix(rule); err == nil {
		return "the address lies in this range, which is not part of the public web"
	}
	rule, _, _ = strings.Cut(rule, " in ") // a metadata address's rule also names its range
	return ruleMeanings[rule]
}

var ruleMeanings = map[string]string{
	guard.RuleLocalhost:     "the name stands for the crawler's own machine",
	guard.RuleMetadata:      "it is a cloud's metadata service, which no setting opens",
	guard.RuleOwnService:    "it is one of Baleen's own services",
	guard.RuleBlockedHosts:  "the operator blocks the host with BALEEN_BLOCK_HOSTS",
	guard.RuleBlockedCIDRs:  "the operator blocks the address with BALEEN_BLOCK_CIDRS",
	guard.RuleAmbiguousIPv4: "programs read an address in this spelling in different ways",
	guard.RuleReservedIPv6:  "the address lies outside the public part of IPv6",
	guard.RuleUserinfo:      "the URL holds a user name or password",
	guard.RuleNoSuchHost:    "no host has this name",
	guard.RuleDNSTemporary:  "the name server did not answer",
	guard.RuleConnect:       "no connection could be made",
	guard.RuleProxyConnect:  "the proxy in BALEEN_PROXY cannot be reached, or its certificate is not trusted",
	guard.RuleProxyLogin:    "the proxy wants another user or password, by Basic authentication",
	guard.RuleProxyRefused:  "the proxy does not allow CONNECT to this address and port",
	weburl.RuleTooLong:      "the URL is too long",
	scope.RuleSignOut:       "it looks like a link that signs out, so it is fetched only as a seed",

	fetch.RuleConnectTimeout: "the host did not take the connection within BALEEN_CONNECT_TIMEOUT",
	fetch.RuleRequestTimeout: "the reply did not end within BALEEN_REQUEST_TIMEOUT",
	fetch.RuleMaxRedirects:   "the redirects went round in a loop, or past BALEEN_MAX_REDIRECTS",
	fetch.RuleDowngrade:      "a redirect led from https to http",
	fetch.RuleMaxBytes:       "the page is larger than BALEEN_MAX_PAGE_BYTES",
	fetch.RuleMediaType:      "the site did not send it as " + convert.Names(),
	fetch.RuleEncoding:       "the site sent it in a compression that Baleen cannot undo",
	fetch.RuleCorruptBody:    "the compressed body is corrupt",
	fetch.RuleTruncatedBody:  "the body broke off",
	fetch.RuleCertificate:    "the site's certificate has expired, names another host or comes from an unknown authority",
	fetch.RuleHandshake:      "no TLS connection could be agreed on, perhaps because the site speaks only http",

	run.RuleCopyForbidden: "it could not be reached, and NATS's permissions lack baleen.copy, which keeps its last copy",

	run.RuleRenderNever: "the page is empty without JavaScript, and render is never",
	run.RuleNoBrowser: "the page needs a browser: install chromium-headless-shell, Chromium or Chrome " +
		"where the worker runs, or name one in BALEEN_BROWSER",
	run.RuleBrowserStart: "the browser did not start; if its sandbox cannot work here, as in many containers, " +
		"see BALEEN_BROWSER_SANDBOX",
	run.RuleBrowserCrashed: "the browser crashed on the page",
	run.RuleRenderTime:     "the page kept the browser busy for longer than BALEEN_RENDER_TIMEOUT",
	run.RuleRenderMemory:   "the page made the browser larger than BALEEN_BROWSER_MEMORY",
	run.RuleRenderedEmpty:  "the page stayed empty in the browser",
	run.RuleRequestsFailed: "the page stayed empty, and a script or data that it asked for could not be had just then",

	"max-security-text": "the page has more text than BALEEN_MAX_SECURITY_TEXT",

	run.RuleSkipDocuments:      "the run leaves out PDF and Office files",
	fetch.RuleMaxDocumentBytes: "the document is larger than BALEEN_MAX_DOCUMENT_BYTES",
	"max-document-pages":       "the document has more pages, slides or sheets than BALEEN_MAX_DOCUMENT_PAGES",
	"document-expansion":       "the document unpacks to far more than real ones do",
	"document-memory":          "reading the document took more than BALEEN_CONVERTER_MEMORY",
	"document-timeout":         "reading the document took longer than BALEEN_CONVERTER_TIMEOUT",
	"encrypted":                "the document cannot be opened without a password",
	"broken":                   "the document is damaged, or not of the type that the site names",
	"converter-crashed":        "the process that read the document crashed",
	"converter-start":          "the process that reads documents could not be started; the worker's log says why",
}

// Warning says what a warning in a record means, or nothing.
func Warning(warning string) string {
	return map[string]string{
		extract.WarnHiddenText:     "the page has text that readers do not see, which was scanned and left out",
		extract.WarnLinksTruncated: "the page has more links than are followed",
		extract.WarnStyleSheet:     "a style sheet could not be had, so text that it hides counts as visible",
		extract.WarnNoSelection:    "the selectors matched nothing",
		run.WarnNotRendered:        "the page seems to lack content that its scripts add, and could not be read in a browser",
		run.WarnRequestFailed:      "a script or data that the page asked for was refused or could not be had",
		run.WarnWaitFor:            "nothing matched the selector to wait for, so the page was read as it stood",
	}[warning]
}
