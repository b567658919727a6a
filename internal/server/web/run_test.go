package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"baleen/internal/run"
	"baleen/internal/testkit/apitest"
	"baleen/internal/testkit/proc"
)

// start sends a form, and returns the id of the run that it leads to.
func start(s *apitest.Server, path, form string) string {
	location := s.Call("", "POST "+path, form, asForm).Want(http.StatusSeeOther).Header.Get("Location")
	return strings.TrimPrefix(location, "/runs/")
}

func view(s *apitest.Server, path string, texts ...string) string {
	return s.Call("", "GET "+path, "").Want(http.StatusOK, texts...).Body
}

// serve starts a site that has some pages, answers with a status for those that are numbers, and has no others.
func serve(t *testing.T, pages map[string]any) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch page := pages[r.URL.Path].(type) {
		case string:
			fmt.Fprint(w, "<!doctype html><meta charset=utf-8><title>Whales</title><main>", page)
		case int:
			if page == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "600")
			}
			w.WriteHeader(page)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func TestARunsViewHasItsOptionsAndWhatTheyLeftOut(t *testing.T) {
	site := serve(t, map[string]any{
		"/": `<p>Whales are <a href="/a">large</a> and <a href="/old/b">old</a>.`, "/sitemap.xml": 500,
		"/a": `<p>They are <a href="/deep">deep</a> divers.`,
	})
	s := apitest.Start(t, "BALEEN_RETRY_DELAY=1ms")
	id := s.Await("", start(s, "/runs", "url="+site+"&depth=1&exclude=^/old/")).ID
	page := view(s, "/runs/"+id, "1 filtered out, 1 too deep", "<dt>Depth</dt><dd>1</dd>", "<dd>^/old/</dd>")
	view(s, all(`href="([^"]+)">Change the options`, page)[0], `id="options" open`, `value="^/old/"`, `value="`+site)

	id = s.Await("", start(s, "/runs", "url="+site+"&sitemap=only")).ID
	view(s, "/runs/"+id, "/sitemap.xml could not be read: HTTP_ERROR (500)", "<dd>Use only</dd>")
	id = s.Await("", start(s, "/runs", "url="+site+"&maxPages=1")).ID
	view(s, "/runs/"+id, "stopped at its page limit of 1.")
	id = s.Await("", start(s, "/runs", "url="+site+"/missing")).ID
	page = view(s, "/runs/"+id, "Nothing was accepted", "The site has no such page")
	view(s, all(`href="([^"]+)">See the details`, page)[0], "<code>404</code>")
}

func TestARunThatWaitsForASiteSaysWhy(t *testing.T) {
	site, s := serve(t, map[string]any{"/": 429}), apitest.Start(t)
	path := "/runs/" + start(s, "/runs", "url="+site)
	proc.Await(t, "the pause", func() bool { return strings.Contains(view(s, path), "A site answered with HTTP 429") })
}

func TestARunIsCrawledAgainAndDeleted(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	first := s.Await("", start(s, "/runs", "url="+site.URL+"&exclude=evil")).ID
	again := s.Await("", start(s, "/runs/"+first+"/again", "nonce=a"))
	if again.Request.Since != first || again.Counts.Changes[run.Unchanged] != 4 || again.Counts.Blocked != 0 {
		t.Errorf("%+v", again)
	}
	if double := start(s, "/runs/"+first+"/again", "nonce=a"); double != again.ID {
		t.Errorf("a double click started %s too", double)
	}
	s.Call("", "POST /runs/"+first+"/delete", "").Want(http.StatusSeeOther)
	s.Call("", "GET /runs/"+first, "").Want(http.StatusNotFound)

	going := start(s, "/runs", "url="+site.URL+"/held/page")
	s.Call("", "POST /runs/"+going+"/delete", "").Want(http.StatusConflict, "cancel it first", `href="/runs/`+going)
}

func TestPreviousLeadsBackThroughWhatNextShowed(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	var urls []string
	for n := range 120 {
		urls = append(urls, fmt.Sprintf(`"%s/page/%d"`, site.URL, n))
	}
	reply := s.Call("", "POST /v1/runs", `{"depth":0,"urls":[`+strings.Join(urls, ",")+"]}")
	pages := []string{view(s, "/runs/"+s.Await("", apitest.Decode[run.Info](reply).ID).ID, "1–50 of 120")}
	follow := func(page, rel, position string) string {
		return view(s, all(`href="([^"#]+)#pages" rel="`+rel+`"`, page)[0], position)
	}
	pages = append(pages, follow(pages[0], "next", "51–100 of 120"))
	last := follow(pages[1], "next", "101–120 of 120")
	for i, position := range slices.Backward([]string{"1–50", "51–100"}) {
		last = follow(last, "prev", position)
		if !slices.Equal(all(rows, last), all(rows, pages[i])) {
			t.Errorf("the rows %s differ on the way back", position)
		}
	}
}

