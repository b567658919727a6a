package formats

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"baleen/internal/ops/search"
	"baleen/internal/run"
	"baleen/internal/testkit/binaries"
)

// storedOrigin is where the site was when the runs were stored. No test connects to it.
const storedOrigin = "http://127.0.0.1:43339"

// outcomes are those of a whole crawl of the site.
var outcomes = map[string]run.Outcome{
	"/": run.Accepted, "/diet.html": run.Accepted, "/songs.html": run.Accepted, "/calves.html": run.Accepted,
	"/copy.html": run.Duplicate, "/hostile.html": run.Blocked, "/missing.html": run.Failed, "/private.html": run.Skipped,
}

func TestAnEndedRunIsVerifiedAndSearchedAsItWasStored(t *testing.T) {
	s := copyStore(t, "ended", storedOrigin)
	s.wantComplete(s.runID)
	s.wantHit("melody", "/songs.html", "Humpbacks repeat one melody for hours.")
	s.baleen("cite", s.runID, storedOrigin+"/copy.html", "feed on krill")
}

func TestAKilledRunIsSearchedAsItWasStored(t *testing.T) {
	s := copyStore(t, "killed", storedOrigin)
	s.wantHit("krill", "/diet.html", "Blue whales feed on krill")
}

func TestResumingAKilledRunFetchesOnlyWhatHasNoRecord(t *testing.T) {
	site := startSite(t, readTree(t, "testdata/site"))
	s := copyStore(t, "killed", site.URL)
	s.baleen("resume", s.runID)
	s.wantComplete(s.runID)
	s.wantHit("krill", "/diet.html", "Blue whales feed on krill")
	s.wantHit("mother", "/calves.html", "A calf stays with its mother")
	if got := site.pagesRequested(); !slices.Equal(got, []string{"/songs.html", "/calves.html"}) {
		t.Errorf("fetched %q", got)
	}
}

func TestARecrawlMarksWhatChangedSinceAStoredRun(t *testing.T) {
	for _, name := range []string{"ended", "killed"} {
		t.Run(name, func(t *testing.T) {
			files := readTree(t, "testdata/site")
			files["index.html"] = bytes.Replace(files["index.html"], []byte("southern"), []byte("northern"), 1)
			s := copyStore(t, name, startSite(t, files).URL)
			if name == "killed" {
				s.baleen("resume", s.runID)
			}
			var info run.Info
			must(t, json.Unmarshal(s.baleen("crawl", "--since", s.runID, "--json"), &info))
			records := s.wantComplete(info.ID)
			for path, want := range map[string]string{"/": "changed", "/diet.html": "unchanged", "/calves.html": "unchanged"} {
				if got := string(records[path].Change); got != want {
					t.Errorf("%s is %q, want %q", path, got, want)
				}
			}
		})
	}
}

// store is a copy of a stored folder, which holds one run.
type store struct {
	t                  *testing.T
	dir, runID, origin string
}

// copyStore copies a store, and moves its run to the origin of the test's site. That replaces the origin in each URL,
// and each page id, which is a hash of its URL. With storedOrigin no byte changes.
func copyStore(t *testing.T, name, origin string) *store {
	replacements := []string{storedOrigin, origin}
	for _, path := range append(slices.Collect(maps.Keys(outcomes)), "/robots.txt", "/llms.txt", "/sitemap.xml") {
		replacements = append(replacements, shortHash([]byte(storedOrigin+path)), shortHash([]byte(origin+path)))
	}
	replacer := strings.NewReplacer(replacements...)

	s := &store{t: t, dir: t.TempDir(), origin: origin}
	moved := fstest.MapFS{}
	for key, data := range readTree(t, filepath.Join("testdata", "format1", name)) {
		moved[replacer.Replace(key)] = &fstest.MapFile{Data: []byte(replacer.Replace(string(data)))}
		if id, ok := strings.CutSuffix(key, "/run.json"); ok {
			s.runID = id
		}
	}
	must(t, os.CopyFS(s.dir, moved))
	return s
}

// baleen runs a command that must succeed, and returns its standard output.
func (s *store) baleen(args ...string) []byte {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(s.t.Context(), binaries.Path(s.t, "baleen"), args...)
	cmd.Stderr = &stderr
	cmd.Env = []string{
		"BALEEN_STORE_DIR=" + s.dir, "BALEEN_HOST_RPS=0", "BALEEN_SCANNER_TIMEOUT=1m",
		"TMPDIR=" + s.t.TempDir(), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
	}
	if s.origin != storedOrigin {
		cmd.Env = append(cmd.Env, "BALEEN_ALLOW_CIDRS=127.0.0.1/32")
	}
	stdout, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("baleen %q: %v\n%s%s", args, err, stdout, &stderr)
	}
	return stdout
}

// wantComplete checks that a run has ended, verifies, and has one record for each URL. It returns them by path.
func (s *store) wantComplete(runID string) map[string]run.Record {
	s.t.Helper()
	var info run.Info
	must(s.t, json.Unmarshal(s.baleen("status", runID, "--json"), &info))
	if info.Status != run.Complete || info.Counts.Admitted != len(outcomes) {
		s.t.Errorf("the run is %s, with %+v", info.Status, info.Counts)
	}
	s.baleen("verify", runID)

	records := map[string]run.Record{}
	for line := range bytes.Lines(s.baleen("inspect", runID, "--json")) {
		var record run.Record
		must(s.t, json.Unmarshal(line, &record))
		records[strings.TrimPrefix(record.URL, s.origin)] = record
	}
	if !maps.EqualFunc(records, outcomes, func(r run.Record, want run.Outcome) bool { return r.Outcome == want }) {
		s.t.Errorf("got the records %+v, want %v", records, outcomes)
	}
	return records
}

func (s *store) wantHit(query, path, text string) {
	s.t.Helper()
	var results search.Results
	must(s.t, json.Unmarshal(s.baleen("find", s.runID, query, "--json"), &results))
	if len(results.Hits) != 1 || results.Hits[0].URL != s.origin+path || !strings.Contains(results.Hits[0].Text, text) {
		s.t.Errorf("%q found %+v, want %q at %s", query, results.Hits, text, path)
	}
}

// site serves files with the ETags that the stored runs have.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	pages []string
}

func startSite(t *testing.T, files map[string][]byte) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, isPage := outcomes[r.URL.Path]; isPage {
			s.mu.Lock()
			s.pages = append(s.pages, r.URL.Path)
			s.mu.Unlock()
		}
		name := cmp.Or(r.URL.Path[1:], "index.html")
		body, found := files[name]
		if !found {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("ETag", `"`+shortHash(body)+`"`)
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(body))
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) pagesRequested() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.pages)
}

// readTree returns the files under a folder by their slash-separated names.
func readTree(t *testing.T, dir string) map[string][]byte {
	files := map[string][]byte{}
	tree := os.DirFS(dir)
	must(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files[name], err = fs.ReadFile(tree, name)
		return err
	}))
	return files
}

func shortHash(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
