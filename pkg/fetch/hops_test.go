package fetch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"baleen/pkg/guard"
	"baleen/pkg/weburl"
)

func TestEveryHopIsGuarded(t *testing.T) {
	s := newSite(t, Config{}, redirectOrPage)
	for url, want := range map[string]string{
		"http://a.test/?to=https://example.com/":           "",
		"http://a.test/" + strings.Repeat("?to=/", 5):      "",
		"http://a.test/" + strings.Repeat("?to=/", 6):      "FETCH_FAILED (max-redirects)",
		"https://example.com/?to=http://a.test/":           "REDIRECT_BLOCKED (https-downgrade)",
		"http://a.test/?to=http://127.0.0.1/":              "REDIRECT_BLOCKED (127.0.0.0/8)",
		"http://a.test/?to=http://wiki.corp/":              "REDIRECT_BLOCKED (10.0.0.0/8)",
		"http://a.test/?to=//@b.test/":                     "REDIRECT_BLOCKED (userinfo)",
		"http://a.test/?to=//0x8.8.8.8/":                   "REDIRECT_BLOCKED (ambiguous-ipv4-literal)",
		"http://a.test/?to=file:///etc/passwd":             "REDIRECT_BLOCKED (http-or-https-only)",
		"http://a.test/?to=http://[":                       "FETCH_FAILED (url-syntax)",
		"http://a.test/?to=http://missing.test/":           "DNS_FAILED (no-such-host)",
		"http://wiki.corp/":                                "SSRF_BLOCKED (10.0.0.0/8)",
		"http://a.test/?to=//b.test/?to=http://localhost/": "REDIRECT_BLOCKED (localhost)",
	} {
		resp, err := s.Get(t.Context(), Request{URL: url})
		if errorText(err) != want || (err == nil) != (resp != nil && string(resp.Body) == "<p>page") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
	lax := newSite(t, Config{AllowDowngrade: true}, redirectOrPage)
	resp, err := lax.Get(t.Context(), Request{URL: "https://example.com/?to=http://a.test/x"})
	if err != nil || resp.URL.String() != "http://a.test/x" || resp.Hops != 1 {
		t.Errorf("an allowed downgrade gave %+v, %v", resp, err)
	}
}

func TestOnlyASeedInsideTheIntranetKeepsItOpen(t *testing.T) {
	s := newSite(t, Config{}, redirectOrPage)
	for range 2 { // the second time on pooled connections
		resp, err := s.Get(t.Context(), Request{URL: "http://wiki.corp/?to=//docs.corp/", Seed: true})
		if err != nil || resp.Reach != guard.Intranet {
			t.Errorf("an intranet seed gave %+v, %v", resp, err)
		}
		resp, err = s.Get(t.Context(), Request{URL: "http://a.test/?to=//wiki.corp/", Seed: true})
		if errorText(err) != "REDIRECT_BLOCKED (10.0.0.0/8)" || resp.Reach != guard.Public {
			t.Errorf("a public seed gave %+v, %v", resp, err)
		}
	}
}

func TestFollowIsOneMoreHop(t *testing.T) {
	s := newSite(t, Config{MaxRedirects: 2}, redirectOrPage)
	page, err := s.Get(t.Context(), Request{URL: "https://example.com/?to=/a/"})
	if err != nil {
		t.Fatal(err)
	}
	for location, want := range map[string]string{
		"b": "", "b?to=c": "FETCH_FAILED (max-redirects)",
		"http://a.test/": "REDIRECT_BLOCKED (https-downgrade)", "//10.0.0.1/": "REDIRECT_BLOCKED (10.0.0.0/8)",
	} {
		resp, err := s.Follow(t.Context(), Request{}, page, location)
		if errorText(err) != want || err == nil && (resp.URL.Path() != "/a/b" || resp.Hops != 2) {
			t.Errorf("%s: got %+v, %v", location, resp, err)
		}
		resp.Release()
	}
	if string(page.Body) != "<p>page" {
		t.Errorf("the first page became %q", page.Body)
	}
}

func TestHeadersGoOnlyWhereTheyBelong(t *testing.T) {
	seen := make(chan string, 4)
	s := newSite(t, Config{UserAgent: "UA"}, func(w http.ResponseWriter, r *http.Request) {
		seen <- fmt.Sprint(
			r.Host, r.Header["User-Agent"], r.Header["Accept-Encoding"], r.Header["Cookie"],
			r.Header["If-None-Match"],
		)
		redirectOrPage(w, r)
	})
	_, err := s.Get(t.Context(), Request{
		URL:    "http://a.test/?to=/?to=//a.test:81/?to=//b.a.test/",
		Origin: "http://a.test",
		Header: http.Header{
			"accept-encoding": {"br"},
		},
		OriginHeader: http.Header{"Cookie": {"c"}},
		FirstHeader:  http.Header{"If-None-Match": {"e"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"a.test[UA] [gzip, deflate] [c] [e]", "a.test[UA] [gzip, deflate] [c] []",
		"a.test:81[UA] [gzip, deflate] [] []", "b.a.test[UA] [gzip, deflate] [] []",
	} {
		if got := <-seen; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestURLsAreRequestedAsLinkedOnOneConnection(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://proxy.test:1")
	t.Setenv("HTTPS_PROXY", "http://proxy.test:1")
	s := newSite(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.RawQuery, "to=") {
			redirectOrPage(w, r)
			return
		}
		fmt.Fprint(w, r.Proto, " ", r.RequestURI)
	})
	for origin, proto := range map[string]string{"http://example.com": "HTTP/1.1", "https://example.com": "HTTP/2.0"} {
		for _, path := range []string{"/a/", "/a%2Fb|c[d]", "//a//%41", "/a?", "/a?b=%zz&c"} {
			resp, err := s.Get(t.Context(), Request{URL: origin + "/?to=" + origin + path + "#f"})
			if err != nil || string(resp.Body) != proto+" "+path {
				t.Errorf("%s%s: got %+v, %v", origin, path, resp, err)
			}
		}
	}
	if n := s.dials.Load(); n != 2 {
		t.Errorf("%d connections for two origins", n)
	}
}

func TestALocationKeepsItsBytesInAnyEncoding(t *testing.T) {
	for location, want := range map[string]string{"/café?é": "/caf%C3%A9?%C3%A9", "/caf\xe9?\xe9": "/caf%E9?%E9"} {
		s := newSite(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" {
				w.Header().Set("Location", location)
				w.WriteHeader(http.StatusFound)
			}
			fmt.Fprint(w, r.RequestURI)
		})
		if resp, err := s.Get(t.Context(), Request{URL: "http://a.test/"}); err != nil || string(resp.Body) != want {
			t.Errorf("%q: got %+v, %v", location, resp, err)
		}
	}
}

func TestFailuresAreNamedAndSayWhetherToRetry(t *testing.T) {
	s := newSite(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/reset" {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("X-Filler", strings.Repeat("x", 2*maxHeaderBytes))
	})
	for _, c := range []struct {
		url, want string
		transient bool
	}{
		{"http://missing.test/", "DNS_FAILED (no-such-host)", false},
		{"http://flaky.test/", "DNS_FAILED (dns-temporary)", true},
		{"http://a.test:1/", "FETCH_FAILED (connect)", true},
		{"http://a.test/reset", "FETCH_FAILED (connection)", true},
		{"https://a.test/", "FETCH_FAILED (tls-certificate)", false},
		{"https://a.test:80/", "FETCH_FAILED (tls-handshake)", false},
		{"http://a.test/", "CONTENT_TOO_LARGE (max-header-bytes)", false},
	} {
		before := s.dials.Load()
		_, err := s.Get(t.Context(), Request{URL: c.url})
		if errorText(err) != c.want || Transient(err) != c.transient || s.dials.Load() > before+1 {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// slowSite answers in memory, so that a test can run on a fake clock. Each answer takes 8 seconds.
type slowSite struct{}

func (slowSite) DialContext(ctx context.Context, _, address string) (net.Conn, error) {
	if strings.HasSuffix(address, ":2") {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	client, server := net.Pipe()
	go func() {
		defer server.Close()
		if strings.HasSuffix(address, ":443") {
			_, _ = io.Copy(io.Discard, server)
			return
		}
		r, err := http.ReadRequest(bufio.NewReader(server))
		if err != nil {
			return
		}
		time.Sleep(8 * time.Second)
		if to, ok := strings.CutPrefix(r.URL.RawQuery, "to="); ok {
			fmt.Fprintf(server, "HTTP/1.0 302 x\r\nLocation: %s\r\n\r\n", to)
			return
		}
		fmt.Fprint(server, "HTTP/1.0 200 x\r\nContent-Type: text/plain\r\n\r\n")
		fmt.Fprint(server, "text")
		if r.URL.Path == "/stall" {
			_, _ = io.Copy(io.Discard, server)
		}
	}()
	return client, nil
}

func TestTimeoutsBoundTheFetchButNotTheCallersWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newClient(t, slowSite{}, Config{})
		defer time.Sleep(time.Minute) // lets the last answers end
		for _, want := range []struct {
			url, err string
			after    time.Duration
		}{
			{"http://a.test:2/", "FETCH_TIMEOUT (connect-timeout)", 5 * time.Second},
			{"https://a.test/", "FETCH_TIMEOUT (connect-timeout)", 5 * time.Second},
			{"http://a.test/stall", "FETCH_TIMEOUT (request-timeout)", 20 * time.Second},
			{"http://a.test/?to=/?to=/", "FETCH_TIMEOUT (request-timeout)", 20 * time.Second},
		} {
			start := time.Now()
			_, err := c.Get(t.Context(), Request{URL: want.url})
			if errorText(err) != want.err || !Transient(err) || time.Since(start) != want.after {
				t.Errorf("%+v: got %v after %v", want, err, time.Since(start))
			}
		}

		page, err := c.Get(t.Context(), Request{
			URL:       "http://a.test/?to=/",
			BeforeHop: func(context.Context, weburl.URL, int, guard.Reach) error { time.Sleep(time.Hour); return nil },
			Reserve:   func(context.Context, int64) error { time.Sleep(time.Hour); return nil },
		})
		if err != nil || string(page.Body) != "text" {
			t.Fatalf("waiting was counted: %v", err)
		}
		if _, err := c.Follow(t.Context(), Request{}, page, "/"); errorText(err) != "FETCH_TIMEOUT (request-timeout)" {
			t.Errorf("Follow had a fresh time-out: %v", err)
		}

		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(10*time.Second, cancel)
		if _, err := c.Get(ctx, Request{URL: "http://a.test/stall"}); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelling gave %v", err)
		}
	})
}

func TestBeforeHopCanStopAnyHop(t *testing.T) {
	s := newSite(t, Config{}, redirectOrPage)
	stop := errors.New("stop")
	var seen []string
	resp, err := s.Get(
		t.Context(),
		Request{
			URL: "http://a.test/?to=//b.test/",
			BeforeHop: func(_ context.Context, u weburl.URL, hop int, _ guard.Reach) error {
				seen = append(seen, u.Host())
				return []error{nil, stop}[hop]
			},
		},
	)
	if !errors.Is(err, stop) || resp.Status != http.StatusFound || !slices.Equal(seen, []string{"a.test", "b.test"}) ||
		s.dials.Load() != 1 {
		t.Errorf("got %+v, %v after %v", resp, err, seen)
	}
}
