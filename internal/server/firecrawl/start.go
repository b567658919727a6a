package firecrawl

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"strings"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/authz"
	"baleen/internal/ops/webhook"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/internal/run/seed"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

type started struct {
	Success     bool     `json:"success"`
	ID          string   `json:"id"`
	URL         string   `json:"url"`
	InvalidURLs []string `json:"invalidURLs,omitzero"`
}

func (s *service) startCrawl(r *http.Request) (any, error) {
	f, err := readFields(r)
	if err != nil {
		return nil, err
	}
	nested := f.object("scrapeOptions")
	o := readScrapeOptions(nested)
	request := readCrawl(f)
	h := readJob(f)
	_ = nested.finish() // it shares f's list of problems
	if err := f.finish(); err != nil {
		return nil, err
	}
	return s.start(r, crawl, request, o, h)
}

func readCrawl(f fields) run.Request {
	request := run.Request{
		URLs:     readSeed(f),
		MaxPages: f.number("limit", math.MaxInt32),
		Depth:    take[*int](f, "maxDiscoveryDepth", "a whole number", nil),
		Include:  f.patterns("includePaths"),
		Exclude:  f.patterns("excludePaths"),
		PathOnly: true,
		Sitemap:  f.text("sitemap"),
		Scope:    scope.Path,

		IgnoreQuery: f.flag("ignoreQueryParameters", false),
		Delay:       readDelay(f),
	}
	entire := f.flag("crawlEntireDomain", false)
	subdomains := f.flag("allowSubdomains", false)
	switch folder := areaOf(request.URLs[0], scope.Path).Folder; {
	case subdomains && !entire && len(folder) > 1 && len(request.Include) == 0:
		request.Scope = scope.Domain
		request.Include = []string{"^" + regexp.QuoteMeta(strings.TrimSuffix(folder, "/")) + "(/|$)"}
	case subdomains:
		request.Scope = scope.Domain
	case entire:
		request.Scope = scope.Origin
	}
	if f.flag("regexOnFullURL", false) && len(request.Include)+len(request.Exclude) > 0 {
		f.unsupported("regexOnFullURL", "patterns match a URL's path")
	}
	if !f.flag("deduplicateSimilarURLs", true) {
		f.unsupported("deduplicateSimilarURLs: false", "a crawl keeps each text once")
	}
	f.refuse("Baleen has no language model", "prompt")
	f.refuse("a crawl stays on its site", "allowExternalLinks")
	f.refuse("Baleen obeys robots.txt under its own name", "ignoreRobotsTxt", "robotsUserAgent")
	return request
}

func readDelay(f fields) run.Duration {
	seconds := take(f, "delay", "a number of seconds", 0.0)
	if most := time.Duration(run.MaxDelay).Seconds(); seconds < 0 || seconds > most {
		f.problem("delay must be from 0 to %v seconds", most)
		return 0
	}
	return run.Duration(seconds * float64(time.Second))
}

// readJob takes what crawls and batches have in common.
func readJob(f fields) *hook {
	f.ignore("maxConcurrency")
	return readHook(f)
}

func readSeed(f fields) []string {
	address := f.text("url")
	if strings.TrimSpace(address) == "" {
		f.problem("give a url")
	}
	return []string{address}
}

// areaOf is empty for a seed that will be refused.
func areaOf(typed string, mode scope.Mode) scope.Area {
	address, _ := seed.Check(typed)
	seed, err := weburl.Parse(address)
	if err != nil {
		return scope.Area{}
	}
	return scope.Around(seed, mode)
}

func (s *service) startBatch(r *http.Request) (any, error) {
	f, err := readFields(r)
	if err != nil {
		return nil, err
	}
	urls := f.list("urls")
	lenient := f.flag("ignoreInvalidURLs", true)
	o := readScrapeOptions(f)
	f.refuse("a run's URLs are fixed at its start", "appendToId")
	h := readJob(f)
	if err := f.finish(); err != nil {
		return nil, err
	}
	var invalid []string
	if lenient {
		urls, invalid = splitValid(urls)
		if len(urls) == 0 && len(invalid) > 0 {
			return nil, apierr.Errorf(apierr.Invalid, "none of the URLs is valid")
		}
	}
	request := run.Request{URLs: urls, Depth: new(0), MaxPages: len(urls), Scope: scope.Domain, Sitemap: run.SitemapSkip}
	reply, err := s.start(r, batch, request, o, h)
	reply.InvalidURLs = invalid
	return reply, err
}

func splitValid(urls []string) (valid, invalid []string) {
	invalid = []string{}
	for i, typed := range urls {
		switch _, refusal := seed.Check(typed); {
		case refusal == nil:
			valid = append(valid, typed)
		case refusal.Code == reason.SecretInURL || strings.Contains(typed, "@"):
			invalid = append(invalid, fmt.Sprintf("(URL %d, which may hold a credential)", i+1))
		default:
			invalid = append(invalid, typed)
		}
	}
	return valid, invalid
}

// start starts a job. Its hook is nil if it has none.
func (s *service) start(r *http.Request, k kind, request run.Request, o scrapeOptions, h *hook) (_ started, err error) {
	var endpoint webhook.Endpoint
	if h != nil {
		if endpoint, err = s.approve(r.Context(), *h, request.URLs); err != nil {
			return started{}, err
		}
	}
	request.PageOptions = o.page
	submission := ops.Submission{Request: request, Header: o.header}
	var info run.Info
	if k == crawl && o.formats.changes {
		info, err = s.submitTracked(r, submission, o.formats.tag)
	} else {
		info, err = s.submit(r, submission)
	}
	j := job{kind: k, runID: info.ID, formats: o.formats}
	if err == nil && h != nil {
		err = s.subscribe(r.Context(), j, *h, endpoint)
	}
	return started{Success: true, ID: j.id(), URL: j.address(r, "", "")}, err
}

// submit starts a run, unless the request repeats one whose answer may have been lost.
func (s *service) submit(r *http.Request, submission ops.Submission) (run.Info, error) {
	options := authz.SubmitOptions{IdempotencyKey: idempotencyKey(r), JoinRunning: true}
	return s.ops.SubmitWith(r.Context(), submission, options)
}

func idempotencyKey(r *http.Request) string {
	return cmp.Or(r.Header.Get("X-Idempotency-Key"), r.Header.Get("Idempotency-Key"))
}
