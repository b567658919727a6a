package crawl

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
	"baleen/pkg/reason"
)

func TestEachScopeReachesAsFarAsItSays(t *testing.T) {
	t.Parallel()
	s, other := newSite(t, nil), newSite(t, nil)
	s.set(routes{
		"/docs/": page(
			"Docs",
			"a",
			"/docs-old",
			s.named("blog.site")+"/post",
			other.named("notsite")+"/",
			other.named("site")+"/",
			"mailto:a@site.localhost",
		),
		"/docs/a":   page("A"),
		"/docs-old": page("Old"),
		"/post":     page("Post"),
	})
	for mode, want := range map[string][]string{
		"path":   {"/docs/", "/docs/a"},
		"origin": {"/docs/", "/docs/a", "/docs-old"},
		"domain": {"/docs/", "/docs/a", "/docs-old", "/post"},
	} {
		got := newUser(t).crawl("--scope", mode, s.named("site")+"/docs/")
		got.want(nil, want...)
		equal(t, mode+": links counted", got.Counts.IgnoredLinks, run.IgnoredLinks{OutOfScope: 6 - len(want), NotHTTP: 1})
	}
	other.wantVisits(0)
}

func TestExcludeHoldsForLinksAndRedirects(t *testing.T) {
	t.Parallel()
	s, got := crawlSite(t, routes{
		"/": page("Home", "/a", "/a?print=1", "/old/b", "/c"), "/a": page("A"), "/c": redirect("/old/c"),
	}, "--exclude", "^/old/", "--exclude", "print=")
	got.want(outcomes{"/c": "FILTERED"}, "/", "/a")
	s.wantVisits(0, "/a?print=1", "/old/b", "/old/c")
}

func TestPageLimitIsExactUnderAFilterAndEightWorkers(t *testing.T) {
	t.Parallel()
	kb := []string{"/kb/1", "/kb/2", "/kb/3", "/kb/4", "/kb/5", "/kb/6"}
	s := newSite(t, routes{"/": page("Home", append(numbered(10), kb...)...), "*": anyPage()})
	o := newOperator(t, fleet.Config{Workers: 8, Env: []string{"BALEEN_HOST_CONCURRENCY=8"}})
	got := o.finish(o.submit(object{"url": s.URL, "maxPages": 3, "include": []string{"/kb/"}}))
	got.want(
		outcomes{"/": "FILTERED", "/kb/4": "LIMIT_REACHED", "/kb/5": "LIMIT_REACHED", "/kb/6": "LIMIT_REACHED"},
		kb[:3]...)
	equal(t, "the status", got.Status, run.LimitReached)
	s.wantVisits(3, kb...)
	s.wantVisits(0, numbered(10)...)
}

func TestARunThatJustFitsItsPageLimitIsComplete(t *testing.T) {
	t.Parallel()
	_, got := crawlSite(t, star(2, anyPage()), "--max-pages", "3")
	equal(t, "the status", got.Status, run.Complete)
	got.want(nil, "/", "/p1", "/p2")
}

func TestDepthIsTheShortestPathHoweverSlowThatIs(t *testing.T) {
	t.Parallel()
	r := routes{
		"/":     page("Home", "/slow", "/fast"),
		"/slow": slow(300*time.Millisecond, page("Slow", "/near")),
		"/fast": page(
			"Fast",
			"/round",
		),
		"/round": page("Round", "/near"),
		"/near":  page("Near", "/last"),
		"/last":  page("Last", "/beyond"),
	}
	_, got := crawlSite(t, r, "--depth", "3")
	got.want(nil, "/", "/slow", "/fast", "/round", "/near", "/last")
	equal(t, "the depth", got.record("/near").Depth, 2)
	equal(t, "links too deep", got.Counts.IgnoredLinks.TooDeep, 1)

	s, got := crawlSite(t, r, "--depth", "0")
	got.want(nil, "/")
	s.wantVisits(0, "/sitemap.xml", "/llms.txt")
}

func TestByteLimitIsNeverPassed(t *testing.T) {
	t.Parallel()
	_, got := crawlSite(t, star(9, func(w http.ResponseWriter, r *http.Request) {
		html(document(r.URL.Path, "", strings.Repeat("<p>krill</p>", 800)))(w, r)
	}), "--max-bytes", "35kB")
	equal(t, "the limit", got.Limit, "maxBytes")
	equal(t, "accepted", got.Counts.Accepted, 4)
	equal(t, "skipped", got.Counts.Reasons[reason.LimitReached], 6)
	equal(t, "within the limit", got.Counts.Bytes <= 35_000, true)
}

