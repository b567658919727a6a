package crawl

import (
	"net/http"
	"testing"
	"time"

	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/proc"
)

func TestOnlyTheRobotsRulesForUsApplyAtEveryHop(t *testing.T) {
	t.Parallel()
	s, got := crawlSite(t, routes{
		"/robots.txt": text("\ufeffUser-agent: *\nDisallow: /private\n\nUser-agent: OtherBot\nDisallow: /\n"),
		"/":           page("Home", "/a", "/private", "/hop"), "/a": page("A"), "/hop": redirect("/private/too"),
	})
	got.want(outcomes{"/private": "ROBOTS_DISALLOWED", "/hop": "ROBOTS_DISALLOWED"}, "/", "/a")
	s.wantVisits(0, "/private", "/private/too")

	s.clearLog()
	newUser(
		t,
		"BALEEN_USER_AGENT=OtherBot/2.0 (+https://example.org/bot)",
	).crawl(
		s.URL,
	).want(
		outcomes{"/": "ROBOTS_DISALLOWED"},
	)
	s.wantVisits(1)
	contains(t, s.visits()[0].header.Get("User-Agent"), "OtherBot/2.0")
}

func TestAHostWaitsForItsRobotsFileAndALastingErrorIsUnreachable(t *testing.T) {
	t.Parallel()
	busy := status(http.StatusServiceUnavailable)
	late := newSite(
		t,
		routes{
			"/robots.txt": inSequence(busy, busy, text("User-agent: *\nDisallow: /private\n")),
			"/late":       page("Late", "/private"),
		},
	)
	none := newSite(t, routes{"/none": page("None")})
	down := newSite(t, routes{"/robots.txt": busy, "/down": page("Down")})
	got := newUser(t).crawl(late.URL+"/late", none.URL+"/none", down.URL+"/down")
	got.want(outcomes{"/private": "ROBOTS_DISALLOWED", "/down": "ROBOTS_UNREACHABLE"}, "/late", "/none")
	for _, v := range append(late.visits()[:3], down.visits()...) {
		equal(t, "a request before the rules were known", v.uri, "/robots.txt")
	}
}

func TestTheRateLimitSpacesAHostsPages(t *testing.T) {
	t.Parallel()
	s := newSite(t, star(10, anyPage()))
	got := newUser(t, "BALEEN_HOST_RPS=20").crawl(s.URL)
	equal(t, "accepted", got.Counts.Accepted, 11)
	equal(t, "the run took half a second or more", got.EndedAt.Sub(got.CreatedAt) >= 500*time.Millisecond, true)
}

// twoRuns crawls a site twice at once: nothing is served until both runs are in.
func (o *operator) twoRuns(r routes, robots string) *site {
	o.t.Helper()
	both := make(chan struct{})
	s := newSite(o.t, r)
	s.set(routes{"/robots.txt": heldUntil(both, text(robots))})
	ids := []string{o.submit(object{"url": s.URL}), o.submit(object{"url": s.URL})}
	close(both)
	for _, id := range ids {
		equal(o.t, "accepted", o.finish(id).Counts.Accepted, len(r))
	}
	s.wantVisits(1, "/robots.txt")
	return s
}

func TestThreeWorkersAndTwoRunsShareOneHostsPace(t *testing.T) {
	t.Parallel()
	o := newOperator(t, fleet.Config{Workers: 3, Env: []string{"BALEEN_HOST_CONCURRENCY=3"}})

	s := o.twoRuns(star(20, slow(30*time.Millisecond, anyPage())), "")
	s.Close()
	if s.peak > 3 {
		t.Errorf("the site had %d requests at once", s.peak)
	}

	r := star(3, anyPage())
	r["/p3"] = inSequence(redirect("/p3?hop"), anyPage())
	wantSpacing(t, o.twoRuns(r, "User-agent: *\nCrawl-delay: 0.15\n").visits(), 150*time.Millisecond)
}

func TestRetryAfterPausesOneHostForTheWholeFleet(t *testing.T) {
	t.Parallel()
	o := newOperator(t, fleet.Config{Workers: 3})
	tooMany := status(http.StatusTooManyRequests)
	// The site's clock is an hour behind.
	then := time.Now().Add(-time.Hour).UTC()
	for _, refusal := range []http.HandlerFunc{
		withHeader("Retry-After", "1", tooMany),
		withHeader("Date", then.Format(http.TimeFormat),
			withHeader("Retry-After", then.Add(time.Second).Format(http.TimeFormat), tooMany)),
	} {
		r := star(2, anyPage())
		r["/"] = inSequence(refusal, r["/"])
		wantSpacing(t, o.twoRuns(r, "").visits()[1:3], time.Second)
	}

	paused := newSite(t, routes{"/": withHeader("Retry-After", "600", tooMany)})
	waiting := o.submit(object{"url": paused.URL})
	proc.Await(t, "the refusal", func() bool { return len(paused.visits("/")) > 0 })
	o.finish(o.submit(object{"url": newSite(t, star(2, anyPage())).URL})).want(nil, "/", "/p1", "/p2")
	equal(t, "the paused run", o.await(waiting, func(*run.Info) bool { return true }).Status, run.Running)
	paused.wantVisits(1, "/")
}
