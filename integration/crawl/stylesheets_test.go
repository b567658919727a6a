package crawl

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"baleen/pkg/extract"
)

const hideAside = ".aside{display:none}"

func css(body string) http.HandlerFunc { return typed("text/css", body) }

// styled is a page with an ETag, linked sheets and a paragraph that hideAside hides.
func styled(name string, sheets []string, links ...string) http.HandlerFunc {
	head := ""
	for _, href := range sheets {
		head += `<link rel="stylesheet" href="` + href + `">`
	}
	return versioned(document(name, head, `<p class="aside">Plankton drifts with the current.</p>`+anchors(links...)))
}

// wantAside checks whether the aside reached a page's Markdown, and whether its record warns of a missing sheet.
func (s *stored) wantAside(address string, shown, warned bool) {
	s.t.Helper()
	equal(s.t, "the aside is in "+address, strings.Contains(s.markdown(address), "Plankton"), shown)
	equal(s.t, "a warning for "+address, slices.Contains(s.record(address).Warnings, extract.WarnStyleSheet), warned)
}

func TestSheetsFromAnyOriginAreFetchedOnceAndGetNoRecord(t *testing.T) {
	t.Parallel()
	cdn := newSite(t, routes{"/old.css": redirect("/v2/a.css"), "/v2/a.css": css("@import 'b.css';"),
		"/v2/b.css": css("@import 'a.css';" + hideAside)})
	sheets := []string{"/assets/own.css", cdn.URL + "/old.css"}
	r := routes{"/docs/": styled("Home", sheets, "a", "b", "c"), "/assets/own.css": css("")}
	for _, name := range []string{"a", "b", "c"} {
		r["/docs/"+name] = styled("Page "+name, sheets)
	}
	s := newSite(t, r)
	got := newUser(t).crawl("--full-page", s.URL+"/docs/")
	got.want(nil, "/docs/", "/docs/a", "/docs/b", "/docs/c")
	got.wantAside("/docs/", false, false)
	got.wantAside("/docs/c", false, false)
	s.wantVisits(1, "/assets/own.css")
	cdn.wantVisits(2, "/old.css", "/v2/b.css")
}

func TestALinkedSheetShowsWhatAStyleElementHides(t *testing.T) {
	t.Parallel()
	head := "<style>" + hideAside + `</style><link rel="stylesheet" href="/a.css">`
	_, got := crawlSite(t, routes{
		"/": html(document("Home", head, `<p class="aside">Plankton drifts.</p>`)), "/a.css": css(".aside{display:block}"),
	}, "--full-page")
	got.wantAside("/", true, false)
}

func TestASheetThatIsForbiddenOrDownHidesNothingAndWarns(t *testing.T) {
	t.Parallel()
	closed := closedSite(t)
	s, got := crawlSite(t, routes{
		"/robots.txt": text("User-agent: *\nDisallow: /private/"), "/private/a.css": css(hideAside),
		"/down.css": status(http.StatusServiceUnavailable), "/moved.css": redirect("/private/a.css"),
		"/":       styled("Home", []string{"/down.css"}, "/down", "/robots", "/moved", "/closed"),
		"/down":   styled("Down", []string{"/down.css"}),
		"/robots": styled("Robots", []string{"/private/a.css"}),
		"/moved":  styled("Moved", []string{"/moved.css"}),
		"/closed": styled("Closed", []string{closed.URL + "/a.css"}),
	}, "--full-page")
	for _, path := range []string{"/", "/down", "/robots", "/moved", "/closed"} {
		got.wantAside(path, true, true)
	}
	s.wantVisits(0, "/private/a.css")
	s.wantVisits(1, "/down.css")
	closed.wantVisits(0)
}

func TestAPageWithASheetPastALimitIsRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": styled("Home", []string{"/a.css"}), "/a.css": css(strings.Repeat(hideAside, 10_000))})
	got := newUser(t, "BALEEN_MAX_PAGE_BYTES=100000").crawl(s.URL)
	equal(t, "the reason", got.record("/").Reason, "CONTENT_TOO_LARGE")
}

func TestASheetGetsTheLoginOnlyOnItsOwnOrigin(t *testing.T) {
	t.Parallel()
	cdn := newSite(t, routes{"*": css("")})
	s := newSite(t, routes{
		"/":      styled("Home", []string{"/a.css", "/away.css", cdn.URL + "/b.css"}),
		"/a.css": behindLogin(css(hideAside)), "/away.css": redirect(cdn.URL + "/c.css"),
	})
	newUser(t).crawl("--full-page", "--header", login, s.URL).wantAside("/", false, false)
	cdn.wantVisits(2, "/b.css", "/c.css")
	name, _, _ := strings.Cut(login, ":")
	for _, v := range cdn.visits() {
		equal(t, "the login sent for "+v.uri, v.header.Get(name), "")
	}
}

func TestSheetsKeepToTheCrawlDelay(t *testing.T) {
	t.Parallel()
	s, _ := crawlSite(t, routes{
		"/robots.txt": text("User-agent: *\nCrawl-delay: 0.2"), "/a.css": css("@import 'b.css';"), "/b.css": css(""),
		"/": styled("Home", []string{"/a.css"}, "/next"), "/next": page("Next"),
	})
	s.wantVisits(2, "/a.css", "/b.css")
	wantSpacing(t, s.visits("/", "/a.css", "/b.css", "/next"), 200*time.Millisecond)
}

func TestARecrawlSeesASheetChangeUnderAnUnchangedPage(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/": styled("Home", []string{"/a.css", "/down.css"}), "/a.css": css("@import 'b.css';"), "/b.css": css(""),
		"/down.css": status(http.StatusBadGateway),
	})
	u := newUser(t)
	got := u.crawl("--full-page", s.URL)
	for _, step := range []struct {
		imported http.HandlerFunc
		change   string
		shown    bool
	}{
		{css(""), "304 unchanged", true},
		{css(hideAside), "200 changed", false},
		{status(http.StatusServiceUnavailable), "304 unchanged", false},
		{http.NotFound, "200 changed", true},
		{css(hideAside), "200 changed", false},
	} {
		s.set(routes{"/b.css": step.imported})
		got = u.crawl("--full-page", "--since", got.ID, s.URL)
		got.wantChanges(map[string]string{"/": step.change})
		got.wantAside("/", step.shown, true)
	}
}
