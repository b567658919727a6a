package web_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"baleen/internal/testkit/apitest"
)

func TestEachMistakeIsNamedAtItsFieldAndStartsNoRun(t *testing.T) {
	site := apitest.NewSite(t)
	s := apitest.Start(t, "BALEEN_ALLOW_CIDRS=127.0.0.1/32", "BALEEN_MAX_RUN_PAGES=50")
	host := strings.TrimPrefix(site.URL, "http://")
	for _, c := range []struct{ field, typed, want, kept string }{
		{field: "url", typed: strings.Replace(site.URL, ".1:", ".2:", 1), want: "(127.0.0.0/8). If the site is yours"},
		{field: "url", typed: s.URL, want: "one of Baleen's own services"},
		{field: "url", typed: "htp://" + host + "/@diver", want: "must start with http://"},
		{field: "url", typed: "http://127.0.0.1:99999/a@b", want: "from 1 to 65535"},
		{field: "url", typed: "http://127.0.0.1:80a/@diver", want: "from 1 to 65535"},
		{field: "url", typed: "http://127.0.0.1:0/", want: "from 1 to 65535"},
		{field: "url", typed: "my site.localhost/a@b", want: "has a space"},
		{field: "url", typed: "/docs/", want: "has no host"},
		{field: "url", typed: "http://a<b.localhost/", want: "neither a valid name"},
		{field: "url", typed: site.URL + "/" + strings.Repeat("a", 9000), want: "too long"},
		{field: "url", typed: "http://diver:plankton@" + host + "/a", want: "taken out", kept: site.URL + "/a"},
		{field: "url", typed: "http://diver:plank/ton@" + host + "/a", want: "taken out", kept: site.URL + "/a"},
		{field: "url", typed: "diver:plankton@" + host, want: "taken out", kept: host},
		{field: "maxPages", typed: "-5", want: "The page limit must be a whole number"},
		{field: "maxPages", typed: "51", want: "The page limit may be at most 50 on this server"},
		{field: "depth", typed: strings.Repeat("9", 20), want: "The depth is too large"},
		{field: "depth", typed: "x", want: "The depth must be a whole number"},
		{field: "include", typed: `"><b>(`, want: "a ( is never closed"},
		{field: "exclude", typed: "*.pdf", want: "For any text, write .*"},
		{field: "exclude", typed: "^/(?!docs)", want: "cannot look ahead"},
		{field: "collection", typed: "my docs", want: "1 to 40 of a-z"},
		{field: "waitFor", typed: "2", want: "needs a unit"},
		{field: "waitFor", typed: "2m", want: "from 0 to 60 seconds"},
		{field: "waitFor", typed: "div[", want: "nor a CSS selector"},
	} {
		form := url.Values{"url": {site.URL}}
		form.Set(c.field, c.typed)
		page := s.Call("", "POST /runs", form.Encode(), asForm).Want(http.StatusBadRequest).Body
		mistakes := all(`id="(\w+-mistake"[^<]+)`, page)
		if len(mistakes) != 1 || !strings.HasPrefix(mistakes[0], c.field) || !strings.Contains(mistakes[0], c.want) {
			t.Errorf("%.50s gives %q", c.typed, mistakes)
		}
		if c.kept == "" {
			c.kept = c.typed
		}
		if kept := all(`id="`+c.field+`"[^>]* value="([^"]*)"`, page); !slices.Equal(kept, []string{c.kept}) {
			t.Errorf("%.50s came back as %.50q", c.typed, kept)
		}
		if isOption := c.field != "url"; strings.Contains(page, `id="options" open`) != isOption {
			t.Errorf("after %.50s the options are folded wrongly", c.typed)
		}
	}
	s.Call("", "POST /runs", "url="+site.URL+"&scope=all&depth=-1", asForm).
		Want(http.StatusBadRequest, "scope-mistake", "depth-mistake", "No runs yet")
}
