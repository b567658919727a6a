package crawl

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestACookieGateIsPassedByRedirectAndByRefresh(t *testing.T) {
	t.Parallel()
	gate := func(name string, again http.HandlerFunc, links ...string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Cookie") == name+"=1" {
				page(name, links...)(w, r)
				return
			}
			withHeader("Set-Cookie", name+"=1", again)(w, r)
		}
	}
	_, got := crawlSite(t, routes{"/": gate("Home", redirect("/"), "/a"), "/a": gate("A", refresh("/a"))})
	got.want(nil, "/", "/a")
}

func TestAnHTTPSSitesOwnHTTPLinksAreCrawledOverHTTPSOnce(t *testing.T) {
	t.Parallel()
	s, trust := secureSite(t, routes{"/a": page("A"), "/b": page("B"), "/c/": page("C"), "/d": page("D")})
	secure := s.named("site")
	plain := strings.Replace(secure, "https:", "http:", 1)
	s.set(routes{
		"/":           page("Home", plain+"/", plain+"/a", "/a", plain+"/c", "/plain"),
		"/robots.txt": text("Sitemap: " + plain + "/map.xml\n"),
		"/map.xml":    typed("text/xml", sitemap(plain+"/a", plain+"/b")),
		"/llms.txt":   text("- [D](" + plain + "/d)\n"),
		"/c":          redirect(plain + "/c/"),
		"/plain":      redirect(plain + "/plain"),
	})
	for _, scope := range []string{"origin", "domain"} {
		s.clearLog()
		got := newUser(t, trust).crawl("--scope", scope, secure)
		got.want(outcomes{"/plain": "FETCH_FAILED"}, "/", "/a", "/b", "/c", "/d")
		equal(t, "records", len(got.records), 6)
		equal(t, "the URL", got.record("/b").URL, secure+"/b")
		s.wantVisits(1, "/a")
	}
}

func TestRobotsTxtIsReadThroughFiveRedirectsWhateverTheLimit(t *testing.T) {
	t.Parallel()
	r := routes{
		"/": page("Home", "/private"), "/robots.txt": redirect("/r1"), "/r5": text("User-agent: *\nDisallow: /private\n"),
	}
	for i := 1; i < 5; i++ {
		r[fmt.Sprint("/r", i)] = redirect(fmt.Sprint("/r", i+1))
	}
	newUser(t, "BALEEN_MAX_REDIRECTS=0").crawl(newSite(t, r).URL).want(outcomes{"/private": "ROBOTS_DISALLOWED"}, "/")
}

func TestFramesAndScriptRedirectsLeadOnAndGarbledTextFails(t *testing.T) {
	t.Parallel()
	s, got := crawlSite(t, routes{
		"/":       html(document("Home", "", `<iframe src="/framed"></iframe>`+anchors("/stub", "/sjis", "/cyrillic"))),
		"/framed": page("Framed"), "/target": page("Target"), "/find?q=%8C%9F": page("Found"),
		"/stub":     html(`<p>Redirecting…</p><script>window.location = "/target";</script>`),
		"/sjis":     typed("text/html; charset=Shift_JIS", document("Search", "", anchors("/find?q=\x8c\x9f"))),
		"/cyrillic": typed("text/html", document("\xd1\xe8\xed\xe8\xe9 \xea\xe8\xf2", "", "")),
	})
	got.want(outcomes{"/cyrillic": "UNKNOWN_CHARSET"}, "/", "/framed", "/stub", "/sjis", "/find?q=%8C%9F")
	equal(t, "the final URL", got.record("/stub").FinalURL, s.URL+"/target")
}

func TestALinksPasswordIsStoredNowhere(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	withLogin := strings.Replace(s.URL, "//", "//ann:hunter2@", 1)
	s.set(routes{
		"/":            page("Home", withLogin+"/linked"),
		"/sitemap.xml": typed("text/xml", sitemap(withLogin+"/listed")),
		"/llms.txt":    text("- [Entry](" + withLogin + "/entry.md)\n"),
	})
	u := newUser(t)
	u.crawl(s.URL).want(outcomes{"/linked": "INVALID_URL", "/listed": "INVALID_URL", "/entry.md": "INVALID_URL"}, "/")
	wantNowhere(t, "hunter2", u.traces())
}