func TestAHitLeadsToItsPassageInEitherLayoutAndAtAnySize(t *testing.T) {
	filler := func(n int) (text string) {
		for i := range n {
			text += fmt.Sprintf("<p>Sighting %d: %s", i, strings.Repeat("a whale swam past the boat. ", 40))
		}
		return text
	}
	site := serve(t, map[string]any{
		"/small": filler(9) + "<h2>Tusks</h2><p>A narwhal has one.",
		"/large": filler(500) + "<h2>Song</h2><p>A beluga sings.",
	})
	s := apitest.Start(t)
	s.Call("", "GET /search?q=narwhal", "").Want(http.StatusNotFound, "nothing to search yet", `value="narwhal"`)
	s.Await("", start(s, "/runs", "url="+site+"/small&collection=small"))
	id := s.Await("", start(s, "/runs", "url="+site+"/large")).ID
	const hit = `class="row hit" href="([^"#]+)#passage"`

	link := all(hit, view(s, "/search?q=narwhal", "<mark>narwhal</mark>"))[0]
	view(s, link, `<mark id="passage">Tusks`, "<mark>A narwhal has one.</mark>")
	view(s, link+"&source", "<mark id=\"passage\">## Tusks")
	view(s, all(hit, view(s, "/search?q=beluga"))[0], "over 512 KiB", `<mark id="passage">## Song`)
	view(s, "/search?q=beluga&in=small", "No passage has these words")
	s.Call("", "GET /runs/"+id+"/search?q==>", "").Want(http.StatusBadRequest, `value="=&gt;"`, "Give a word")
	if page := view(s, strings.Replace(link, "end=", "end=99", 1)); strings.Contains(page, "<mark") {
		t.Error("a passage past the end is marked")
	}
}

func TestACallInARightToLeftExcerptKeepsItsBrackets(t *testing.T) {
	site, s := serve(t, map[string]any{"/": "<p>הפונקציה foo() מחזירה ערך."}), apitest.Start(t)
	id := s.Await("", start(s, "/runs", "url="+site)).ID
	view(s, "/runs/"+id+"/search?q=foo", `<span dir="rtl">`, "<mark>foo</mark>()\u200e")
}

func TestAnExcerptStartsAParagraphWhereItsDirectionChanges(t *testing.T) {
	site := serve(t, map[string]any{
		"/": "<p>הלווייתן שר.<table><tr><th>שם<th>מספר<tr><td>אחד<td>42</table><p>The whale sings.<pre>sing(1);</pre><p>זה הסוף.",
	})
	s := apitest.Start(t)
	page := view(s, "/runs/"+s.Await("", start(s, "/runs", "url="+site)).ID+"/search?q=whale")
	got := strings.Fields(strings.Join(all(`(?s)<span dir=(.*?)</span>`, page), " "))
	want := `"rtl"> הלווייתן שר. שם מספר אחד 42 "ltr"> The <mark>whale</mark> sings. <code>sing(1); </code> "rtl"> זה הסוף.`
	if !slices.Equal(got, strings.Fields(want)) {
		t.Error(got)
	}
}

func TestARecrawlListsItsPagesByChange(t *testing.T) {
	var visits atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, `<!doctype html><p>Read <a href="/news">the news</a>.`)
		case "/news":
			fmt.Fprintf(w, "<!doctype html><p>We saw %d whales.", visits.Add(1))
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(site.Close)
	s := apitest.Start(t)
	first := s.Await("", start(s, "/runs", "url="+site.URL)).ID
	path := "/runs/" + s.Await("", start(s, "/runs/"+first+"/again", "")).ID
	if tabs := all(`href="\?change=(\w+)`, view(s, path)); !slices.Equal(tabs, []string{"changed"}) {
		t.Errorf("the run offers %v", tabs)
	}
	if listed := all(rows, view(s, path+"?change=changed", "/news · changed")); len(listed) != 1 {
		t.Errorf("the view lists %v", listed)
	}
	reply := s.Call("", "GET /v1"+path+"/pages?change=changed", "").Want(http.StatusOK)
	if changes := all(`"change":"(\w+)"`, reply.Body); !slices.Equal(changes, []string{"changed"}) {
		t.Errorf("the API lists %v", changes)
	}
}

func TestABlockedPageSuggestsNoSignInWhereThereIsNone(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	id := s.Await("", start(s, "/runs", "url="+site.URL+"/evil")).ID
	view(s, all(rows, view(s, "/runs/"+id))[0], "To read the flagged text, run <code>baleen review "+id)
}

func TestABrowserGetsAPageOrARedirectAtAnyAddress(t *testing.T) {
	s := apitest.Start(t, apitest.Tokens()...)
	const browser, id = "Accept: text/html", "20200101-000000-00000000"
	for from, to := range map[string]string{
		"/runs": "/", "/runs/": "/runs", "/auth/token": "/", "/collections": "/", "/search/?q=a": "/search?q=a",
		"/runs/" + id + "/": "/runs/" + id, "/runs/" + id + "/review": "/runs/" + id,
		"/%2Felsewhere.localhost/": "/%2Felsewhere.localhost", "/%5Celsewhere.localhost/": "/%5Celsewhere.localhost",
	} {
		if got := s.Call("", "GET "+from, "", browser).Want(http.StatusSeeOther).Header.Get("Location"); got != to {
			t.Errorf("%s leads to %s", from, got)
		}
	}
	s.Call("", "GET /nowhere", "", browser).Want(http.StatusNotFound, "no page at this address")
	s.Call("", "GET /nowhere", "").Want(http.StatusNotFound, `"code":"not_found"`)
	s.Call("", "GET /v1/nowhere/", "", browser).Want(http.StatusNotFound, `"code":"not_found"`)
	s.Call("", "POST /runs/"+id+"/cancel", "").
		Want(http.StatusUnauthorized, "was not cancelled", `name="next" value="/runs/`+id+`"`)
}
