package worker

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/internal/worker/browser"
	"baleen/internal/worker/fault"
	"baleen/internal/worker/subresource"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

const (
	// crawlRequestsTimeout is shorter than the time for sheets, since the page holds a browser.
	crawlRequestsTimeout = 2 * time.Minute
	// secondTryDelay is the pause before a request is repeated that its site could not answer just then.
	secondTryDelay = time.Second
)

func decodeForBrowser(response *fetch.Response) (kept *browser.Response, size int, err error) {
	size = len(response.Body)
	for name, values := range response.Header {
		for _, value := range values {
			size += len(name) + len(value)
		}
	}
	kept = &browser.Response{Status: response.Status, Header: response.Header, Body: slices.Clone(response.Body)}
	return kept, size, nil
}

// pageRequests answers the requests of one rendered page, and notes those that fail.
// Its fields may be read once the page has been rendered.
type pageRequests struct {
	loader *subresource.Loader[*browser.Response]
	page   weburl.URL
	// sharesData is for a crawl, which is one snapshot. An open sees the site as it is now.
	sharesData bool

	mu                              sync.Mutex
	failed, ownFailed, sheetsFailed bool
	// mayPass says that a failure may pass, and worthRetrying that it may do so for the job's next attempt.
	mayPass, worthRetrying bool
	// overLimit is the limit that kept a style sheet from the page.
	overLimit error
	panicked  *fault.Panic
}

func (j *jobRun) requestsOf(response *fetch.Response) *pageRequests {
	page := j.subresourcePage(response)
	wait, _ := j.job.Options.Wait()
	page.Timeout = min(page.Timeout, crawlRequestsTimeout) + wait
	return &pageRequests{loader: j.browserCache.For(page), page: response.URL, sharesData: !j.job.Open}
}

func (p *pageRequests) answer(ctx context.Context, request browser.Request) *browser.Response {
	call := subresource.Call{
		Method: request.Method, Header: request.Header, Body: request.Body,
		Shared: request.Kind != browser.Data || p.sharesData,
	}
	r, err := p.loader.Forward(ctx, request.URL, call)
	// A page shows such an answer as an error, which would pass for its content.
	isBusy := err == nil && r.Transient && r.Value != nil && r.Value.Header.Get("Retry-After") == ""
	if isBusy && request.Method == http.MethodGet && p.isOwn(request) {
		if interrupted := retry.Sleep(ctx, secondTryDelay); interrupted == nil {
			r, err = p.loader.Forward(ctx, request.URL, call)
		}
	}
	if err != nil {
		r = &subresource.Resource[*browser.Response]{Err: err}
	}
	if r.Err != nil || r.Transient || request.Kind != browser.Data && r.Value.Status >= 400 {
		p.noteFailure(request, r)
	}
	return r.Value
}

func (p *pageRequests) isOwn(request browser.Request) bool {
	return scope.Site(request.URL) == scope.Site(p.page)
}

func (p *pageRequests) noteFailure(request browser.Request, r *subresource.Resource[*browser.Response]) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failed = true
	p.mayPass = p.mayPass || r.Transient
	// Many pages have a tracker that cannot be reached, and the page's host must not be slowed down for that.
	p.worthRetrying = p.worthRetrying || r.IsWorthRetrying() || r.Transient && p.isOwn(request)
	if caught, ok := errors.AsType[*fault.Panic](r.Err); ok {
		p.panicked = caught
	}
	if request.Kind != browser.StyleSheet {
		p.ownFailed = p.ownFailed || p.isOwn(request)
		return
	}
	p.sheetsFailed = true
	// A reader's browser would apply a sheet that is past our limits, so the page cannot be judged without it.
	if cause := reason.Of(r.Err); cause != nil && cause.Code == reason.ContentTooLarge {
		p.overLimit = cause
	}
}

// emptyRule says why the page is empty, if it is.
func (p *pageRequests) emptyRule() string {
	if p.mayPass {
		return run.RuleRequestsFailed
	}
	return run.RuleRenderedEmpty
}

// warnings names the failures that may have changed the page. Other sites' count only if it stayed empty, since
// most pages have a tracker that robots.txt forbids.
func (p *pageRequests) warnings(isEmpty bool) (warnings []string) {
	if p.sheetsFailed {
		warnings = append(warnings, extract.WarnStyleSheet)
	}
	if p.ownFailed || p.failed && isEmpty {
		warnings = append(warnings, run.WarnRequestFailed)
	}
	return warnings
}
