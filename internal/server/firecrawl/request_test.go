package firecrawl_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"baleen/internal/testkit/apitest"
)

func TestAnOptionIsHonouredOrRefusedByName(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	for _, c := range []struct{ route, member, message string }{
		{"scrape", `"formats":["rawHtml"]`, "hidden text"},
		{"scrape", `"formats":[{"type":"screenshot"}]`, "only reads a page"},
		{"scrape", `"formats":[{"type":"json"}]`, "has markdown, html"},
		{"scrape", `"formats":[{"type":"changeTracking","modes":["json"]}]`, "no language model"},
		{"scrape", `"formats":"markdown"`, "formats must be a list"},
		{"scrape", `"waitFor":61000`, "time to wait for must be"},
		{"scrape", `"proxy":"stealth"`, "does not disguise"},
		{"scrape", `"zeroDataRetention":true`, "stores each page"},
		{"scrape", `"timeout":0`, "timeout must be from 1"},
		{"scrape", `"includeTags":["a["]`, "select"},
		{"scrape", `"onlyMainContents":true`, "onlyMainContents"},
		{"crawl", `"scrapeOptions":{"mobile":true}`, "mobile is not supported"},
		{"crawl", `"scrapeOptions":{"limit":3}`, "not an option"},
		{"crawl", `"ignoreRobotsTxt":true`, "obeys robots.txt"},
		{"crawl", `"allowExternalLinks":true`, "stays on its site"},
		{"crawl", `"webhook":{"url":"` + site.URL + `","events":["all"]}`, "events must be among"},
		{"crawl", `"webhook":{"url":"` + site.URL + `","headers":{"Host":"a"}}`, "Host cannot be set"},
		{"crawl", `"webhook":"` + s.URL + `"`, "URL is refused"},
		{"crawl", `"delay":1e30`, "delay must be from 0"},
		{"crawl", `"limit":2.5`, "limit must be a whole number"},
		{"crawl", `"includePaths":["("]`, "include"},
		{"crawl", `"maxDiscoveryDepth":-1`, "depth"},
		{"map", `"sitemap":"always"`, "sitemap must be"},
		{"map", `"search":"` + strings.Repeat("a", 501) + `"`, "at most 500"},
		{"batch/scrape", `"appendToId":"x"`, "appendToId is not supported"},
	} {
		s.Call(apitest.Admin, "POST /v2/"+c.route, withURL(site.URL, c.member)).
			Want(http.StatusBadRequest, `"success":false`, c.message)
	}
	for _, route := range []string{"scrape", "crawl", "map", "batch/scrape"} {
		for _, body := range []string{"", "null", "[]", "{}", `{"url":1}`} {
			s.Call(apitest.Admin, "POST /v2/"+route, body).Want(http.StatusBadRequest, `"success":false`)
		}
	}
	if runs := s.Call(apitest.Admin, "GET /v1/runs", "").Body; strings.Contains(runs, "runId") {
		t.Errorf("a refused request left a run: %s", runs)
	}
}

func TestABodyThatIsNotUTF8IsRefused(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	latin1 := `"` + site.URL + "/page/caf\xe9" + `"`
	for route, body := range map[string]string{
		"scrape":       `{"url":` + latin1 + `}`,
		"crawl":        `{"url":` + latin1 + `}`,
		"map":          `{"url":` + latin1 + `}`,
		"batch/scrape": `{"urls":[` + latin1 + `]}`,
	} {
		s.Call(apitest.Admin, "POST /v2/"+route, body).Want(http.StatusBadRequest, `"success":false`, "UTF-8")
	}
	if runs := s.Call(apitest.Admin, "GET /v1/runs", "").Body; strings.Contains(runs, "runId") {
		t.Errorf("a refused request left a run: %s", runs)
	}
	s.Call(apitest.Admin, "POST /v2/scrape", withURL(site.URL+"/page/café")).Want(http.StatusOK, "sieve krill")
}

func TestAnOptionThatAsksForNothingIsAccepted(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	const idle = `"waitFor":0,"mobile":false,"actions":[],"location":null,"proxy":"auto","maxAge":1000,"includeTags":[""],"later":null`
	s.Call(apitest.Admin, "POST /v2/scrape", "\uFEFF"+withURL(site.URL+"/page/1", idle)).Want(http.StatusOK, "sieve krill")
	job := finish(
		t,
		s,
		"/v2/crawl",
		withURL(site.URL, `"excludePaths":[""],"prompt":"","delay":0,"scrapeOptions":{`+idle+"}"),
	)
	s.Call(apitest.Admin, "GET "+job, "").Want(http.StatusOK, `"completed":4`)
}

