package firecrawl

import (
	"net/http"
	"time"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/pkg/reason"
)

const (
	noBrowser  = "Baleen's browser only reads a page, at a desktop's size"
	noLocation = "Baleen fetches from where it runs"
)

// scrapeOptions say how each page is fetched and shown.
type scrapeOptions struct {
	page    run.PageOptions
	formats formats
	header  http.Header
	timeout time.Duration
}

func readScrapeOptions(f fields) scrapeOptions {
	o := scrapeOptions{
		page: run.PageOptions{
			FullPage: !f.flag("onlyMainContent", true), Select: f.patterns("includeTags"), Drop: f.patterns("excludeTags"),
		},
		formats: readFormats(f), header: http.Header{}, timeout: readTimeout(f),
	}
	o.page.Images = o.formats.images
	o.page.DocumentOptions = readParsers(f)
	if wait := take(f, "waitFor", "a whole number", int32(0)); wait != 0 {
		o.page.WaitFor = (time.Duration(wait) * time.Millisecond).String()
	}
	for name, value := range take[map[string]string](f, "headers", "an object of strings", nil) {
		o.header.Add(name, value)
	}
	// Certificates are always checked, and pages are always fresh and scanned.
	f.ignore("skipTlsVerification", "maxAge", "storeInCache", "checkPromptInjection",
		"removeBase64Images", "blockAds", "fastMode", "toolDetail", "origin", "integration", "auditMetadata")
	f.refuse(noBrowser, "actions", "mobile", "profile")
	f.refuse(noLocation, "location")
	f.refuse("Baleen has no cache to answer from", "minAge", "lockdown", "useMock")
	f.refuse("Baleen has no language model", "redactPII", "onlyCleanContent", "domainTools")
	proxy := f.text("proxy")
	if proxy != "" && proxy != "basic" && proxy != "auto" {
		f.unsupported("proxy "+quoted(proxy), "Baleen does not disguise itself")
	}
	return o
}

func readTimeout(f fields) time.Duration {
	return time.Duration(f.number("timeout", int(ops.MaxOpenTimeout.Milliseconds()))) * time.Millisecond
}

func (s *service) scrape(r *http.Request) (any, error) {
	f, err := readFields(r)
	if err != nil {
		return nil, err
	}
	address := f.text("url")
	o := readScrapeOptions(f)
	if err := f.finish(); err != nil {
		return nil, err
	}
	page, err := s.ops.Open(r.Context(), ops.OpenRequest{
		URL: address, Options: o.page, Header: o.header, Timeout: o.timeout,
	})
	if err != nil {
		return nil, err
	}
	d, shown, err := s.show(r.Context(), o.formats, &page)
	if err != nil {
		return nil, err
	}
	if !shown {
		return nil, failureOf(&page.Record)
	}
	return struct {
		Success bool     `json:"success"`
		Data    document `json:"data"`
	}{true, d}, nil
}

// failureOf says why a page was not accepted. Its status is never 5xx, which clients would try again.
func failureOf(r *run.Record) *failure {
	f := &failure{Code: string(r.Reason), Message: explain.Why(r), status: http.StatusUnprocessableEntity}
	switch {
	case r.Outcome == run.Quarantined:
		f.Code, f.status = "QUARANTINED", http.StatusForbidden
	case r.Reason == reason.InvalidURL, r.Reason == reason.UnsupportedScheme, r.Reason == reason.SecretInURL:
		f.status = http.StatusBadRequest
	case r.Outcome == run.Blocked, r.Reason == reason.RobotsDisallowed:
		f.status = http.StatusForbidden
	case r.Reason == reason.FetchTimeout:
		f.status = http.StatusRequestTimeout
	}
	return f
}
