package crawl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"baleen/internal/run"
)

// twoRuns returns a user with a sound run, and a newer one that the test may damage.
func twoRuns(t *testing.T) (u *user, older, newer *stored) {
	t.Parallel()
	u = newUser(t)
	address := newSite(t, routes{"/": page("Home", "/a"), "/a": page("Alpha")}).URL
	older = u.crawl(address)
	time.Sleep(time.Until(older.CreatedAt.Add(time.Second))) // ids sort by the second
	return u, older, u.crawl(address)
}

// replace overwrites an object of a run. An empty content removes it.
func (u *user) replace(s *stored, key, content string) {
	path := filepath.Join(u.store, s.ID, key)
	must(u.t, os.Remove(path))
	if content != "" {
		must(u.t, os.WriteFile(path, []byte(content), 0o600))
	}
}

func (u *user) wantDeleted(newer, older *stored) {
	u.t.Helper()
	contains(u.t, u.run("delete", "latest").stdout, "Deleted run "+newer.ID)
	listed := u.run("runs").stdout
	if strings.Contains(listed, newer.ID) || !strings.Contains(listed, older.ID) {
		u.t.Errorf("after the deletion: %s", listed)
	}
}

func TestWhatDerivesFromTheJournalIsReadFromItAndRebuilt(t *testing.T) {
	u, older, newer := twoRuns(t)
	info, manifest := newer.objects[run.InfoKey], newer.objects[run.ManifestKey]
	firstLine, _, _ := strings.Cut(manifest, "\n")
	for _, damage := range []struct{ key, content string }{
		{run.InfoKey, info[:len(info)/2]}, {run.InfoKey, "{}"}, {run.InfoKey, ""},
		{run.ManifestKey, manifest[:len(manifest)-20]}, {run.ManifestKey, firstLine + "\n"}, {run.ManifestKey, ""},
	} {
		u.replace(newer, damage.key, damage.content)
		if damage.key == run.InfoKey {
			contains(t, u.run("runs").stdout, newer.ID+"  COMPLETE (damaged)")
		}
		contains(t, u.run("inspect", "latest", newer.record("/a").ID.String()).stdout, "Alpha")
		verified := u.run("verify", "latest")
		equal(t, "the exit code", verified.code, 1)
		contains(t, verified.stdout, damage.key, "rebuilt from the journal", "1 fault", newer.ID)
		equal(t, damage.key, readTree(t, filepath.Join(u.store, newer.ID))[damage.key], newer.objects[damage.key])
	}
	u.replace(newer, run.InfoKey, info[:len(info)/2])
	u.wantDeleted(newer, older)
}

func TestARunThatCannotBeReadIsListedForItsTenantAndCanBeDeleted(t *testing.T) {
	u, older, newer := twoRuns(t)
	u.replace(newer, run.InfoKey, "{")
	u.replace(newer, "journal/0000000000.json", "{")
	contains(t, u.run("runs").stdout, newer.ID+"  DAMAGED")
	contains(t, u.run("status", "latest").stdout, "journal/0000000000.json")
	equal(t, "the exit code of verify", u.run("verify", "latest").code, 1)
	contains(t, u.run("delete", "--tenant", "other", newer.ID).stderr, "there is no run")
	u.wantDeleted(newer, older)
}

func TestAnUnfinishedRunWithAGapInItsJournalSaysSoAndCanBeDeleted(t *testing.T) {
	u, older, newer := twoRuns(t)
	running := strings.Replace(newer.objects[run.InfoKey], "COMPLETE", "RUNNING", 1)
	journal := filepath.Join(u.store, newer.ID, run.JournalPrefix)
	must(t, os.Rename(filepath.Join(journal, "0000000001.json"), filepath.Join(journal, "0000000099.json")))
	contains(t, u.run("inspect", "latest").stderr, "the run is damaged")
	for _, command := range []string{"verify", "resume", "cancel"} {
		u.replace(newer, run.InfoKey, running)
		out := u.run(command, "latest")
		contains(t, out.stdout+out.stderr, "journal/0000000001.json is missing")
	}
	contains(t, u.run("runs").stdout, newer.ID+"  DAMAGED")
	u.replace(newer, run.InfoKey, running)
	u.wantDeleted(newer, older)
}
