package subresource

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"baleen/internal/run/login"
	"baleen/internal/worker/fault"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/weburl"
)

// fixture is a site that answers with the request's cookie, and a cache of such answers.
type fixture struct {
	*testing.T
	origin   weburl.URL
	cache    *Cache[string]
	requests atomic.Int32
	size     int
	// held gets a value when /held is first asked for. That request is never answered.
	held chan struct{}
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, held: make(chan struct{}, 1)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count := f.requests.Add(1)
		switch {
		case r.URL.Path == "/down":
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/held" && count == 1:
			f.held <- struct{}{}
			<-r.Context().Done()
		}
		_, _ = w.Write([]byte("for " + r.Header.Get("Cookie")))
	}))
	t.Cleanup(server.Close)
	g, err := guard.New(guard.Config{AllowCIDRs: []string{"127.0.0.1/32"}})
	if err != nil {
		t.Fatal(err)
	}
	web := fetch.New(g, fetch.Config{})
	t.Cleanup(web.Close)
	f.origin, _ = weburl.Parse(server.URL)
	f.cache = NewCache(web, func(r *fetch.Response) (string, int, error) { return string(r.Body), f.size, nil })
	return f
}

func (f *fixture) page() Page {
	return Page{
		URL: f.origin, Run: "a", Reach: guard.Intranet, Requests: &Counter{}, Timeout: time.Hour, MaxAge: time.Hour,
		Allow: func(context.Context, weburl.URL, guard.Reach) (time.Duration, error) { return 0, nil },
	}
}

func (f *fixture) at(paths ...string) (addresses []weburl.URL) {
	for _, path := range paths {
		u, _ := f.origin.Resolve(path)
		addresses = append(addresses, u)
	}
	return addresses
}

func (f *fixture) get(page Page, path string) *Resource[string] {
	loader := f.cache.For(page)
	if err := loader.Fetch(f.Context(), f.at(path)); err != nil {
		f.Error(err)
	}
	r, _ := loader.Cached(f.at(path)[0])
	return r
}

func (f *fixture) wantRequests(want int32) {
	f.Helper()
	if got := f.requests.Load(); got != want {
		f.Errorf("the site saw %d requests, want %d", got, want)
	}
}

func TestPagesOfARunShareOneRequestAndItsFailure(t *testing.T) {
	f := newFixture(t)
	var pages sync.WaitGroup
	for range 20 {
		pages.Go(func() {
			if up, down := f.get(f.page(), "/up"), f.get(f.page(), "/down"); up.Err != nil || !down.Transient {
				t.Errorf("got %+v and %+v", up, down)
			}
		})
	}
	pages.Wait()
	f.wantRequests(2)
}

func TestAResourceServesNoOtherRunLoginOrReach(t *testing.T) {
	f := newFixture(t)
	with := func(run, cookie string) Page {
		page := f.page()
		page.Run = run
		if cookie != "" {
			page.Login = login.Login{Origin: f.origin.Origin(), Header: http.Header{"Cookie": {cookie}}}
		}
		return page
	}
	// One run holds all of a day's opens, whose logins differ.
	for _, c := range [][2]string{{"a", "first"}, {"b", "first"}, {"b", ""}, {"a", "second"}, {"a", ""}} {
		if got := f.get(with(c[0], c[1]), "/").Value; got != "for "+c[1] {
			t.Errorf("%q got the answer %q", c, got)
		}
	}
	public := f.page()
	public.Reach = guard.Public
	if got := f.get(public, "/"); got.Err == nil {
		t.Errorf("a public page got %q from the intranet", got.Value)
	}
	f.wantRequests(5)
}

func TestAnOldResourceIsFetchedAgain(t *testing.T) {
	f := newFixture(t)
	page := f.page()
	page.MaxAge = 0
	f.get(page, "/")
	f.get(page, "/")
	f.wantRequests(2)
}

func TestAPagePastALimitStopsAsking(t *testing.T) {
	for want, c := range map[error]struct{ size, requests int }{
		errTooMany: {0, MaxResources + 1}, errTooLarge: {MaxBytes / 3, 4},
	} {
		f := newFixture(t)
		f.size = c.size
		var paths []string
		for i := range 2 * MaxResources {
			paths = append(paths, fmt.Sprint("/", i))
		}
		if err := f.cache.For(f.page()).Fetch(t.Context(), f.at(paths...)); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		f.wantRequests(int32(c.requests))
		if f.cache.bytes > MaxBytes {
			t.Errorf("the cache holds %d bytes", f.cache.bytes)
		}
	}
}

func TestWhatOnePageHasNoTimeForIsLeftToTheNext(t *testing.T) {
	f := newFixture(t)
	hurried := f.page()
	hurried.Interval = 2 * hurried.Timeout
	if got := f.get(hurried, "/"); !errors.Is(got.Err, errTooSlow) {
		t.Errorf("got %+v", got)
	}
	if got := f.get(f.page(), "/"); got.Err != nil {
		t.Errorf("the next page got %v", got.Err)
	}
	f.wantRequests(1)
}

func TestACancelledPageLeavesNoFailureToOthers(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	var pages sync.WaitGroup
	pages.Go(func() {
		if err := f.cache.For(f.page()).Fetch(ctx, f.at("/held")); !errors.Is(err, context.Canceled) {
			t.Errorf("the cancelled page got %v", err)
		}
	})
	<-f.held
	pages.Go(func() {
		if got := f.get(f.page(), "/held"); got.Err != nil {
			t.Errorf("the other page got %v", got.Err)
		}
	})
	cancel()
	pages.Wait()
}

func TestAPanicInARequestIsThatResourcesFailure(t *testing.T) {
	f := newFixture(t)
	faulty := f.page()
	faulty.Allow = func(context.Context, weburl.URL, guard.Reach) (time.Duration, error) { panic("in robots.txt") }
	beforeRequest := f.get(faulty, "/a")
	if next := f.get(f.page(), "/b"); next.Err != nil {
		t.Errorf("the next resource failed: %v", next.Err)
	}
	f.cache.decode = func(*fetch.Response) (string, int, error) { panic("in the body") }
	for _, r := range []*Resource[string]{beforeRequest, f.get(f.page(), "/c")} {
		if _, ok := errors.AsType[*fault.Panic](r.Err); !ok {
			t.Errorf("got %+v", r)
		}
	}
}
