package crawl

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"baleen/internal/run"
)

func TestGoodSitemapsAreReadAndABadOneIsAWarning(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"*": anyPage(), "/llms.txt": http.NotFound})
	index := "<sitemapindex>"
	for _, child := range []string{
		"/corrupt.xml.gz", "/packed.xml.gz", "/cdata.xml", "/plain.txt", "/feed.xml", "/index.xml",
	} {
		index += "<sitemap><loc>" + s.URL + child + "</loc></sitemap>"
	}
	s.set(routes{
		"/robots.txt":     text("Sitemap: " + s.URL + "/index.xml\n"),
		"/index.xml":      typed("text/xml", index+"</sitemapindex>"),
		"/corrupt.xml.gz": typed("application/gzip", gzipped(sitemap(s.URL + "/lost"))[:14]),
		"/packed.xml.gz":  typed("application/gzip", gzipped(sitemap(s.URL+"/packed"))),
		"/cdata.xml":      typed("text/xml", sitemap("<![CDATA["+s.URL+"/cdata]]>")),
		"/plain.txt":      text(s.URL + "/plain\r\n"),
		"/feed.xml": typed(
			"application/rss+xml",
			"<rss><channel><item><link>"+s.URL+"/item</link></item></channel></rss>",
		),
	})
	got := newUser(t).crawl(s.URL)
	got.want(nil, "/", "/packed", "/cdata", "/plain", "/item")
	equal(t, "unreadable sources", got.Warnings[run.WarnUnreadable], 1)
	equal(t, "sources consulted", len(got.Sources), 8)

	packed := got.record("/packed")
	at := slices.IndexFunc(got.Sources, func(source run.Source) bool { return source.ID == packed.FoundOn })
	if packed.Via != run.ViaSitemap || at < 0 || got.Sources[at].URL != s.URL+"/packed.xml.gz" {
		t.Errorf("%+v does not name its sitemap among %+v", packed, got.Sources)
	}
}

func TestSitemapEntriesAreHeldToScopeAndRobots(t *testing.T) {
	t.Parallel()
	s, other := newSite(t, nil), newSite(t, nil)
	s.set(routes{
		"/": page("Home", "/linked"), "*": anyPage(), "/robots.txt": text("User-agent: *\nDisallow: /private\n"),
		"/sitemap.xml": typed("text/xml", sitemap(s.URL+"/mapped", s.URL+"/private", other.URL+"/foreign")),
		"/llms.txt":    text("# Site\n\n- [Listed](/listed): a page\n- [Foreign](" + other.URL + "/foreign)\n"),
	})
	u, private := newUser(t), outcomes{"/private": "ROBOTS_DISALLOWED"}
	got := u.crawl(s.URL)
	got.want(private, "/", "/linked", "/mapped", "/listed")
	equal(t, "via", got.record("/listed").Via, run.ViaLLMS)
	u.crawl("--sitemap", "only", s.URL).want(private, "/", "/mapped", "/listed")
	u.crawl("--sitemap", "skip", s.URL).want(nil, "/", "/linked")
	other.wantVisits(0)
	s.wantVisits(0, "/private")
}

func TestSitemapsAreReadWhenRobotsDisallowsOnlyTheSeed(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/robots.txt": text("User-agent: *\nDisallow: /$\n"), "/a": page("A")})
	s.set(routes{"/sitemap.xml": typed("text/xml", sitemap(s.URL+"/a"))})
	newUser(t).crawl(s.URL).want(outcomes{"/": "ROBOTS_DISALLOWED"}, "/a")
}

func markdown(name string) http.HandlerFunc {
	return typed("text/markdown", "# "+name+"\n\nThe Markdown edition of this page.\n")
}

// wantSelections checks how the address of each page was chosen, and that its content came from there.
func (s *stored) wantSelections(want map[string]run.Selection) {
	s.t.Helper()
	for uri, selection := range want {
		equal(s.t, "the selection of "+uri, s.record(uri).Selection, selection)
		equal(
			s.t,
			uri+" is the Markdown edition",
			strings.Contains(s.markdown(uri), "Markdown edition"),
			selection != run.AsRequested,
		)
	}
}

func TestMarkdownNamedByLLMSTextIsPreferredOnRequestWithFallBack(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/": page("Home", "/both.html", "/missing", "/soft", "/empty"),
		"/llms.txt": text(
			"# Site\n- [1](/both.html.md)\n- [2](/missing.md)\n- [3](/soft.md)\n- [4](/only.md)\n- [5](/empty.md)\n- [6](/app.md)\n",
		),

		"/both.html":    page("Both"),
		"/both.html.md": markdown("Both"),
		"/missing":      page("Missing"),
		"/soft":         page("Soft"),
		"/soft.md":      page("Not found"),
		"/empty":        page("Empty"),
		"/empty.md":     typed("text/markdown", ""),
		"/only":         status(http.StatusForbidden),
		"/only.md":      markdown("Only"),
		"/app":          html(scriptShell),
		"/app.md":       markdown("App"),
	})
	want := map[string]run.Selection{
		"/both.html": run.AsRequested, "/missing": run.AsRequested, "/soft": run.AsRequested, "/empty": run.AsRequested,
		"/only": run.ByLLMS, "/app": run.ByLLMS,
	}
	newUser(t).crawl(s.URL).wantSelections(want)
	s.wantVisits(0, "/both.html.md")
	want["/both.html"] = run.ByLLMS
	newUser(t).crawl("--prefer-markdown", s.URL).wantSelections(want)
}

func TestMarkdownIsNegotiatedOnRequestWithFallBack(t *testing.T) {
	t.Parallel()
	negotiated := func(asked, otherwise http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.Header.Get("Accept"), "text/markdown") {
				asked(w, r)
			} else {
				otherwise(w, r)
			}
		}
	}
	s := newSite(t, routes{
		"/":     page("Home", "/both", "/missing", "/refused"),
		"/both": negotiated(markdown("Both"), page("Both")),
		"/missing": negotiated(
			http.NotFound,
			page("Missing"),
		),
		"/refused": negotiated(status(http.StatusNotAcceptable), page("Refused")),
	})
	want := map[string]run.Selection{
		"/":        run.AsRequested,
		"/both":    run.AsRequested,
		"/missing": run.AsRequested,
		"/refused": run.AsRequested,
	}
	newUser(t).crawl(s.URL).wantSelections(want)
	want["/both"] = run.ByNegotiation
	newUser(t).crawl("--prefer-markdown", s.URL).wantSelections(want)
}

func TestAFilterCanAskForTheMarkdownFilesAlone(t *testing.T) {
	t.Parallel()
	_, got := crawlSite(
		t,
		routes{"/": page("Home", "/a"), "/llms.txt": text("[A](/a.md)"), "/a.md": markdown("A")},
		"--include",
		`\.md$`,
	)
	got.want(outcomes{"/": "FILTERED"}, "/a.md")
}
