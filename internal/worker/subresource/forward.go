package subresource

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/sync/semaphore"

	"baleen/internal/run/scope"
	"baleen/pkg/fetch"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// forwardsAtOnce is how many requests of a rendered page one host gets at once. With one, a request that the site
// holds open for news would stop the rest.
const forwardsAtOnce = 2

var errNotReadOnly = reason.New(reason.PolicyViolation, "method-with-login")

// Call is a request that a page's script or markup made in a browser.
type Call struct {
	Method string
	Header http.Header
	Body   []byte
	// Shared lets other pages have the answer, if they ask in the same way.
	Shared bool
}

// Forward makes one request for a rendered page, and follows no redirect. An answer of any status is decoded.
// The error says that the page is past a limit.
func (l *Loader[T]) Forward(ctx context.Context, u weburl.URL, call Call) (*Resource[T], error) {
	// A script must not act in the user's name.
	if l.page.Login.Origin != "" && call.Method != http.MethodGet && call.Method != http.MethodHead {
		return &Resource[T]{Err: errNotReadOnly}, nil
	}
	call.Header = forwardedHeader(call.Header)
	key := l.prefix + call.key(u, l.page.URL)
	repeated, err := l.countCall(key)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithDeadline(ctx, l.deadline())
	defer cancel()
	request := func() *Resource[T] {
		turns := l.turnsAt(scope.PacedHost(u))
		if turns.Acquire(ctx, 1) != nil {
			return nil
		}
		defer turns.Release(1)
		return l.request(ctx, u, &call)
	}
	var r *Resource[T]
	// A page that asks again wants to know what has changed.
	if call.Shared && call.Method == http.MethodGet && !repeated {
		r = l.cache.load(ctx, key, request)
	} else {
		r = request()
	}
	if r == nil {
		return &Resource[T]{Err: errTooSlow, Transient: true, private: true}, nil
	}
	return r, l.countBytes(r.size)
}

// forwardedHeader leaves out what the fetcher sets itself, and what would ask for less than a whole answer.
func forwardedHeader(from http.Header) http.Header {
	header := from.Clone()
	for name := range header {
		if name == "User-Agent" || name == "Range" || strings.HasPrefix(name, "If-") ||
			strings.HasPrefix(name, "Sec-Ch-") {
			delete(header, name)
		}
	}
	return header
}

func (c *Call) key(u, page weburl.URL) string {
	header := c.Header.Clone()
	header.Del("Referer")
	return fmt.Sprintf("%s %s %s %q", c.Method, u, page.Origin(), header)
}

// send makes a call, or a plain GET if that is nil. Only a page at the login's own origin gets to use that in a call.
func (l *Loader[T]) send(ctx context.Context, call *Call, request fetch.Request) (*fetch.Response, error) {
	if call == nil {
		return l.cache.web.Get(ctx, request)
	}
	request.Header = call.Header
	from := call.Header.Get("Origin")
	if l.page.URL.Origin() != request.Origin || from != "" && from != request.Origin {
		request.OriginHeader = nil
	}
	return l.cache.web.Send(ctx, call.Method, call.Body, request)
}

// forwardedOutcome does not share an answer such as 503, or a lost connection to the page's own site, so that a
// second try is a fresh one.
func (l *Loader[T]) forwardedOutcome(u weburl.URL, response *fetch.Response, err error) (r *Resource[T]) {
	if err != nil {
		r = l.outcome(response, err)
		r.private = fetch.Transient(err) && reason.Of(err).Code != reason.FetchTimeout &&
			scope.Site(u) == scope.Site(l.page.URL)
		return r
	}
	r = &Resource[T]{Transient: isTemporary(response.Status)}
	r.Value, r.size, r.Err = l.cache.decode(response)
	r.private = r.Transient || strings.Contains(strings.Join(response.Header["Cache-Control"], ","), "no-store")
	return r
}

func (l *Loader[T]) countCall(key string) (repeated bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls++
	if l.calls > MaxResources {
		return false, errTooMany
	}
	repeated = l.called[key]
	l.called[key] = true
	return repeated, l.checkBytes()
}

func (l *Loader[T]) countBytes(size int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.bytes += size
	return l.checkBytes()
}

// checkBytes needs l.mu to be held.
func (l *Loader[T]) checkBytes() error {
	if l.bytes > MaxBytes {
		return errTooLarge
	}
	return nil
}

func (l *Loader[T]) turnsAt(host string) *semaphore.Weighted {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.turns[host] == nil {
		l.turns[host] = semaphore.NewWeighted(forwardsAtOnce)
	}
	return l.turns[host]
}
