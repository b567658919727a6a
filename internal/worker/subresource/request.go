package subresource

import (
	"context"
	"errors"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/internal/worker/fault"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// request fetches and decodes a resource. It returns nil if the page has no time left for it.
// The call is nil for a plain GET with its redirects. It runs in a goroutine of the cache,
// where a panic would end the worker.
func (l *Loader[T]) request(ctx context.Context, u weburl.URL, call *Call) (r *Resource[T]) {
	caught := fault.Catch(func() { r = l.get(ctx, u, call) })
	if caught != nil {
		r = &Resource[T]{Err: caught}
	}
	if r == nil {
		return nil
	}
	r.expires = time.Now().Add(l.page.MaxAge)
	if r.Transient {
		r.expires = time.Now().Add(min(l.page.MaxAge, retryAfter))
	}
	return r
}

func (l *Loader[T]) get(ctx context.Context, u weburl.URL, call *Call) *Resource[T] {
	host, began := scope.PacedHost(u), time.Now()
	if ctx.Err() != nil || l.addTime(host, 0) > maxHostTime {
		return nil
	}
	body := bodyReservation{largeBodies: l.cache.largeBodies}
	defer body.release()
	response, err := l.send(ctx, call, fetch.Request{
		URL: u.String(), Reach: l.page.Reach, Header: http.Header{"Accept": {l.page.Accept}},
		Origin: l.page.Login.Origin, OriginHeader: l.page.Login.Header,
		Accept: func(string) bool { return true }, Reserve: body.reserve,
		BeforeHop: func(ctx context.Context, u weburl.URL, _ int, reach guard.Reach) error {
			waited, err := l.awaitTurn(ctx, u, reach)
			began = began.Add(waited)
			return err
		},
	})
	defer response.Release()
	l.addTime(host, time.Since(began))
	if response != nil {
		l.cache.pace.noteAnswer(scope.PacedHost(response.URL))
	}
	if ctx.Err() != nil || errors.Is(err, errTooSlow) {
		return nil
	}
	if call != nil {
		return l.forwardedOutcome(u, response, err)
	}
	return l.outcome(response, err)
}

func (l *Loader[T]) outcome(response *fetch.Response, err error) *Resource[T] {
	if err != nil {
		cause := reason.Of(err)
		mayPass := fetch.Transient(err) || cause != nil && cause.Code == reason.RobotsUnreachable
		return &Resource[T]{Err: err, Transient: mayPass}
	}
	if response.Status/100 != 2 {
		return &Resource[T]{Err: reason.New(reason.HTTPError, ""), Transient: isTemporary(response.Status)}
	}
	value, size, err := l.cache.decode(response)
	if err != nil {
		return &Resource[T]{Err: err}
	}
	hash := run.PageIDOf(response.URL.String() + " " + response.ContentType + " " + run.Hash(response.Body)).String()
	return &Resource[T]{Value: value, Hash: hash, size: size}
}

func isTemporary(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status/100 == 5
}

// awaitTurn holds a request to its host's robots.txt and pace.
func (l *Loader[T]) awaitTurn(ctx context.Context, u weburl.URL, reach guard.Reach) (waited time.Duration, err error) {
	crawlDelay, err := l.page.Allow(ctx, u, reach)
	if err != nil {
		return 0, err
	}
	host := scope.PacedHost(u)
	var since time.Time
	if host == scope.PacedHost(l.page.URL) {
		since = l.began
	}
	at, booked := l.cache.pace.takeTurn(host, max(crawlDelay, l.page.Interval), since, l.deadline())
	if !booked {
		return 0, errTooSlow
	}
	l.page.Requests.add(host)
	waited = max(time.Until(at), 0)
	return waited, retry.Sleep(ctx, waited)
}

// bodyReservation is what one request holds of the cache's room for large bodies.
type bodyReservation struct {
	largeBodies *semaphore.Weighted
	bytes       int64
	held        bool
}

func (b *bodyReservation) reserve(ctx context.Context, n int64) error {
	b.bytes += n
	if b.bytes <= smallBody || b.held {
		return nil
	}
	err := b.largeBodies.Acquire(ctx, 1)
	b.held = err == nil
	return err
}

func (b *bodyReservation) release() {
	if b.held {
		b.largeBodies.Release(1)
	}
}
