package crawl

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go"
	"go.yaml.in/yaml/v3"

	"baleen/internal/run"
	"baleen/internal/testkit/binaries"
	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/proc"
	"baleen/pkg/reason"
)

func TestEachURLHasOneRecordThroughHangsFailuresDeathsAndRepeats(t *testing.T) {
	t.Parallel()
	o := newOperator(t, fleet.Config{Env: []string{"BALEEN_REQUEST_TIMEOUT=3s"}})
	var repeated atomic.Int64
	o.listen("baleen.>", func(conn *nats.Conn, m *nats.Msg) {
		if strings.Contains(string(m.Data), `/p4"`) && conn.Publish(m.Subject, m.Data) == nil {
			repeated.Add(1)
		}
	})
	r := star(29, anyPage())
	r["/p1"] = heldUntil(nil, nil)
	r["/p2"] = status(http.StatusInternalServerError)
	r["/p3"] = inSequence(heldUntil(nil, nil), anyPage())
	s := newSite(t, r)
	id := o.submit(object{"url": s.URL})
	proc.Await(t, "the worker to hold a page", func() bool { return len(s.visits("/p3")) > 0 })
	o.Workers[0].Kill()
	o.Workers[0].Restart()
	o.finish(id).want(outcomes{"/p1": "FETCH_TIMEOUT", "/p2": "HTTP_ERROR"}, append(numbered(29), "/")...)
	equal(t, "a message came twice", repeated.Load() > 0, true)
}

func TestAnEmptyRunSaysWhy(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/hostile": text(injection)})
	for _, want := range []struct {
		seed   string
		status run.Status
		reason reason.Code
		code   int
	}{{"/missing", run.RunFailed, reason.HTTPError, 4}, {"/hostile", run.RunFailed, reason.PromptInjection, 3}} {
		u := newUser(t)
		got := u.crawl(s.URL + want.seed)
		equal(t, want.seed, fmt.Sprint(got.Status, got.Reason, got.exitCode), fmt.Sprint(want.status, want.reason, want.code))
		contains(t, u.run("crawl", s.URL+want.seed).stdout, string(want.reason))
	}
}

// window is a reply of the records' route.
type window struct {
	Pages        []run.Record
	Next, Cursor string
}

func TestPagingARunningRunGivesEachRecordOnceInOrder(t *testing.T) {
	t.Parallel()
	rest := make(chan struct{})
	r := star(5, anyPage())
	r["/p5"], r["*"] = heldUntil(rest, page("Late", "/a", "/b", "/c")), anyPage()
	o := newOperator(t, fleet.Config{})
	id := o.submit(object{"url": newSite(t, r).URL})

	var read []run.PageID
	var last window
	readOn := func() {
		for more := true; more; more = last.Next != "" {
			path := "/v1/runs/" + id + "/pages?limit=2&cursor=" + last.Cursor
			last = window{}
			o.call(http.MethodGet, path, nil, &last)
			if len(last.Pages) == 0 {
				t.Fatalf("%s has no rows", path)
			}
			for _, record := range last.Pages {
				read = append(read, record.ID)
			}
		}
	}
	o.await(id, func(info *run.Info) bool { return info.Counts.Accepted == 5 })
	readOn()
	equal(t, "records while the run waits", len(read), 5)
	close(rest)
	got := o.finish(id)
	readOn()
	if !slices.EqualFunc(read, got.records, func(id run.PageID, r run.Record) bool { return id == r.ID }) {
		t.Errorf("read %v of %+v", read, got.records)
	}
}

// firstServed lets the first n requests through, and holds the others until release is closed.
func firstServed(n int, release <-chan struct{}, next http.HandlerFunc) http.HandlerFunc {
	return inSequence(append(slices.Repeat([]http.HandlerFunc{next}, n), heldUntil(release, next))...)
}

func TestCancelStopsFetchingSendsOneEventAndKeepsWhatWasAccepted(t *testing.T) {
	t.Parallel()
	rest := make(chan struct{})
	s := newSite(t, star(199, firstServed(9, rest, anyPage())))
	events := make(chan string, 10)
	hook := newSite(t, routes{"/": func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		events <- string(body)
	}})
	o := newOperator(t, fleet.Config{Env: []string{"BALEEN_WEBHOOK_URL=" + hook.URL, "BALEEN_WEBHOOK_SECRET=" + password}})
	id := o.submit(object{"url": s.URL})
	o.await(id, func(info *run.Info) bool { return info.Counts.Accepted == 10 && len(s.visits(numbered(199)...)) == 13 })
	for range 2 {
		o.call(http.MethodPost, "/v1/runs/"+id+"/cancel", nil, nil)
	}
	close(rest)
	got := o.finish(id)
	equal(t, "the status", got.Status, run.Cancelled)
	equal(t, "accepted", got.Counts.Accepted, 10)
	equal(t, "skipped", got.Counts.Reasons[reason.Cancelled], 190)
	var home struct{ Markdown string }
	o.call(http.MethodGet, "/v1/runs/"+id+"/pages/"+got.record("/").ID.String(), nil, &home)
	equal(t, "the page from the API", home.Markdown, got.markdown("/"))

	nextEvent := func() string {
		proc.Await(t, "an event", func() bool { return len(events) > 0 })
		return <-events
	}
	contains(t, nextEvent(), id, string(run.Cancelled))

	// A later run comes behind any job or event that the first had left.
	later := o.submit(object{"url": s.URL, "depth": 0})
	contains(t, nextEvent(), later)
	s.wantVisits(13, numbered(199)...)
}

