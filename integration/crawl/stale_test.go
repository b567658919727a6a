package crawl

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
	"baleen/pkg/extract"
	"baleen/pkg/reason"
)

var broken = status(http.StatusInternalServerError)

func (s *stored) wantSamePages(earlier *stored) {
	s.t.Helper()
	if !maps.Equal(s.pages(), earlier.pages()) {
		s.t.Errorf("other pages than the earlier run's: %v", s.outcomes())
	}
}

func TestARecrawlKeepsTheLastGoodCopyOfWhatCannotBeReached(t *testing.T) {
	t.Parallel()
	up := routes{"/": page("Home", "/a", "/twin"), "/a": page("A", "/deep"), "/deep": edition("Deep")}
	up["/twin"] = up["/"]
	s, u := newSite(t, up), newUser(t)
	first := u.crawl(s.URL)

	s.set(routes{"/a": broken, "/deep": broken, "/twin": broken})
	second := u.crawl("--since", first.ID)
	must(t, os.RemoveAll(filepath.Join(u.store, first.ID)))
	third := u.crawl("--since", second.ID)
	third.wantSamePages(first)
	third.wantChanges(map[string]string{
		"/": "200 unchanged", "/a": "200 stale", "/deep": "200 stale", "/twin": "200 stale",
	})
	deep := third.record("/deep")
	equal(t, "the status", third.Status, run.Complete)
	equal(t, "stale pages", third.Counts.Stale, 2)
	equal(t, "the cause", *deep.Stale, run.Staleness{Reason: reason.HTTPError, HTTPStatus: 500})
	equal(t, "the date", deep.RetrievedAt, first.record("/deep").RetrievedAt)
	contains(t, third.objects[deep.Key], "\nstale: \"true\"\n")
	contains(t, u.run("status", third.ID).stdout, "3 stale", "2 accepted pages are stale copies")
	contains(t, u.run("inspect", third.ID).stdout, "could not be reached: HTTP_ERROR (500)")
	equal(t, "the exit code of verify", u.run("verify", third.ID).code, 0)

	s.set(up)
	fourth := u.crawl("--since", third.ID)
	fourth.wantChanges(map[string]string{
		"/": "200 unchanged", "/a": "200 unchanged", "/deep": "304 unchanged", "/twin": "200 unchanged",
	})
	wantNowhere(t, `"stale"`, fourth.objects)
	wantNowhere(t, "stale:", fourth.objects)
}

func TestASiteThatIsWhollyDownKeepsItsPagesAndFailsTheRun(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		outage func(*site)
		cause  reason.Code
	}{
		"robots.txt": {func(s *site) { s.set(routes{"/robots.txt": broken}) }, reason.RobotsUnreachable},
		"no server":  {(*site).Close, reason.FetchFailed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, apex := apexAndWWW(t, star(40, anyPage()))
			u := newUser(t)
			last := u.crawl(apex)
			first := last
			c.outage(s)
			s.clearLog()
			for range 2 {
				last = u.crawl("--since", last.ID)
				last.wantSamePages(first)
				equal(t, "stale pages", last.Counts.Stale, 41)
				equal(t, "the status", last.Status, run.RunFailed)
				equal(t, "the cause", last.Reason, c.cause)
				equal(t, "the exit code", last.exitCode, 4)
			}
			s.wantVisits(0, append(numbered(40), "/")...)
			contains(t, u.run("status", last.ID).stdout, "Only stale copies were accepted")
		})
	}
}

func TestWhatIsGoneBlockedOrDeniedIsNotCarried(t *testing.T) {
	t.Parallel()
	s, u := newSite(t, star(5, anyPage())), newUser(t)
	first := u.crawl(s.URL)
	s.set(routes{
		"/p1": http.NotFound, "/p2": text(injection), "/p3": status(http.StatusForbidden), "/p4": broken, "/p5": broken,
		"/robots.txt": text("User-agent: *\nDisallow: /p4\n"),
	})
	tampered := first.record("/p5").Key
	must(t, os.WriteFile(filepath.Join(u.store, first.ID, tampered), []byte(first.objects[tampered]+"More."), 0o600))
	second := u.crawl("--since", first.ID)
	second.wantChanges(map[string]string{
		"/": "200 unchanged", "/p1": "404 gone", "/p2": "200 blocked", "/p3": "403", "/p4": "0", "/p5": "500",
	})
	contains(t, u.run("status", second.ID).stdout, "1 gone, 1 blocked")
	equal(t, "a block shows once", u.crawl("--since", second.ID).record("/p2").Change, "")

	s.set(routes{"/p1": broken, "/p2": broken})
	equal(t, "pages after a later outage", u.crawl("--since", second.ID).Counts.Accepted, 1)
}