func TestCertificatesAreCheckedWhateverTheRequestSays(t *testing.T) {
	site := httptest.NewUnstartedServer(always("text/html", "<p>Signed by nobody.</p>"))
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	t.Cleanup(site.Close)
	s := apitest.Start(t, apitest.Tokens()...)
	s.Call(apitest.Admin, "POST /v2/scrape", withURL(site.URL, `"skipTlsVerification":true`)).
		Want(http.StatusUnprocessableEntity, "certificate")
}

func TestEachRouteKeepsToTheCallersRoleAndTenant(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	for _, route := range []string{"scrape", "crawl", "map", "batch/scrape"} {
		s.Call("", "POST /v2/"+route, withURL(site.URL)).Want(http.StatusUnauthorized, "API key")
		s.Call(apitest.Viewer, "POST /v2/"+route, withURL(site.URL)).Want(http.StatusForbidden, `"success":false`)
	}
	for _, job := range []string{
		finish(t, s, "/v2/crawl", withURL(site.URL)), finish(t, s, "/v2/batch/scrape", batchOf(site.URL)),
	} {
		for line, viewer := range map[string]int{
			"GET " + job: http.StatusOK, "GET " + job + "?cursor=0-0": http.StatusOK, "GET " + job + "/errors": http.StatusOK,
			"DELETE " + job: http.StatusForbidden,
		} {
			s.Call("", line, "").Want(http.StatusUnauthorized)
			s.Call(apitest.Viewer, line, "").Want(viewer)
			s.Call(apitest.Acme, line, "").Want(http.StatusNotFound)
		}
	}
}

func TestOnlyTheSameRequestWhileItRunsIsARepeat(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	start := func(members ...string) string {
		return call(t, s, "POST /v2/crawl", withURL(site.URL+"/held/page", members...)).ID
	}
	first := start()
	if again := start(`"origin":"js-sdk"`); again != first {
		t.Errorf("a repeat of %s started %s", first, again)
	}
	const login = `"scrapeOptions":{"headers":{"X-Team":"divers"}}`
	ids := []string{first, start(`"limit":7`), start(login), start(login)}
	call(t, s, "DELETE /v2/crawl/"+first, "")
	s.Await(apitest.Admin, first)
	ids = append(ids, start())
	if len(slices.Compact(slices.Sorted(slices.Values(ids)))) != len(ids) {
		t.Errorf("different requests share a run: %v", ids)
	}
}

func TestAnInvalidURLIsNotRepeatedIfItMayHoldACredential(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	started := call(
		t,
		s,
		"POST /v2/batch/scrape",
		batchOf(site.URL, strings.Replace(site.URL, "//", "//diver:plankton@", 1), "two words"),
	)
	if want := []string{"(URL 2, which may hold a credential)", "two words"}; !slices.Equal(started.InvalidURLs, want) {
		t.Errorf("%q", started.InvalidURLs)
	}
	s.Call(apitest.Admin, "POST /v2/batch/scrape", batchOf("two words")).Want(http.StatusBadRequest, "none of the URLs")
}

func TestPathPatternsDoNotSeeTheQuery(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	for _, c := range []struct {
		uri, patterns string
		accepted      bool
	}{
		{"/page/1?lang=en", `"includePaths":["^/page/1$"]`, true},
		{"/page/1?from=/blog/", `"excludePaths":["/blog/"]`, true},
		{"/page/1?from=/blog/", `"includePaths":["/blog/"]`, false},
		{"/page/1?lang=en", `"excludePaths":["/1$"]`, false},
	} {
		r := call(t, s, "GET "+finish(t, s, "/v2/crawl", withURL(site.URL+c.uri, c.patterns)), "")
		got := slices.ContainsFunc(r.Data, func(d document) bool { return d.Metadata.SourceURL == site.URL+c.uri })
		if got != c.accepted {
			t.Errorf("%s with %s: accepted is %v", c.uri, c.patterns, got)
		}
	}
}
