package web_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"baleen/internal/testkit/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }

const asForm = "Content-Type: application/x-www-form-urlencoded"

// all returns the first group of each match.
func all(pattern, page string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}

const rows = `class="row" href="([^"]+)"`

func TestEachViewHasThePolicyAndKeepsToTheCallersTenant(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	id := s.Crawl(apitest.Admin, site.URL).ID
	path := "/runs/" + id
	pages := all(rows, s.Call(apitest.Viewer, "GET "+path, "").Body)
	if len(pages) != 5 {
		t.Fatalf("the run lists %v", pages)
	}
	for _, view := range append(pages, pages[0]+"?source", path, path+"/search?q=krill", path+"?outcome=blocked") {
		reply := s.Call(apitest.Viewer, "GET "+view, "").Want(http.StatusOK)
		policy := reply.Header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'; style-src 'self'; script-src 'self';") {
			t.Errorf("%s has the policy %q", view, policy)
		}
		if strings.Contains(reply.Body, apitest.Canary) {
			t.Errorf("%s shows blocked text", view)
		}
		s.Call("", "GET "+view, "").Want(http.StatusUnauthorized, "Sign in")
		s.Call(apitest.Acme, "GET "+view, "").Want(http.StatusNotFound, "no such run")
	}
	s.Call(apitest.Acme, "GET /", "").Want(http.StatusOK, "No runs yet")
	s.Call(apitest.Viewer, "POST /runs", "url="+site.URL, asForm).Want(http.StatusForbidden)
	s.Call(apitest.Viewer, "POST "+path+"/cancel", "").Want(http.StatusForbidden)
	s.Call(apitest.Acme, "POST "+path+"/cancel", "").Want(http.StatusNotFound)
}

func TestEachFormRefusesAnotherOriginAndAnotherRole(t *testing.T) {
	const reviewer = "reviewer-token-for-tests"
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens("BALEEN_REVIEWER_TOKEN="+reviewer)...)
	path := "/runs/" + s.Crawl(apitest.Admin, site.URL).ID
	cookies := map[string]string{}
	for _, token := range []string{apitest.Admin, apitest.Viewer, reviewer} {
		cookie, _, _ := strings.Cut(s.Call("", "POST /auth/token", "token="+token, asForm).Header.Get("Set-Cookie"), ";")
		cookies[token] = "Cookie: " + cookie
	}
	for target, allowed := range map[string]string{
		"/runs": apitest.Admin, path + "/cancel": apitest.Admin, path + "/again": apitest.Admin,
		path + "/delete": apitest.Admin, "/collections/a/refresh": apitest.Admin, "/collections/a/remove": apitest.Admin,
		path + "/review": reviewer, path + "/exceptions": reviewer, "/exceptions/a/revoke": reviewer,
	} {
		for token, cookie := range cookies {
			s.Call("", "POST "+target, "", asForm, cookie, "Sec-Fetch-Site: same-site").
				Want(http.StatusForbidden, "another origin")
			if token != allowed {
				s.Call("", "POST "+target, "", asForm, cookie, "Sec-Fetch-Site: same-origin").Want(http.StatusForbidden, "role")
			}
		}
	}
	s.Call(apitest.Viewer, "GET "+path, "").Want(http.StatusOK)
}

func TestAStrangerGetsTheAssetsAndNoOtherFile(t *testing.T) {
	s := apitest.Start(t, apitest.Tokens()...)
	assets := all(
		`(?:src|href)="(/assets/[^"]+)"`,
		s.Call("", "GET /", "").Want(http.StatusUnauthorized, "/assets/live.js").Body,
	)
	for _, asset := range assets {
		s.Call("", "GET "+asset, "").Want(http.StatusOK)
	}
	s.Call("", "GET /assets/..%2Ftemplates%2Fhome.html", "").Want(http.StatusBadRequest)
}

