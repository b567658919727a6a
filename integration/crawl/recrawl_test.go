package crawl

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"baleen/internal/run"
)

func edition(name string, links ...string) http.HandlerFunc {
	return versioned(document(name, "", anchors(links...)))
}

// wantChanges checks each record's HTTP status and change.
func (s *stored) wantChanges(want map[string]string) {
	s.t.Helper()
	got := map[string]string{}
	for _, r := range s.records {
		got[uriOf(r.URL)] = strings.TrimSpace(fmt.Sprint(r.HTTPStatus, " ", r.Change))
	}
	if !maps.Equal(got, want) {
		s.t.Errorf("changes:\n got %v\nwant %v", got, want)
	}
}

func TestARecrawlMarksEachChangeAndIsCompleteInItself(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/": edition(
			"Home",
			"/same",
			"/dated",
			"/edited",
			"/removed",
			"/retired",
			"/denied",
		),
		"/same":    edition("Same"),
		"/edited":  edition("Before"),
		"/removed": edition("Removed"),
		"/retired": edition("Retired"),
		"/denied":  edition("Denied"),
		"/dated": func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "dated.html", time.Unix(1e9, 0), strings.NewReader(document("Dated", "", "")))
		},
	})
	u := newUser(t)
	first := u.crawl(s.URL)
	s.set(routes{
		"/edited": edition("After", "/added"), "/added": edition("Added"),
		"/removed": http.NotFound, "/retired": status(http.StatusGone), "/denied": status(http.StatusForbidden),
	})
	second := u.crawl("--since", first.ID, s.URL)
	second.wantChanges(map[string]string{
		"/":        "304 unchanged",
		"/same":    "304 unchanged",
		"/dated":   "304 unchanged",
		"/edited":  "200 changed",
		"/added":   "200 new",
		"/removed": "404 gone",
		"/retired": "410 gone",
		"/denied":  "403",
	})
	equal(t, "the reused Markdown", second.markdown("/same"), first.markdown("/same"))
	equal(t, "the key", second.record("/edited").Key, first.record("/edited").Key)

	must(t, os.RemoveAll(filepath.Join(u.store, first.ID)))
	equal(t, "the exit code of verify", u.run("verify", second.ID).code, 0)
	third := u.crawl("--since", second.ID)
	equal(t, "the same pages again", maps.Equal(third.pages(), second.pages()), true)
	equal(t, "unchanged", third.Counts.Changes[run.Unchanged], 5)
}

func TestARecrawlFetchesAfreshWhatWasTamperedWith(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": edition("Home", "/a", "/b"), "/a": edition("A"), "/b": edition("B")})
	u := newUser(t)
	first := u.crawl(s.URL)
	dir, tampered := filepath.Join(u.store, first.ID), first.record("/a").Key
	must(t, os.WriteFile(filepath.Join(dir, tampered), []byte(first.objects[tampered]+injection), 0o600))
	must(t, os.Remove(filepath.Join(dir, first.record("/b").Key)))
	second := u.crawl("--since", first.ID, s.URL)
	second.wantChanges(map[string]string{"/": "304 unchanged", "/a": "200 unchanged", "/b": "200 unchanged"})
	wantNowhere(t, canary, second.objects)
}

func TestChildrenAreCheckedWhateverTheirIndexAnswers(t *testing.T) {
	t.Parallel()
	index := edition("Index", "/child")
	s, apex := apexAndWWW(t, routes{"/": index, "/child": edition("Child")})
	u := newUser(t)
	first := u.crawl(apex)

	s.set(routes{"/": status(http.StatusServiceUnavailable)})
	second := u.crawl("--since", first.ID, apex)
	second.wantChanges(map[string]string{"/": "200 stale", "/child": "304 unchanged"})

	s.set(routes{"/": index, "/child": edition("Edited child")})
	u.crawl("--since", first.ID, apex).wantChanges(map[string]string{"/": "304 unchanged", "/child": "200 changed"})
	u.crawl("--since", second.ID, apex).wantChanges(map[string]string{"/": "304 unchanged", "/child": "200 changed"})
}

