package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"baleen/internal/bus"
	"baleen/internal/run/scope"
	"baleen/internal/worker/fault"
	"baleen/internal/worker/robots"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

const (
	// localRobotsBytes bounds a worker's own copy of the fleet's cache.
	localRobotsBytes = 8 << 20
	// robotsEntryBytes is what an entry of that copy costs besides its rules.
	robotsEntryBytes = 1 << 10
	// minRobotsRedirects are followed whatever the limit for pages is (RFC 9309, section 2.3.1.2).
	minRobotsRedirects = 5
)

// siteRules is what a site's robots.txt means for us.
type siteRules struct {
	Rules   *robots.Rules `json:"rules"`
	Status  int           `json:"status"`
	Expires time.Time     `json:"expires"`
	// Intranet keeps what was read inside an opened range from runs that may not go there.
	Intranet bool `json:"intranet,omitempty"`
}

func (s *siteRules) usable(reach guard.Reach) bool {
	return s != nil && s.Rules != nil && time.Now().Before(s.Expires) && (reach == guard.Intranet || !s.Intranet)
}

// robotsCache reads each origin's robots.txt once for the fleet, by RFC 9309.
type robotsCache struct {
	web     *fetch.Client
	conn    *bus.Conn
	token   string
	loading singleflight.Group

	mu    sync.Mutex
	local map[string]*siteRules
	bytes int
}

func newRobotsCache(web *fetch.Client, conn *bus.Conn, userAgent string) *robotsCache {
	return &robotsCache{web: web, conn: conn, token: robots.ProductToken(userAgent), local: map[string]*siteRules{}}
}

// rulesFor returns the rules for a URL, and whether this call sent the site a request.
func (j *jobRun) rulesFor(
	ctx context.Context, u weburl.URL, reach guard.Reach,
) (rules *robots.Rules, fetched bool, err error) {
	rules = &robots.Rules{}
	if !j.cfg.IgnoreRobots {
		site, fresh, err := j.robots.get(ctx, u.Origin(), reach)
		if err != nil {
			return nil, false, err
		}
		rules, fetched = site.Rules, fresh
		if u.Origin() == j.url.Origin() {
			j.intranet = site.Intranet
		}
	}
	if scope.PacedHost(u) == scope.PacedHost(j.url) {
		j.crawlDelay = cmp.Or(j.crawlDelay, new(time.Duration))
		if rules.CrawlDelay <= maxCrawlDelay {
			*j.crawlDelay = max(*j.crawlDelay, rules.CrawlDelay)
		}
	}
	return rules, fetched, nil
}

func (c *robotsCache) get(
	ctx context.Context, origin string, reach guard.Reach,
) (site *siteRules, fetched bool, err error) {
	key := c.token + " " + origin
	c.mu.Lock()
	site = c.local[key]
	c.mu.Unlock()
	if site.usable(reach) {
		return site, false, nil
	}
	type loaded struct {
		site    *siteRules
		fetched bool
		err     error
		caught  *fault.Panic
	}
	// Other jobs may be waiting on this load, so it outlives this job.
	flight := c.loading.DoChan(fmt.Sprint(key, reach), func() (any, error) {
		var result loaded
		result.caught = fault.Catch(func() {
			result.site, result.fetched, result.err = c.load(context.WithoutCancel(ctx), key, origin, reach)
		})
		return result, nil
	})
	select {
	case <-ctx.Done():
		return nil, false, ctx.Err()
	case done := <-flight:
		result := done.Val.(loaded)
		if result.caught != nil {
			panic(result.caught)
		}
		return result.site, result.fetched, result.err
	}
}

func (c *robotsCache) load(
	ctx context.Context, key, origin string, reach guard.Reach,
) (site *siteRules, fetched bool, err error) {
	data := c.conn.Cached(ctx, key)
	if err := json.Unmarshal(data, &site); err != nil || !site.usable(reach) {
		if site, err = c.fetch(ctx, origin, reach); err != nil {
			return nil, false, err
		}
		if data, err = json.Marshal(site); err != nil {
			return nil, false, fmt.Errorf("encoding robots.txt rules: %w", err)
		}
		fetched = true
		c.conn.Cache(ctx, key, data)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bytes += len(data) + robotsEntryBytes
	if c.bytes > localRobotsBytes {
		c.local, c.bytes = map[string]*siteRules{}, 0
	}
	c.local[key] = site
	return site, fetched, nil
}

func (c *robotsCache) fetch(ctx context.Context, origin string, reach guard.Reach) (*siteRules, error) {
	response, err := c.web.Get(ctx, fetch.Request{
		URL: origin + "/robots.txt", Seed: reach == guard.Intranet, MaxBytes: robots.MaxBytes, Truncate: true,
		Accept: anyMediaType, MinRedirects: minRobotsRedirects,
	})
	defer response.Release()
	site := &siteRules{Rules: &robots.Rules{}, Expires: time.Now().Add(bus.CacheTTL)}
	if response != nil {
		site.Status, site.Intranet = response.Status, response.Reach == guard.Intranet
	}
	switch cause := reason.Of(err); {
	case err == nil && response.Status/100 == 2:
		site.Rules = robots.Parse(response.Body, c.token)
	case err == nil && (site.Status >= http.StatusInternalServerError || site.Status == http.StatusTooManyRequests):
		return nil, statusError(response, reason.RobotsUnreachable)
	case err == nil, cause != nil && cause.Rule == fetch.RuleMaxRedirects:
		// "Unavailable" in the RFC's words: the site has no rules.
	case cause == nil, response == nil && !failedAfterConnecting(cause):
		return nil, err // the page itself would fail in the same way
	case fetch.Transient(err):
		return nil, &temporaryError{cause: reason.New(reason.RobotsUnreachable, cause.Rule)}
	default:
		return nil, reason.New(reason.RobotsUnreachable, cause.Rule)
	}
	return site, nil
}

func failedAfterConnecting(cause *reason.Error) bool {
	return cause.Rule == fetch.RuleRequestTimeout || cause.Rule == fetch.RuleConnection
}

func anyMediaType(string) bool { return true }