func TestAFormStartsOneRunWithItsOptions(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	form := url.Values{
		"url":   {" " + site.URL + " "},
		"nonce": all(`name="nonce" value="(\w+)"`, s.Call("", "GET /", "").Body),

		"maxPages": {"9"}, "depth": {"1"}, "scope": {"path"}, "sitemap": {"skip"},
		"include": {""}, "exclude": {"evil"}, "fullPage": {"on"}, "skipDocuments": {"on"},
	}.Encode()
	path := s.Call("", "POST /runs", form, asForm).Want(http.StatusSeeOther).Header.Get("Location")
	if again := s.Call("", "POST /runs", form, asForm).Header.Get("Location"); again != path {
		t.Errorf("a double click started %s and %s", path, again)
	}
	r := s.Await("", strings.TrimPrefix(path, "/runs/")).Request
	got := fmt.Sprintln(r.MaxPages, *r.Depth, r.Scope, r.Sitemap, r.Include, r.Exclude, r.FullPage, r.SkipDocuments)
	if got != "9 1 path skip [] [evil] true true\n" {
		t.Error(got)
	}
}

func TestAMistakeComesBackWithWhatWasTypedButNoCredential(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	for field, message := range map[string]string{
		"maxPages=0": "page limit must be", "depth=x": "depth must be", "scope=all": "Scope must be",
		"include=%22%3E%3Cb%3E(": "&#34;&gt;&lt;b&gt;(",
	} {
		s.Call("", "POST /runs", "url="+site.URL+"&"+field, asForm).
			Want(http.StatusBadRequest, message, `value="`+site.URL+`"`)
	}
	login := "url=" + strings.Replace(site.URL, "//", "//diver:plankton@", 1)
	page := s.Call("", "POST /runs", login, asForm).Want(http.StatusBadRequest, `role="alert"`).Body
	if strings.Contains(page, "plankton") {
		t.Error("the password came back")
	}
}

func TestNoViewShowsACredentialThatWasTyped(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	path, secret := "/runs/"+s.Crawl(apitest.Admin, site.URL).ID, strings.Repeat("aB3dE5gH7", 4)
	for _, typed := range []string{
		"ghp_" + secret, "krill+ghp%5F" + secret, "ghp%255F" + secret, "https://diver:" + secret + "@example.com/",
	} {
		for _, token := range []string{apitest.Admin, ""} {
			for request, form := range map[string]string{
				"GET " + path + "/search?q=" + typed:                 "",
				"GET " + path + "?reason=" + typed:                   "",
				"GET " + path + "?cursor=0-1&" + typed + "=" + typed: "",
				"GET /runs/ghp_" + secret:                            "",
				"POST /runs":                                         "url=" + site.URL + "&depth=" + typed + "&include=" + typed,
				"POST /auth/token":                                   "token=wrong&next=/?q=" + typed,
			} {
				page := s.Call(token, request, form, asForm, "Accept: text/html").Body
				if strings.Contains(page, secret) || !strings.Contains(page, "<main>") {
					t.Errorf("%s %s: %s", request, form, page)
				}
			}
		}
	}
	s.Call(apitest.Admin, "GET "+path+"/search?q=krill+/dev/null+/home/you+ghp_"+secret, "").
		Want(http.StatusOK, `value="krill /dev/null /home/you REDACTED`, "<mark>")
}

func TestNextLeadsThroughEachPageOfAFilterOnce(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	body := `{"depth":0,"urls":["` + site.URL + `/evil"`
	for n := range 60 {
		body += fmt.Sprintf(`,"%s/page/%d"`, site.URL, n)
	}
	id := all(`"runId":"([^"]+)"`, s.Call("", "POST /v1/runs", body+"]}").Want(http.StatusAccepted).Body)[0]
	s.Await("", id)
	listed, distinct := 0, map[string]bool{}
	for next := []string{"/runs/" + id + "?outcome=accepted"}; next != nil; {
		page := s.Call("", "GET "+next[0], "").Want(http.StatusOK).Body
		for _, row := range all(rows, page) {
			listed, distinct[row] = listed+1, true
		}
		next = all(`href="([^"]+)" rel="next"`, page)
	}
	if listed != 60 || len(distinct) != 60 {
		t.Errorf("%d rows name %d pages", listed, len(distinct))
	}
	s.Call("", "GET /runs/"+id+"?cursor=x", "").Want(http.StatusBadRequest, "cursor")
	s.Call("", "GET /runs/"+id+"/pages/x", "").Want(http.StatusNotFound, "no such page")
}