func TestTimeLimitEndsARunWhosePageHangs(t *testing.T) {
	t.Parallel()
	_, got := crawlSite(t, routes{"/": heldUntil(nil, nil)}, "--max-duration", "500ms")
	got.want(outcomes{"/": "LIMIT_REACHED"})
	equal(t, "the limit", got.Limit, "maxDuration")
	equal(t, "ended after its time", got.EndedAt.Sub(got.CreatedAt) >= 500*time.Millisecond, true)
}

func TestPagesUnderTheSeedsPathGoFirst(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/docs/": page("Docs", "/blog", "/shop", "a", "b"), "*": anyPage()})
	got := newUser(t).crawl("--max-pages", "3", s.URL+"/docs/")
	got.want(outcomes{"/blog": "LIMIT_REACHED", "/shop": "LIMIT_REACHED"}, "/docs/", "/docs/a", "/docs/b")
}

func TestCampaignTagsMakeNoNewPageButOtherParametersDo(t *testing.T) {
	t.Parallel()
	_, got := crawlSite(t, routes{
		"/": page(
			"Home",
			"/article?utm_source=a",
			"/article?utm_medium=b&utm_campaign=c",
			"/article?gclid=d",
			"/article?fbclid=e",
			"/article?mc_cid=f",
			"/article#top",
			"/list?page=1",
			"/list?page=2",
		),
		"/article": anyPage(),
		"/list":    anyPage(),
	})
	got.want(nil, "/", "/article?utm_source=a", "/list?page=1", "/list?page=2")
}

func TestRedirectsAndCopiesAreDuplicatesOfOnePage(t *testing.T) {
	t.Parallel()
	// The links of a navigation bar are followed, but are no part of the Markdown.
	sameText := func(link string) http.HandlerFunc {
		return html(strings.Replace(document("Twin", "", ""), "<main>", `<nav><a href="`+link+`">Next</a></nav><main>`, 1))
	}
	s, got := crawlSite(t, routes{
		"/": page("Home", "/old"), "/old": redirect("/new"), "/new": page("New", "/new", "/older", "/first"),
		"/older": redirect("/new"), "/first": sameText("/second"), "/second": sameText("/behind"), "/behind": page("Behind"),
	})
	got.want(outcomes{
		"/new": "duplicate", "/older": "duplicate", "/second": "duplicate",
	}, "/", "/old", "/first", "/behind")
	for duplicate, original := range map[string]string{"/new": "/old", "/older": "/old", "/second": "/first"} {
		equal(t, "the original of "+duplicate, got.record(duplicate).DuplicateOf, got.record(original).ID)
	}
	s.wantVisits(2, "/new")
}

func TestTrapsAreCutShortAndTheRealPagesFetched(t *testing.T) {
	t.Parallel()
	s, got := crawlSite(t, routes{
		"/": page(
			"Home",
			"more/",
			"/events?month=2030-01",
			"/a",
		),
		"/a": page("A", "/b"),
		"/b": page("B", "/c"),
		"/c": page("C"),
		"*":  anyPage("more/"),
		"/events": func(w http.ResponseWriter, r *http.Request) {
			month, _ := time.Parse("2006-01", r.FormValue("month"))
			anyPage("?month="+month.AddDate(0, 1, 0).Format("2006-01"))(w, r)
		},
	})
	equal(t, "the status", got.Status, run.Complete)
	equal(t, "the last real page", got.record("/c").Outcome, run.Accepted)
	var rules []string
	for _, r := range got.records {
		if r.Reason == reason.CrawlTrap {
			rules = append(rules, r.Rule)
			s.wantVisits(0, uriOf(r.URL))
		}
	}
	slices.Sort(rules)
	equal(t, "the rules", fmt.Sprint(rules), "[endless-series repeated-segment]")
	equal(t, "fewer than 120 requests", len(s.visits()) < 120, true)
}

func TestOnePageAtEveryPathDoesNotUseUpTheBudget(t *testing.T) {
	t.Parallel()
	s, got := crawlSite(t, routes{"*": page("Home", "docs/", "blog/", "shop/")}, "--max-pages", "100", "--sitemap", "skip")
	equal(t, "the status", got.Status, run.Complete)
	equal(t, "links cut short", got.Counts.Reasons[reason.CrawlTrap], 27)
	s.wantVisits(2 + 3 + 9)
}

func TestAListOfSeedsIsReadAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	second := newSite(t, routes{"/two": page("Two", "/b"), "/b": page("B"), "/c": page("C")})
	first := newSite(t, routes{"/one": page("One", "/a"), "/a": page("A")})
	list := filepath.Join(t.TempDir(), "sites.txt")
	must(
		t,
		os.WriteFile(
			list,
			[]byte("\ufeff# nightly\r\n"+first.URL+"/one\r\n\r\n  "+strings.ToUpper(second.URL)+"/two \r\n"+first.URL+"/one"),
			0o600,
		),
	)
	newUser(t).crawl("--urls", list).want(nil, "/one", "/a", "/two", "/b")
}
