package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"mime"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"baleen/internal/run/outline"
	"baleen/tools/corpus"
)

const (
	questionsFile = "questions.jsonl"
	firstHits     = 5
)

// manuals has the folder of each manual, below the usr/share/doc of its Debian 12 package.
var manuals = map[string]string{
	"apache": "apache2-doc/manual", "django": "python-django-doc/html", "postgresql": "postgresql-doc-15/html",
	"python": "python3.11/html", "sqlite": "sqlite3",
}

// question is model-written, with the sections that answer it, each as PAGE or PAGE#ANCHOR.
type question struct {
	Manual, Set, Question string
	Answers               []string
}

// hit is a passage that Baleen found.
type hit struct {
	RunID, PageID, URL, Text string
	Offset                   int
}

// search asks each question of its own manual's run, and of all five runs together.
func (b *bench) search(docs string) error {
	questions, err := corpus.ReadRows[question](questionsFile)
	if err != nil {
		return err
	}
	out, runs := filepath.Join(b.dir, "runs"), map[string]string{}
	for name, folder := range manuals {
		runs[name], err = b.crawlManual(filepath.Join(docs, folder), out)
		if err != nil {
			return err
		}
	}
	api, stop, err := b.serve(out)
	if err != nil {
		return err
	}
	defer stop()
	asked, answered := map[string]int{}, map[string]int{}
	for _, q := range questions {
		for group, in := range map[string]string{q.Set + ", one manual": runs[q.Manual], q.Set + ", all five": ""} {
			found, err := isAnswered(api, q, in, runs[q.Manual])
			if err != nil {
				return err
			}
			asked[group]++
			if found {
				answered[group]++
			}
		}
	}
	for _, group := range slices.Sorted(maps.Keys(asked)) {
		b.printf("%-22s%3d of %d in the first %d hits", group, answered[group], asked[group], firstHits)
	}
	return nil
}

// crawlManual follows a folder's symbolic links, which make Apache's copies, and leaves each page to name its charset.
func (b *bench) crawlManual(folder, out string) (runID string, _ error) {
	files := os.DirFS(folder)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, err := fs.ReadFile(files, strings.TrimPrefix(r.URL.Path, "/"))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", strings.TrimSuffix(mime.TypeByExtension(path.Ext(r.URL.Path)), "; charset=utf-8"))
		_, _ = w.Write(page)
	}))
	defer server.Close()
	crawl := b.command("crawl", server.URL+indexPath, "--include", `\.html$`, "--out", out, "--json")
	output, err := crawl.Output()
	if err != nil {
		return "", fmt.Errorf("crawling %s: %w", folder, err)
	}
	var run struct{ RunID string }
	err = json.Unmarshal(output, &run)
	return run.RunID, err
}

// serve starts a server, which keeps its indexes from query to query, and returns the address of its API.
func (b *bench) serve(out string) (api string, stop func(), _ error) {
	free := httptest.NewServer(nil)
	free.Close()
	server := b.command("serve", "--listen", free.Listener.Addr().String(), "--out", out)
	server.Env = append(server.Env, "BALEEN_SEARCH_CACHE=1GiB", "HOME="+b.dir)
	if err := server.Start(); err != nil {
		return "", nil, err
	}
	stop = func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	for range 600 {
		if getJSON(free.URL+"/v1/me", new(struct{})) == nil {
			return free.URL + "/v1", stop, nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	stop()
	return "", nil, errors.New("baleen serve does not answer")
}

func isAnswered(api string, q question, in, ownRun string) (bool, error) {
	var results struct{ Hits []hit }
	query := url.Values{"q": {q.Question}, "in": {in}, "limit": {strconv.Itoa(firstHits)}}
	if err := getJSON(api+"/find?"+query.Encode(), &results); err != nil {
		return false, err
	}
	for _, hit := range results.Hits {
		for _, answer := range q.Answers {
			file, anchor, _ := strings.Cut(answer, "#")
			if hit.RunID != ownRun || !strings.HasSuffix(hit.URL, "/"+file) {
				continue
			}
			var page struct{ Markdown, Language string }
			if err := getJSON(api+"/runs/"+hit.RunID+"/pages/"+hit.PageID, &page); err != nil {
				return false, err
			}
			start, end, _ := outline.Find(page.Markdown, anchor)
			inSection := anchor == "" || hit.Offset < end && start < hit.Offset+len(hit.Text)
			if inSection && (page.Language == "" || page.Language == "en") { // a translation is no answer
				return true, nil
			}
		}
	}
	return false, nil
}

func getJSON(address string, reply any) error {
	response, err := http.Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s: %s", address, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(reply)
}