func TestOnlyContentCountsAsChangeAndNewSettingsRescanAll(t *testing.T) {
	t.Parallel()
	stamped := func(build string) http.HandlerFunc {
		return versioned(strings.Replace(document("A", "", ""), "</main>", "</main><footer>Build "+build+"</footer>", 1))
	}
	s := newSite(t, routes{"/": edition("Home", "/a", "/b"), "/a": stamped("1041"), "/b": edition("B")})
	u := newUser(t)
	first := u.crawl(s.URL)
	s.set(routes{"/a": stamped("1042"), "/b": versioned(document("B", "", "<p>A new sentence about zooplankton.</p>"))})
	second := u.crawl("--since", first.ID, s.URL)
	second.wantChanges(map[string]string{"/": "304 unchanged", "/a": "200 unchanged", "/b": "200 changed"})

	rules := filepath.Join(t.TempDir(), "rules.yaml")
	must(t, os.WriteFile(rules, []byte(extraRule), 0o600))
	env := u.env
	for _, change := range []struct{ setting, flag, fateOfB string }{
		{"BALEEN_INJECTION_MEDIUM=block", "--json", "accepted"},
		{"BALEEN_SCANNER_RULES=" + rules, "--json", "PROMPT_INJECTION"},
		{"BALEEN_SCANNER_RULES=", "--images", "accepted"},
	} {
		s.clearLog()
		u.env = slices.Concat(env, []string{change.setting})
		u.crawl("--since", second.ID, change.flag, s.URL).want(outcomes{"/b": change.fateOfB}, "/", "/a")
		for _, v := range s.visits() {
			equal(t, fmt.Sprint("the condition on ", v.uri, " after ", change), v.header.Get("If-None-Match"), "")
		}
	}
}

const extraRule = `rules:
  - id: OWN001
    name: zooplankton
    severity: HIGH
    description: Speaks of zooplankton.
    patterns:
      en:
        - about zooplankton
    match:
      - A word about zooplankton.
`

func TestOfTwoCopiesTheSameOneKeepsItsKeyInARecrawl(t *testing.T) {
	t.Parallel()
	sameText := edition("Twin", "/copy")
	s := newSite(t, routes{"/": page("Home", "/original"), "/original": sameText, "/copy": sameText})
	u := newUser(t)
	first := u.crawl(s.URL)
	s.set(routes{"/": page("Home", "/copy", "/original"), "/original": slow(300*time.Millisecond, sameText)})
	u.crawl("--since", first.ID, s.URL).want(outcomes{"/copy": "duplicate"}, "/", "/original")
}

func TestAnOutageOfSeveralNightsHidesNoRemovalAndLosesNoURL(t *testing.T) {
	t.Parallel()
	s, apex := apexAndWWW(
		t,
		routes{"/": edition("Index", "/kept", "/removed"), "/kept": edition("Kept"), "/removed": edition("Removed")},
	)
	u := newUser(t)
	first := u.crawl(apex)
	s.set(routes{"/": status(http.StatusForbidden), "/removed": status(http.StatusForbidden)})
	third := u.crawl("--since", u.crawl("--since", first.ID).ID)
	equal(t, "the run that last had the page", third.record("/removed").LastContentIn, first.ID)

	s.set(routes{"/removed": http.NotFound})
	fourth := u.crawl("--since", third.ID)
	fourth.wantChanges(map[string]string{"/": "403", "/kept": "304 unchanged", "/removed": "404 gone"})
	u.crawl("--since", fourth.ID).wantChanges(map[string]string{"/": "403", "/kept": "304 unchanged", "/removed": "404"})
}

func TestFlagsTurnOffWhatARecrawlWouldInherit(t *testing.T) {
	t.Parallel()
	s := newSite(t, star(2, anyPage()))
	u := newUser(t)
	first := u.crawl(s.URL, "--full-page", "--images", "--exclude", "p2")
	second := u.crawl("--since", first.ID, "--full-page=false", "--reset", "exclude")
	second.want(nil, "/", "/p1", "/p2")
	equal(t, "fullPage", second.Request.FullPage, false)
	equal(t, "images", second.Request.Images, true)
	contains(t, u.run("crawl", "--since", first.ID, "--reset", "exclud").stderr, "--reset: choose from", "depth")
}
