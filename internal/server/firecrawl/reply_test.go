package firecrawl_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"baleen/internal/testkit/apitest"
)

func TestAReplyIsBoundedByTheTextOfDuplicatesToo(t *testing.T) {
	site := serving(t, "text/plain", strings.Repeat("A whale sieves krill from the water.\n", 2800))
	s := apitest.Start(t, apitest.Tokens()...)
	var urls, got []string
	for n := range 85 {
		urls = append(urls, fmt.Sprintf("%s/%02d", site, n))
	}
	replies := 0
	for next := s.URL + finish(t, s, "/v2/batch/scrape", batchOf(urls...)); next != ""; replies++ {
		r, size := call(t, s, "GET "+strings.TrimPrefix(next, s.URL), ""), 0
		for _, d := range r.Data {
			got, size = append(got, d.Metadata.SourceURL), size+len(d.Markdown)
		}
		next = r.Next
		if size > 8<<20 || size < 100_000*len(r.Data) {
			t.Errorf("%d documents have %d bytes", len(r.Data), size)
		}
	}
	slices.Sort(got)
	if replies != 2 || !slices.Equal(got, urls) {
		t.Errorf("%d replies have %v", replies, got)
	}
}

// stored returns the files of a store whose path has a part.
func stored(t *testing.T, s *apitest.Server, part string) (paths []string) {
	_ = filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(filepath.ToSlash(path), part) {
			paths = append(paths, path)
		}
		return nil
	})
	if len(paths) == 0 {
		t.Fatalf("no file has %q in its path", part)
	}
	return paths
}

func TestAChangedPageIsWithheldAndCutsOffNoOther(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	job := finish(t, s, "/v2/crawl", withURL(site.URL))
	if err := os.WriteFile(stored(t, s, "/accepted/page-1")[0], []byte(apitest.Canary), 0o600); err != nil {
		t.Fatal(err)
	}
	rows := call(t, s, "GET "+job, "").Data
	for _, d := range rows {
		if changed := d.Metadata.SourceURL == site.URL+"/page/1"; changed != (d.Markdown == "") ||
			changed != (d.Metadata.Error != "") {
			t.Errorf("%+v", d)
		}
	}
	if len(rows) != 4 {
		t.Errorf("%d rows", len(rows))
	}
}

func TestALimitOnALaterPageGetsTheStatusThatTheSDKsRetry(t *testing.T) {
	s := apitest.Start(t, apitest.Tokens("BALEEN_RATE_LIMIT=1")...)
	const job = "GET /v2/crawl/20270102-173547-a1b2c3d4"
	s.Call(apitest.Admin, job, "").Want(http.StatusNotFound)
	s.Call(apitest.Admin, job, "").Want(http.StatusTooManyRequests)
	s.Call(apitest.Admin, job+"?cursor=1-0", "").Want(http.StatusBadGateway)
}

func TestAJobsAddressIsTheOneThatItsCallerUsed(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	r := call(
		t,
		s,
		"POST /v2/crawl",
		withURL(site.URL),
		"Host: crawl.example",
		"X-Forwarded-Proto: https",
		"X-Forwarded-Prefix: /baleen/",
	)
	if r.URL != "https://crawl.example/baleen/v2/crawl/"+r.ID {
		t.Error(r.URL)
	}
	s.Call(apitest.Admin, "GET /v2/crawl/"+r.ID+"?cursor=x", "").Want(http.StatusBadRequest, "cursor")
	s.Call(apitest.Admin, "GET /v2/crawl/"+r.ID+"?skip=1", "").Want(http.StatusBadRequest, "follow next")
}

func TestWhatALimitLeftOutIsNoError(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	job := finish(t, s, "/v2/crawl", withURL(site.URL, `"limit":1`))
	if r, failures := call(
		t,
		s,
		"GET "+job,
		"",
	), call(
		t,
		s,
		"GET "+job+"/errors",
		"",
	); r.Status != "completed" || r.Warning != "" ||
		len(failures.Errors) > 0 {
		t.Errorf("%+v, %+v", r, failures.Errors)
	}
}

func TestAMapThatIsCutShortAddsTheLinksOfAcceptedPages(t *testing.T) {
	site, silent, s := apitest.NewSite(t), apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	s.Call(apitest.Admin, "POST /v2/map", withURL(site.URL+"/evil")).Want(http.StatusForbidden, "PROMPT_INJECTION")
	s.Call(apitest.Admin, "POST /v2/map", withURL(silent.URL+"/held/page", `"timeout":100`)).
		Want(http.StatusRequestTimeout)
	var cancelling sync.WaitGroup
	t.Cleanup(cancelling.Wait)
	cancelling.Go(func() {
		select {
		case <-site.Held:
			for _, active := range call(t, s, "GET /v2/crawl/active", "").Crawls {
				call(t, s, "DELETE /v2/crawl/"+active.ID, "")
			}
		case <-t.Context().Done():
		}
	})
	r := call(t, s, "POST /v2/map", withURL(site.URL+"/held/"))
	if len(r.Links) != 2 || r.Links[1].URL != site.URL+"/held/page" || r.Links[1].Title != "" ||
		!strings.Contains(r.Warning, "may be short") {
		t.Errorf("%+v", r)
	}
}

func TestLinksAreTheWebAddressesThatAReaderCanFollow(t *testing.T) {
	page := serving(
		t,
		"text/html",
		`<main><p>See <a href="/a_(b)?x=1&amp;y=2">one</a>, <a href="/a_(b)?x=1&amp;y=2">again</a> or <a href="mailto:a@example.com">write</a>.</p>
		<pre>[code](https://example.com/code)</pre>`+
			`<table><tr><th>Name<th>Use<tr><td><a href="/cell">two</a><td><code>a|b</code></table></main>`,
	)
	text := serving(t, "text/plain", "This is [no link](https://example.com/).")
	s := apitest.Start(t, apitest.Tokens()...)
	const links = `"formats":["links"]`
	s.Call(apitest.Admin, "POST /v2/scrape", withURL(page, links)).
		Want(http.StatusOK, fmt.Sprintf(`{"links":["%s/a_(b)?x=1&y=2","%[1]s/cell"]`, page))
	s.Call(apitest.Admin, "POST /v2/scrape", withURL(text, links)).Want(http.StatusOK, `{"links":[]`)
}
