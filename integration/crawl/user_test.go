package crawl

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"baleen/internal/run"
	"baleen/internal/testkit/binaries"
)

// user runs the baleen command on a store of their own.
type user struct {
	t     *testing.T
	store string
	env   []string
	// seen is all that the commands have printed.
	seen strings.Builder
}

func newUser(t *testing.T, env ...string) *user {
	store := filepath.Join(t.TempDir(), "runs")
	return &user{t: t, store: store, env: append([]string{
		"BALEEN_STORE_DIR=" + store, "BALEEN_ALLOW_CIDRS=127.0.0.1/32", "BALEEN_HOST_RPS=0", "BALEEN_RETRY_DELAY=10ms",
		"BALEEN_SCANNER_TIMEOUT=1m", "BALEEN_CONNECT_TIMEOUT=1m", "BALEEN_REQUEST_TIMEOUT=2m",
		"TMPDIR=" + t.TempDir(), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
	}, env...)}
}

type printed struct {
	stdout, stderr string
	code           int
}

func (u *user) run(args ...string) printed {
	u.t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(u.t.Context(), binaries.Path(u.t, "baleen"), args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = u.env, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		u.t.Fatal(err)
	}
	u.seen.WriteString(stdout.String() + stderr.String())
	return printed{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (u *user) crawl(args ...string) *stored {
	u.t.Helper()
	out := u.run(append([]string{"crawl", "--json"}, args...)...)
	var info run.Info
	if err := json.Unmarshal([]byte(out.stdout), &info); err != nil {
		u.t.Fatalf("crawl %q: %v: %+v", args, err, out)
	}
	s := readRun(u.t, u.store, info.ID)
	s.exitCode = out.code
	if (out.code == 0) != (s.Counts.Accepted > s.Counts.Stale) {
		u.t.Errorf("exit code %d with %d pages accepted: %s", out.code, s.Counts.Accepted, out.stderr)
	}
	return s
}

// crawlSite is the shortest way: a new user crawls a new site from its root.
func crawlSite(t *testing.T, r routes, flags ...string) (*site, *stored) {
	t.Helper()
	s := newSite(t, r)
	return s, newUser(t).crawl(append(flags, s.URL)...)
}

// stored is a run that has ended, as read from its objects.
type stored struct {
	run.Info
	t        *testing.T
	objects  map[string]string
	records  []run.Record
	exitCode int
}

func readRun(t *testing.T, store, id string) *stored {
	t.Helper()
	return checkRun(t, readTree(t, filepath.Join(store, id)))
}

// checkRun holds every run to the promise of one record for each URL, and one object for each accepted page.
func checkRun(t *testing.T, objects map[string]string) *stored {
	t.Helper()
	s := &stored{t: t, objects: objects}
	must(t, json.Unmarshal([]byte(objects[run.InfoKey]), &s.Info))
	ids, pages := map[run.PageID]bool{}, 0
	for line := range strings.Lines(objects[run.ManifestKey]) {
		var r run.Record
		must(t, json.Unmarshal([]byte(line), &r))
		s.records, ids[r.ID] = append(s.records, r), true
		if _, whole := run.DecodePage(&r, []byte(objects[r.Key])); r.Outcome == run.Accepted && !whole {
			t.Errorf("%q does not match the record of %s", r.Key, r.URL)
		}
	}
	for key := range objects {
		if strings.HasPrefix(key, run.AcceptedPrefix) {
			pages++
		}
	}
	if !s.Ended() || len(ids) != len(s.records) || len(ids) != s.Counts.Admitted || pages != s.Counts.Accepted {
		t.Errorf(
			"%s with %d records for %d URLs, and %d pages; counts: %+v",
			s.Status,
			len(s.records),
			len(ids),
			pages,
			s.Counts,
		)
	}
	return s
}

// readTree returns the files under a folder by their slash-separated names.
func readTree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func uriOf(address string) string { return "/" + strings.SplitN(address, "/", 4)[3] }

// record finds a record by its URL, or by its path and query.
func (s *stored) record(address string) run.Record {
	s.t.Helper()
	at := slices.IndexFunc(s.records, func(r run.Record) bool { return r.URL == address || uriOf(r.URL) == address })
	if at < 0 {
		s.t.Fatalf("no record of %s in %v", address, s.outcomes())
	}
	return s.records[at]
}

func (s *stored) markdown(address string) string {
	s.t.Helper()
	_, markdown, _ := strings.Cut(s.objects[s.record(address).Key], "\n---\n")
	return markdown
}

// pages returns the accepted Markdown by key.
func (s *stored) pages() map[string]string {
	pages := map[string]string{}
	for _, r := range s.records {
		if r.Outcome == run.Accepted {
			pages[r.Key] = s.markdown(r.URL)
		}
	}
	return pages
}

// outcomes gives for each path and query its reason, or else its outcome.
type outcomes map[string]string

func (s *stored) outcomes() outcomes {
	all := outcomes{}
	for _, r := range s.records {
		if all[uriOf(r.URL)] = string(r.Outcome); r.Reason != "" {
			all[uriOf(r.URL)] = string(r.Reason)
		}
	}
	return all
}

// want checks that the run has these records and no others.
func (s *stored) want(others outcomes, accepted ...string) {
	s.t.Helper()
	want := outcomes{}
	for _, uri := range accepted {
		want[uri] = string(run.Accepted)
	}
	maps.Copy(want, others)
	if got := s.outcomes(); !maps.Equal(got, want) {
		s.t.Errorf("records:\n got %v\nwant %v", got, want)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.2000s", part, text)
		}
	}
}

// wantNowhere looks for a word, in any case, in the names and the contents of some places.
func wantNowhere(t testing.TB, word string, places map[string]string) {
	t.Helper()
	for name, content := range places {
		all := strings.ToLower(name + "\n" + content)
		if at := strings.Index(all, strings.ToLower(word)); at >= 0 {
			t.Errorf("%s has %q: %s", name, word, all[max(0, at-150):min(len(all), at+100)])
		}
	}
}

// traces returns all that the user's commands have stored and printed.
func (u *user) traces() map[string]string {
	places := readTree(u.t, u.store)
	places["the output"] = u.seen.String()
	return places
}
