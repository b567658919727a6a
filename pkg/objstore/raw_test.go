package objstore_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"baleen/pkg/objstore"
)

func TestRawPagesMustLieApartFromRunsInAFolderOfTheRightName(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("runs/inner", 0o755))
	must(t, os.Mkdir("renamed", 0o755))
	symlink(t, "runs/inner", "into-runs")
	symlink(t, "../runs", "renamed/private-audit")
	symlink(t, "later", "dangling")
	for _, c := range []struct{ dir, runs, want string }{
		{"private-audit", "runs", ""},
		{"private-audit/", "", ""},
		{"new/private-audit", "new/runs", ""},
		{"runs-2/private-audit", "runs", ""},
		{"audit", "runs", "must be named"},
		{"renamed/private-audit", "", "must be named"},
		{"private-audit", "private-audit", "apart"},
		{"private-audit", ".", "apart"},
		{"runs/private-audit", "runs", "apart"},
		{"private-audit", "private-audit/a/runs", "apart"},
		{"into-runs/private-audit", "runs", "apart"},
		{"runs/inner/private-audit", "into-runs", "apart"},
		{"later/private-audit", "dangling", "link to nothing"},
	} {
		t.Run(c.dir+" and "+c.runs, func(t *testing.T) {
			if _, err := objstore.OpenRaw(c.dir, c.runs); c.want == "" {
				must(t, err)
			} else {
				wantMessage(t, err, c.want)
			}
		})
	}
	wantEntries(t, ".", "dangling", "into-runs", "renamed", "runs")
}

func TestRawPagesAreKeptForTheOwnerAlone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "private-audit")
	raw, err := objstore.OpenRaw(dir, "")
	must(t, err)
	_, _, err = raw.Read(run, "ab12")
	wantError(t, err, objstore.ErrNotFound)
	must(t, raw.Save(run, "ab12", []byte("first"), nil))
	must(t, raw.Save(run, "ab12", []byte("bytes"), []byte("text")))
	if page, text, err := raw.Read(run, "ab12"); err != nil || string(page) != "bytes" || string(text) != "text" {
		t.Errorf("got %q, %q, %v", page, text, err)
	}
	wantEntries(t, filepath.Join(dir, run), "ab12.raw", "ab12.sectext")
	for path, want := range map[string]fs.FileMode{
		"": 0o700, run: 0o700, run + "/ab12.raw": 0o600, run + "/ab12.sectext": 0o600,
	} {
		info, err := os.Stat(filepath.Join(dir, path))
		must(t, err)
		if info.Mode().Perm() != want && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
	must(t, raw.RemoveRun(run))
	must(t, raw.RemoveRun(run))
	wantEntries(t, dir)
}

func TestRawPagesCannotLeaveTheirFolder(t *testing.T) {
	dir, outside := filepath.Join(t.TempDir(), "private-audit"), t.TempDir()
	raw, err := objstore.OpenRaw(dir, "")
	must(t, err)
	wantError(t, raw.Save("..", "ab12", nil, nil), objstore.ErrInvalidName)
	wantError(t, raw.Save(run, "../ab12", nil, nil), objstore.ErrInvalidName)
	wantError(t, raw.RemoveRun(""), objstore.ErrInvalidName)
	must(t, os.Mkdir(dir, 0o700))
	symlink(t, outside, filepath.Join(dir, run))
	wantMessage(t, raw.Save(run, "ab12", nil, nil), "symbolic links are refused")
	wantEntries(t, outside)
}
