package subresource

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"baleen/internal/run/login"
	"baleen/internal/run/scope"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

const (
	// MaxResources is how many addresses one page may ask for.
	MaxResources = 256
	// maxHostTime is how long one host may keep a page waiting, besides its pace. No request starts after it.
	maxHostTime = 30 * time.Second
	// hostsAtOnce is how many hosts a page asks at once. Each gets one request at a time.
	hostsAtOnce = 6
)

var (
	errTooMany  = reason.New(reason.ContentTooLarge, "max-subresources")
	errTooLarge = reason.New(reason.ContentTooLarge, "max-subresource-bytes")
	errTooSlow  = reason.New(reason.FetchTimeout, "subresource-time")
)

// Page describes the page that needs resources.
type Page struct {
	URL weburl.URL
	// Pages share resources only if their Run, Login and Reach are the same.
	Run   string
	Login login.Login
	Reach guard.Reach
	// Accept is the Accept header of the requests.
	Accept string
	// Allow holds a request to robots.txt, and returns its host's Crawl-delay.
	Allow func(context.Context, weburl.URL, guard.Reach) (time.Duration, error)
	// Interval is the least time between two requests to a host.
	Interval time.Duration
	// Requests counts those that are sent, for whoever paces the pages.
	Requests *Counter
	// Timeout bounds the time for all its resources, and MaxAge how long they serve other pages.
	Timeout, MaxAge time.Duration
}

// sharers returns a hash of all that pages must have in common to share resources.
func (p *Page) sharers() string {
	key := strconv.AppendQuote([]byte{byte(p.Reach)}, p.Run)
	if p.Login.Origin != "" || len(p.Login.Header) > 0 {
		key = fmt.Appendf(key, "%q", p.Login)
	}
	sum := sha256.Sum256(key)
	return string(sum[:])
}

// Loader gets the resources of one page. Once it has an outcome for an address, it keeps to that one.
// It is safe for concurrent use.
type Loader[T any] struct {
	cache  *Cache[T]
	page   Page
	prefix string // of its keys in the cache
	began  time.Time

	mu        sync.Mutex
	resources map[weburl.URL]*Resource[T]
	bytes     int
	spent     map[string]time.Duration
	// These are for Forward: the number of calls, their keys, and the requests that each host may get at once.
	calls  int
	called map[string]bool
	turns  map[string]*semaphore.Weighted
}

// For returns the loader of a page that has just been fetched.
func (c *Cache[T]) For(page Page) *Loader[T] {
	return &Loader[T]{
		cache: c, page: page, prefix: page.sharers(), began: time.Now(),
		resources: map[weburl.URL]*Resource[T]{}, spent: map[string]time.Duration{},
		called: map[string]bool{}, turns: map[string]*semaphore.Weighted{},
	}
}

// Sharers is equal for the pages that share resources.
func (l *Loader[T]) Sharers() string { return l.prefix }

// Cached returns a resource if it needs no request, or else nil. Its error says that the page is past a limit.
func (l *Loader[T]) Cached(u weburl.URL) (*Resource[T], error) {
	l.mu.Lock()
	r := l.resources[u]
	l.mu.Unlock()
	if r == nil {
		r = l.cache.get(l.prefix + u.String())
	}
	if r == nil {
		return nil, nil
	}
	return r, l.keep(u, r)
}

// keep counts a resource towards the page's limits.
func (l *Loader[T]) keep(u weburl.URL, r *Resource[T]) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.resources[u] == nil {
		l.resources[u] = r
		l.bytes += r.size
	}
	if len(l.resources) > MaxResources {
		return errTooMany
	}
	return l.checkBytes()
}

// Fetch gets resources, which Cached then returns. Its error says that ctx ended or the page is past a limit.
func (l *Loader[T]) Fetch(ctx context.Context, addresses []weburl.URL) error {
	byHost := map[string][]weburl.URL{}
	for _, u := range addresses {
		byHost[scope.PacedHost(u)] = append(byHost[scope.PacedHost(u)], u)
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(hostsAtOnce)
	timed, cancel := context.WithDeadline(groupCtx, l.deadline())
	defer cancel()
	for _, addresses := range byHost {
		group.Go(func() error {
			for _, u := range addresses {
				if err := l.fetchOne(timed, u); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (l *Loader[T]) deadline() time.Time { return l.began.Add(l.page.Timeout) }

func (l *Loader[T]) fetchOne(ctx context.Context, u weburl.URL) error {
	r, err := l.Cached(u)
	if r != nil {
		return err
	}
	r = l.cache.load(ctx, l.prefix+u.String(), func() *Resource[T] { return l.request(ctx, u, nil) })
	if r == nil { // The next page has time of its own, so the cache does not keep this.
		r = &Resource[T]{Err: errTooSlow, Transient: true}
	}
	return l.keep(u, r)
}

// addTime adds to the time that a host has taken, and returns the sum.
func (l *Loader[T]) addTime(host string, d time.Duration) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spent[host] += d
	return l.spent[host]
}

// Counter counts requests by their host. It is safe for concurrent use.
type Counter struct {
	mu     sync.Mutex
	byHost map[string]int
}

func (c *Counter) add(host string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byHost == nil {
		c.byHost = map[string]int{}
	}
	c.byHost[host]++
}

// ByHost returns the counts, with each host as scope.PacedHost names it.
func (c *Counter) ByHost() map[string]int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.byHost)
}
