package browser

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"baleen/internal/run"
	"baleen/internal/worker/browser/snapshot"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// closeTimeout bounds the removal of a page, which may spin as it leaves.
const closeTimeout = 10 * time.Second

var (
	errCrashed  = reason.New(reason.NeedsJavaScript, run.RuleBrowserCrashed)
	errTooSlow  = reason.New(reason.NeedsJavaScript, run.RuleRenderTime)
	errTooLarge = reason.New(reason.NeedsJavaScript, run.RuleRenderMemory)
)

// Page is a fetched page to render.
type Page struct {
	// URL may have a fragment, which the page's scripts see.
	URL    weburl.URL
	Header http.Header
	Body   []byte
	// Wait is the least time that the page gets, and Selector an element to wait for. Both may be zero.
	Wait     time.Duration
	Selector string
	// Group lets pages of one origin follow each other in one process, which keeps their scripts and style sheets.
	// Cookies and storage do not pass between them. A page without a Group shares nothing.
	Group string
	// Answer gets what the page asks for, or returns nil. It is called concurrently, and never after Render returns.
	Answer func(context.Context, Request) *Response
}

// Result is what a page came to.
type Result struct {
	// HTML is the page as it stands, in UTF-8, without scripts and style sheets. Hidden text is marked as such.
	HTML []byte
	// Redirect is set instead of HTML if the page left for another address.
	Redirect string
	// SelectorMissing says that the time ran out before Page.Selector matched.
	SelectorMissing bool
}

// redirectError ends the rendering of a page that leaves for another.
type redirectError struct{ target string }

func (redirectError) Error() string { return "the page left for another" }

// tab is one page in a window.
type tab struct {
	*process
	page Page
	// ctx ends when the page fails, leaves or has been read.
	ctx context.Context
	end context.CancelCauseFunc
	// These are its window's.
	targetID, session string
	loads             loads

	mu sync.Mutex
	// served says that the browser has been given the page itself.
	served bool
	// open counts the requests that are being answered, and requests all that were taken up.
	open, requests int
	// spent is the time for which no request was open.
	spent   time.Duration
	workers sync.WaitGroup
}

// render shows one page. After an error the browser must be stopped.
func (p *process) render(ctx context.Context, cfg Config, page Page) (*Result, error) {
	t := &tab{process: p, page: page, loads: loads{pending: map[string]bool{}}}
	t.ctx, t.end = context.WithCancelCause(ctx)
	// A browser that no longer reads its pipe would block a write for ever.
	unwatch := context.AfterFunc(t.ctx, func() {
		if cause := context.Cause(t.ctx); ctx.Err() != nil || reason.Of(cause) != nil {
			p.stop()
		}
	})
	defer unwatch()
	t.workers.Go(func() { t.limitTime(cfg.Timeout + page.Wait) })
	t.workers.Go(func() { t.limitMemory(cfg.MaxMemory) })

	result, err := t.show(cfg)
	if cause := context.Cause(t.ctx); err != nil && cause != nil {
		err = cause
	}
	if left, ok := errors.AsType[redirectError](err); ok {
		result, err = &Result{Redirect: left.target}, nil
	}
	overdue := time.AfterFunc(closeTimeout, p.stop)
	defer overdue.Stop()
	t.finish()
	if err != nil {
		return nil, err
	}
	if err := p.removePage(ctx, cfg.MaxMemory); err != nil {
		p.stop() // The page was read all the same, and the pool finds the browser gone.
		<-p.closed
	}
	return result, nil
}

// finish stops the answering of requests, and waits for those under way.
func (t *tab) finish() {
	t.current.Store(nil)
	t.mu.Lock() // so that no request is taken up after the wait has begun
	t.end(nil)
	t.mu.Unlock()
	t.workers.Wait()
}

func (t *tab) show(cfg Config) (*Result, error) {
	if err := t.useWindow(t.ctx, t.page.group()); err != nil {
		return nil, err
	}
	w := t.lastWindow()
	t.targetID, t.session = w.targetID, w.session
	t.current.Store(t)
	if err := t.call(t.ctx, t.session, "Page.navigate", params{"url": t.page.URL.String()}, nil); err != nil {
		return nil, err
	}
	found, err := t.settle(cfg.Timeout / 2)
	if err != nil {
		return nil, err
	}
	var shot snapshot.Snapshot
	if err := t.call(t.ctx, t.session, "DOMSnapshot.captureSnapshot", snapshot.Params(), &shot); err != nil {
		return nil, err
	}
	html, err := shot.HTML(t.page.URL)
	return &Result{HTML: html, SelectorMissing: !found}, err
}

func (t *tab) handle(event *message) {
	switch {
	case event.Method == "Fetch.requestPaused":
		var paused pausedRequest
		if json.Unmarshal(event.Params, &paused) == nil {
			t.intercept(&paused)
		}
	case event.Session != t.session:
	case slices.Contains([]string{requestBegins, "Network.loadingFinished", "Network.loadingFailed"}, event.Method):
		t.loads.note(event)
	case event.Method == "Page.javascriptDialogOpening":
		t.send(t.session, "Page.handleJavaScriptDialog", params{"accept": false})
	case event.Method == "Inspector.targetCrashed":
		t.end(errCrashed)
	}
}
