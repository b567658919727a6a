package crawl

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"baleen/internal/run"
)

// collection runs a command about the collection docs, and returns its run.
func (u *user) collection(command string, args ...string) *stored {
	u.t.Helper()
	out := u.run(append([]string{"collection", command, "docs", "--json"}, args...)...)
	var info run.Info
	if err := json.Unmarshal([]byte(out.stdout), &info); err != nil {
		u.t.Fatalf("%s: %v: %+v", command, err, out)
	}
	s := readRun(u.t, u.store, info.ID)
	s.exitCode = out.code
	return s
}

func (u *user) pagesAtAddress() int {
	pages, _ := filepath.Glob(filepath.Join(u.store, "collections", "docs", "accepted", "*"))
	return len(pages)
}

func TestASiteThatRefusesItsPagesDoesNotEmptyACollection(t *testing.T) {
	t.Parallel()
	up := star(3, anyPage())
	s, u := newSite(t, up), newUser(t)
	first := u.collection("add", s.URL, "--keep", "1")
	toLogin := func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) }
	for _, answer := range []http.HandlerFunc{status(http.StatusForbidden), http.NotFound, toLogin} {
		s.set(routes{"/": answer, "/p1": answer, "/p2": answer, "/p3": answer, "/login": page("Sign in")})
		equal(t, "the exit code", u.collection("refresh").exitCode, 4)
		equal(t, "pages", u.pagesAtAddress(), 4)
		contains(t, u.run("collection", "list").stdout, "FAILED")
		equal(t, "changes", u.run("export", "docs", "--since", first.ID).stdout, "")
	}
	contains(t, u.run("collection", "refresh", "docs").stdout, "keeps run "+first.ID, "could not get 3 pages")

	s.set(up)
	s.set(routes{"/p3": status(http.StatusForbidden)})
	equal(t, "the exit code", u.collection("refresh").exitCode, 0)
	equal(t, "pages after one refusal", u.pagesAtAddress(), 3)
}

func TestACollectionKeepsACopyUnderNewOptionsUntilItsPageIsBack(t *testing.T) {
	t.Parallel()
	up := star(1, versioned(document("A", "", `<p class="note">Krill swarm at night.</p>`)))
	s, u := newSite(t, up), newUser(t)
	u.collection("add", s.URL)
	s.set(routes{"/p1": broken})
	contains(t, u.collection("add", s.URL, "--replace", "--drop", ".note").markdown("/p1"), "Krill")
	s.set(up)
	wantNowhere(t, "Krill", u.collection("refresh").objects)
}

func TestACollectionForgetsADeadURLThatNothingLinksTo(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": edition("Home", "/a", "/old"), "/a": edition("A", "/planned")})
	u := newUser(t)
	u.collection("add", s.URL)
	s.set(routes{"/": edition("Home", "/a")})
	for range 10 {
		u.collection("refresh")
	}
	s.wantVisits(10, "/old")
	s.set(routes{"/planned": edition("Planned")})
	u.collection("refresh").wantChanges(map[string]string{
		"/": "304 unchanged", "/a": "304 unchanged", "/planned": "200 new",
	})
}

func TestACopysCanonicalURLMustPassTheCurrentScanner(t *testing.T) {
	t.Parallel()
	s := newSite(t, star(1, html(document("B", `<link rel="canonical" href="/about/zooplankton">`, ""))))
	u := newUser(t)
	first := u.crawl(s.URL)
	s.set(routes{"/p1": broken})
	contains(t, u.crawl("--since", first.ID).record("/p1").CanonicalURL, "zooplankton")

	rules := filepath.Join(t.TempDir(), "rules.yaml")
	must(t, os.WriteFile(rules, []byte(strings.Replace(extraRule, "HIGH", "MEDIUM", 1)), 0o600))
	u.env = append(u.env, "BALEEN_SCANNER_RULES="+rules)
	wantNowhere(t, "plank", u.crawl("--since", first.ID).objects)
}
