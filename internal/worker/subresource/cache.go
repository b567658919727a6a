// Package subresource fetches what a page needs besides itself, such as its style sheets, and keeps it for the
// next page. Requests go through the guard and robots.txt, keep to their host's pace, and get no record.
package subresource

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"baleen/pkg/fetch"
)

const (
	// MaxBytes bounds what a cache keeps, and so also the resources of one page.
	MaxBytes = 64 << 20
	// entryBytes is what an entry costs besides its key and its value.
	entryBytes = 256
	// retryAfter is how long a failure that may pass is kept.
	retryAfter = time.Minute
	// Only maxLargeBodies requests at once may read past smallBody.
	smallBody      = 1 << 20
	maxLargeBodies = 4
)

// Decoder turns a 2xx response into what is kept of it, and says how many bytes that holds.
// The response's body is not valid afterwards.
type Decoder[T any] func(*fetch.Response) (value T, size int, err error)

// Resource is the outcome of a request. It never changes.
type Resource[T any] struct {
	Value T
	// Hash changes with the body, its type and the URL that answered. It is empty after a failure.
	Hash string
	// Err is a *fault.Panic if fetching or decoding panicked.
	Err error
	// Transient says that the failure may pass.
	Transient bool

	size    int
	expires time.Time
	// private says that no other page may have it.
	private bool
}

// IsWorthRetrying says that the failure may pass, and is not kept for the next page.
func (r *Resource[T]) IsWorthRetrying() bool { return r.Transient && r.private }

// Cache holds the most recently used resources of all pages, and failures too. It is safe for concurrent use.
type Cache[T any] struct {
	web         *fetch.Client
	decode      Decoder[T]
	flights     singleflight.Group
	largeBodies *semaphore.Weighted
	pace        *pace

	mu      sync.Mutex
	entries *simplelru.LRU[string, *Resource[T]]
	bytes   int
}

// NewCache returns an empty cache.
func NewCache[T any](web *fetch.Client, decode Decoder[T]) *Cache[T] {
	c := &Cache[T]{web: web, decode: decode, largeBodies: semaphore.NewWeighted(maxLargeBodies), pace: newPace()}
	// It fails only for a size below 1.
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(key string, r *Resource[T]) { c.bytes -= cost(key, r) })
	return c
}

// NewCacheBeside returns an empty cache whose requests keep one pace with those of another.
func NewCacheBeside[T, U any](other *Cache[U], decode Decoder[T]) *Cache[T] {
	c := NewCache(other.web, decode)
	c.pace, c.largeBodies = other.pace, other.largeBodies
	return c
}

func cost[T any](key string, r *Resource[T]) int { return len(key) + r.size + entryBytes }

func (c *Cache[T]) get(key string) *Resource[T] {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r, found := c.entries.Get(key); found && time.Now().Before(r.expires) {
		return r
	}
	return nil
}

func (c *Cache[T]) put(key string, r *Resource[T]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	c.entries.Add(key, r)
	c.bytes += cost(key, r)
	for c.bytes > MaxBytes {
		c.entries.RemoveOldest()
	}
}

// load returns the resource under a key, and calls request for it unless another page is doing so.
// It returns nil once its own page gives up, which request says by nil. A page that was waiting then takes over.
func (c *Cache[T]) load(ctx context.Context, key string, request func() *Resource[T]) *Resource[T] {
	for {
		own := make(chan struct{})
		flight := c.flights.DoChan(key, func() (any, error) {
			close(own)
			r := c.get(key)
			if r == nil {
				r = request()
			}
			if r != nil && !r.private {
				c.put(key, r)
			}
			return r, nil
		})
		select {
		case <-ctx.Done():
			return nil
		case done := <-flight:
			if r := done.Val.(*Resource[T]); r != nil || isClosed(own) {
				return r
			}
		}
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
