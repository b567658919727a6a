package crawl

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"baleen/internal/run"
)

// routes are looked up by path and query, then by path, then as "*".
type routes map[string]http.HandlerFunc

// visit is a line of a site's log.
type visit struct {
	at        time.Time
	host, uri string
	header    http.Header
}

// site is a web server that keeps a log.
type site struct {
	*httptest.Server
	t testing.TB

	mu         sync.Mutex
	routes     routes
	log        []visit
	open, peak int
}

func unstartedSite(t testing.TB, r routes) *site {
	s := &site{t: t, routes: routes{}}
	s.set(r)
	s.Server = httptest.NewUnstartedServer(s)
	t.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	return s
}

func newSite(t testing.TB, r routes) *site {
	s := unstartedSite(t, r)
	s.Start()
	return s
}

// closedSite listens on a loopback address that the tests leave closed to Baleen.
func closedSite(t testing.TB) *site {
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		if listener, err = net.Listen("tcp", "[::1]:0"); err != nil {
			t.Skip("no second loopback address")
		}
	}
	s := unstartedSite(t, routes{"*": page("Closed")})
	_ = s.Listener.Close()
	s.Listener = listener
	s.Start()
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.log = append(s.log, visit{time.Now(), r.Host, r.RequestURI, r.Header})
	s.open++
	s.peak = max(s.peak, s.open)
	handler := http.NotFound
	for _, key := range []string{"*", r.URL.Path, r.RequestURI} {
		if s.routes[key] != nil {
			handler = s.routes[key]
		}
	}
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.open--
	}()
	handler(w, r)
}

func (s *site) set(r routes) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.routes, r)
}

// named returns the site's address under a name that means loopback.
func (s *site) named(name string) string {
	return strings.Replace(s.URL, "127.0.0.1", name+".localhost", 1)
}

// visits returns the requests for some URIs, or all requests.
func (s *site) visits(uris ...string) []visit {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(
		slices.Clone(s.log),
		func(v visit) bool { return len(uris) > 0 && !slices.Contains(uris, v.uri) },
	)
}

func (s *site) clearLog() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log = nil
}

func (s *site) wantVisits(n int, uris ...string) {
	s.t.Helper()
	if got := s.visits(uris...); len(got) != n {
		s.t.Errorf("the site saw %d requests for %q, want %d", len(got), uris, n)
	}
}

func wantSpacing(t testing.TB, visits []visit, gap time.Duration) {
	t.Helper()
	for i := 1; i < len(visits); i++ {
		if got := visits[i].at.Sub(visits[i-1].at); got < gap {
			t.Errorf("%s came %v after %s, want %v or more", visits[i].uri, got, visits[i-1].uri, gap)
		}
	}
}

// document is a page with content of its own, and more markup in its head and its body.
func document(name, head, body string) string {
	return fmt.Sprintf(`<!doctype html><html><head>%[2]s<title>%[1]s</title></head><body><main><h1>%[1]s</h1>
<p>This page tells of %[1]s, and of how whales sieve their food from the sea.</p>%[3]s</main></body></html>`,
		name, head, body)
}

func anchors(links ...string) (markup string) {
	for _, link := range links {
		markup += `<p>Read <a href="` + link + `">further</a> on this.</p>`
	}
	return markup
}

func typed(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

func html(body string) http.HandlerFunc { return typed("text/html; charset=utf-8", body) }
func text(body string) http.HandlerFunc { return typed("text/plain", body) }

func page(name string, links ...string) http.HandlerFunc {
	return html(document(name, "", anchors(links...)))
}

// anyPage answers each URI with a page of its own.
func anyPage(links ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { page("Page "+r.RequestURI, links...)(w, r) }
}

// numbered returns /p1 to /pN.
func numbered(n int) (paths []string) {
	for i := range n {
		paths = append(paths, fmt.Sprint("/p", i+1))
	}
	return paths
}

// star is a home page that links to n pages, which leaf serves.
func star(n int, leaf http.HandlerFunc) routes {
	r := routes{"/": page("Home", numbered(n)...)}
	for _, path := range numbered(n) {
		r[path] = leaf
	}
	return r
}

// versioned serves a page with an ETag, and answers conditional requests.
func versioned(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"`+run.PageIDOf(body).String()+`"`)
		w.Header().Set("Content-Type", "text/html")
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(body))
	}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func redirect(to string) http.HandlerFunc {
	return withHeader("Location", to, status(http.StatusFound))
}

func withHeader(name, value string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(name, value)
		next(w, r)
	}
}

// inSequence gives each request the next handler, and stays with the last.
func inSequence(handlers ...http.HandlerFunc) http.HandlerFunc {
	var calls atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(calls.Add(1)), len(handlers))-1](w, r)
	}
}

// heldUntil holds requests until release is closed. A nil channel holds them for good.
func heldUntil(release <-chan struct{}, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			next(w, r)
		case <-r.Context().Done():
		}
	}
}

func slow(delay time.Duration, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(delay)
		next(w, r)
	}
}

func sitemap(urls ...string) string {
	return `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>` + strings.Join(
		urls,
		"</loc></url><url><loc>",
	) + "</loc></url></urlset>"
}

func gzipped(body string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, body)
	_ = w.Close()
	return out.String()
}
