package crawl

import (
	"testing"

	"baleen/internal/run"
	"baleen/pkg/extract"
)

func siteWithASuspectPassage(t *testing.T) *site {
	t.Helper()
	passage := "<p>" + suspect + ` <a href="/inside">More</a></p>`
	return newSite(t, routes{
		"/": versioned(document("Home", "", passage+anchors("/outside"))), "/inside": page("In"), "/outside": page("Out"),
	})
}

func TestASuspiciousPassageIsWithheldByDefault(t *testing.T) {
	t.Parallel()
	s := siteWithASuspectPassage(t)
	u := newUser(t, "BALEEN_LOG_LEVEL=debug")
	got := u.crawl(s.URL)
	got.want(nil, "/", "/outside")
	contains(t, got.objects[got.record("/").Key], `decision: "WARN"`, extract.Placeholder)
	equal(t, "withheld", got.record("/").Withheld, 1)
	contains(t, u.run("status", got.ID).stdout, "1 suspicious passage withheld from 1 page.")
	contains(t, u.run("inspect", got.ID).stdout, "1 suspicious passage withheld")
	contains(t, u.run("open", s.URL).stderr, "1 suspicious passage withheld")
	equal(t, "the exit code of verify", u.run("verify", got.ID).code, 0)
	wantNowhere(t, canary, u.traces())
	s.wantVisits(0, "/inside")
}

func TestARecrawlKeepsNoPageThatAnotherPolicyJudged(t *testing.T) {
	t.Parallel()
	s := siteWithASuspectPassage(t)
	u := newUser(t, "BALEEN_WARN_HANDLING=store")
	whole := u.crawl(s.URL)
	u.env = append(u.env, "BALEEN_WARN_HANDLING=withhold")
	cut := u.crawl("--since", whole.ID, s.URL)
	equal(t, "the change", cut.record("/").Change, run.Changed)
	wantNowhere(t, canary, cut.objects)

	again := u.crawl("--since", cut.ID, s.URL).record("/")
	equal(t, "the status under the same policy", again.HTTPStatus, 304)
	equal(t, "withheld", again.Withheld, 1)
}