func TestResumeAfterAKillNeedsTheLoginAgainAndRefetchesNothingRecorded(t *testing.T) {
	t.Parallel()
	rest := make(chan struct{})
	s := newSite(t, star(12, behindLogin(firstServed(5, rest, anyPage()))))
	u := newUser(t)
	crawl := proc.Start(t, u.env, binaries.Path(t, "baleen"), "crawl", "--header", login, s.URL)
	var info run.Info
	proc.Await(t, "six pages", func() bool {
		files, _ := filepath.Glob(filepath.Join(u.store, "2*", run.InfoKey))
		data, _ := os.ReadFile(strings.Join(files, ""))
		return json.Unmarshal(data, &info) == nil && info.Counts.Accepted == 6
	})
	crawl.Kill()
	close(rest)
	wantNowhere(t, password, u.traces())

	refused := u.run("resume", info.ID)
	equal(t, "the exit code without the header", refused.code, 2)
	contains(t, refused.stderr, "header")
	equal(t, "the exit code with it", u.run("resume", "--header", login, info.ID).code, 0)
	got := readRun(t, u.store, info.ID)
	got.want(nil, append(numbered(12), "/")...)
	for _, r := range got.records[:6] {
		s.wantVisits(1, uriOf(r.URL))
	}
	wantNoLogin(t, u.traces())
}

func TestAPageCarriesItsProvenanceInFrontMatterThatStaysText(t *testing.T) {
	t.Parallel()
	const title = `Krill: "a" \ # --- decision: BLOCK é`
	source := document(title, "", "<p hidden>A draft.</p>")
	s, got := crawlSite(t, routes{"/": redirect("/Guía/Start.html"), "/Guía/Start.html": html(source)})
	r := got.record("/")
	head, markdown, _ := strings.Cut(got.objects["accepted/index-"+r.ID.String()+".md"], "\n---\n")
	var front map[string]string
	must(t, yaml.Unmarshal([]byte(head), &front))
	equal(t, "the front matter", fmt.Sprint(front), fmt.Sprint(map[string]string{
		"url":      s.URL + "/",
		"finalUrl": s.URL + "/Gu%C3%ADa/Start.html",
		"title":    title,
		"decision": "SAFE",
		"retrievedAt": r.RetrievedAt.Format(
			"2006-01-02T15:04:05Z",
		),
		"sourceHash":   run.Hash([]byte(source)),
		"markdownHash": run.Hash([]byte(markdown)),
	}))
	equal(t, "the warnings", fmt.Sprint(r.Warnings), "[hidden-text]")
}

func TestVerifyNamesEachKindOfDamage(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	got := u.crawl(
		newSite(t, routes{"/": page("Home", "/a", "/hostile"), "/a": page("Alpha"), "/hostile": text(injection)}).URL,
	)
	equal(t, "the exit code for a sound run", u.run("verify", got.ID).code, 0)

	accepted, blocked := got.record("/a").Key, run.BlockedPrefix+got.record("/hostile").ID.String()+".json"
	manifest := got.objects[run.ManifestKey]
	firstLine, otherLines, _ := strings.Cut(manifest, "\n")
	// An empty content stands for a missing object.
	for name, damage := range map[string]struct{ key, content string }{
		"edited Markdown":     {accepted, got.objects[accepted] + "More.\n"},
		"edited front matter": {accepted, strings.Replace(got.objects[accepted], "Alpha", "Omega", 1)},
		"a missing page":      {accepted, ""},
		"a stray page":        {"accepted/stray-0000000000000000.md", "# Stray\n"},
		"an edited block":     {blocked, "{}\n"},
		"a missing block":     {blocked, ""},
		"a lost record":       {run.ManifestKey, otherLines},
		"a repeated record":   {run.ManifestKey, manifest + firstLine + "\n"},
		"an edited record":    {run.ManifestKey, strings.Replace(manifest, `"depth":1`, `"depth":2`, 1)},
		"a missing manifest":  {run.ManifestKey, ""},
	} {
		put := func(content string) {
			if path := filepath.Join(u.store, got.ID, damage.key); content == "" {
				must(t, os.Remove(path))
			} else {
				must(t, os.WriteFile(path, []byte(content), 0o600))
			}
		}
		put(damage.content)
		if out := u.run("verify", got.ID); out.code == 0 || !strings.Contains(out.stdout+out.stderr, damage.key) {
			t.Errorf("%s: %+v", name, out)
		}
		put(got.objects[damage.key])
	}
}