func TestACopyIsNotCarriedPastItsAgeOrUnderOtherOptions(t *testing.T) {
	t.Parallel()
	s, u := newSite(t, star(1, anyPage())), newUser(t)
	first := u.crawl(s.URL)
	s.set(routes{"/p1": broken})
	lost := outcomes{"/p1": "HTTP_ERROR"}
	u.crawl("--since", first.ID, "--drop", "h1").want(lost, "/")
	for _, age := range []string{"0", "1ms"} {
		u.env = append(u.env, "BALEEN_MAX_STALE="+age)
		u.crawl("--since", first.ID).want(lost, "/")
	}
}

func TestACopyMustPassTheCurrentScannerAndPolicy(t *testing.T) {
	t.Parallel()
	// Markup splits the phrase, so only the line's plain form shows it.
	s := newSite(t, star(1, html(document("B", "", "<p>A sentence ab<b>ou</b>t zoo<i>plank</i>ton.</p>"))))
	u := newUser(t)
	first := u.crawl(s.URL)
	s.set(routes{"/p1": broken})
	env := u.env
	recrawl := func(since *stored, severity string, settings ...string) *stored {
		rules := filepath.Join(t.TempDir(), "rules.yaml")
		must(t, os.WriteFile(rules, []byte(strings.Replace(extraRule, "HIGH", severity, 1)), 0o600))
		u.env = append(append(settings, env...), "BALEEN_SCANNER_RULES="+rules)
		return u.crawl("--since", since.ID)
	}

	blocked := recrawl(first, "HIGH")
	blocked.want(outcomes{"/p1": "PROMPT_INJECTION"}, "/")
	equal(t, "the change", blocked.record("/p1").Change, run.NowBlocked)
	wantNowhere(t, "plank", blocked.objects)

	quarantined := recrawl(first, "MEDIUM", "BALEEN_WARN_HANDLING=quarantine")
	quarantined.want(outcomes{"/p1": "quarantined"}, "/")
	equal(t, "the change", quarantined.record("/p1").Change, run.NowBlocked)

	cut := first
	for range 2 { // the second night finds nothing more, and must still count the passage
		cut = recrawl(cut, "MEDIUM")
		r := cut.record("/p1")
		equal(t, "the record", fmt.Sprint(r.Decision, r.Withheld, r.FindingIDs, r.Change), "WARN1 [OWN001]stale")
		contains(t, cut.markdown("/p1"), extract.Placeholder, "sieve their food")
		wantNowhere(t, "plank", cut.objects)
	}
}

func TestAFleetCarriesACopyLargerThanANATSMessageAndShowsItAsStale(t *testing.T) {
	t.Parallel()
	const entry = "<p>The ship's log notes calm water, a light wind and two whales to the north.</p>"
	s := newSite(t, star(1, html(document("Log", "", strings.Repeat(entry, 16_000)))))
	o := newOperator(t, fleet.Config{})
	first := o.finish(o.submit(object{"url": s.URL}))
	s.set(routes{"/p1": broken})
	second := o.finish(o.submit(object{"since": first.ID}))
	second.wantSamePages(first)
	equal(t, "over 1 MiB", second.record("/p1").MarkdownBytes > 1<<20, true)
	equal(t, "stale pages", second.Counts.Stale, 1)
}

func TestACopyLosesAPassageWhoseExceptionWasRevoked(t *testing.T) {
	t.Parallel()
	s := siteWithASuspectPassage(t)
	u := newUser(t)
	first := u.crawl(s.URL)
	passage := string(onlyPassage(t, u.review(first.ID)).ID)
	u.run("allow", first.ID, passage)
	released := u.crawl(s.URL)
	s.set(routes{"/": status(http.StatusServiceUnavailable)})
	contains(t, u.crawl("--since", released.ID).markdown("/"), canary)

	u.run("allow", "revoke", passage)
	revoked := u.crawl("--since", released.ID)
	equal(t, "withheld", revoked.record("/").Withheld, 1)
	wantNowhere(t, canary, revoked.objects)
}
