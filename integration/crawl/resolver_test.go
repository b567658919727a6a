package crawl

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"baleen/internal/run"
)

// resolverFor returns the setting for a resolver that answers by path, and has nothing to say of the rest.
func resolverFor(t *testing.T, answers map[string]object) string {
	return "BALEEN_RESOLVER_URL=" + newSite(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
		var question struct{ URL string }
		if err := json.NewDecoder(r.Body).Decode(&question); err != nil {
			t.Error(err)
		} else if answer, ok := answers[uriOf(question.URL)]; ok {
			_ = json.NewEncoder(w).Encode(answer)
		} else {
			w.WriteHeader(http.StatusNoContent)
		}
	}}).URL
}

func TestResolverSuggestionsAreHeldToRobotsScopeAndTheGuard(t *testing.T) {
	t.Parallel()
	closed, other := closedSite(t), newSite(t, nil)
	paths := []string{"/good", "/robots", "/guard", "/scope", "/missing", "/nonsense"}
	s := newSite(t, routes{
		"/": page("Home", paths...), "*": anyPage(), "/good.md": markdown("Good"), "/missing.md": http.NotFound,
		"/robots.txt": text("User-agent: *\nDisallow: /private\n"),
	})
	u := newUser(t, resolverFor(t, map[string]object{
		"/good": {
			"url": s.URL + "/good.md",
		},
		"/robots": {"url": s.URL + "/private", "headers": object{"Accept-Language": "de"}},
		"/guard": {
			"url": closed.URL,
		},
		"/scope":    {"url": other.URL},
		"/missing":  {"url": s.URL + "/missing.md"},
		"/nonsense": {"url": 7},
	}))
	want := map[string]run.Selection{"/good": run.ByResolver}
	for _, path := range paths[1:] {
		want[path] = run.AsRequested
	}
	u.crawl(s.URL).wantSelections(want)
	contains(t, u.run("open", s.URL+"/guard").stdout, "Page /guard")
	equal(t, "the header of a dropped suggestion", s.visits("/robots")[0].header.Get("Accept-Language"), "")
	s.wantVisits(0, "/private")
	closed.wantVisits(0)
	other.wantVisits(0)
}

func TestResolverHeadersAreAllowlistedAndCrossNoOrigin(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": page("Home", "/a"), "/landed": page("Landed")})
	s.set(routes{"/hinted": redirect(s.named("cdn.site") + "/landed")})
	headers := object{
		"accept-language": "de",
		"Authorization":   "Bearer hint",
		"Cookie":          "a=b",
		"X-Forwarded-For": "hint",
		"User-Agent":      "hint",
	}
	got := newUser(t, resolverFor(t, map[string]object{"/a": {"url": s.named("site") + "/hinted", "headers": headers}})).
		crawl("--scope", "domain", s.named("site"))
	got.want(nil, "/", "/a")
	for _, v := range s.visits() {
		equal(t, "Accept-Language sent to "+v.uri, v.header.Get("Accept-Language") == "de", v.uri == "/hinted")
		for name, value := range headers {
			if name != "accept-language" && slices.Contains(v.header[name], value.(string)) {
				t.Errorf("%s was sent to %s", name, v.uri)
			}
		}
	}
	s.wantVisits(2, "/hinted", "/landed")
}

func TestABrokenResolverCostsNoPage(t *testing.T) {
	t.Parallel()
	resolver, s := newSite(t, routes{"*": status(http.StatusInternalServerError)}), newSite(t, star(1, anyPage()))
	newUser(t, "BALEEN_RESOLVER_URL="+resolver.URL).crawl(s.URL).want(nil, "/", "/p1")
	resolver.wantVisits(2)
}
