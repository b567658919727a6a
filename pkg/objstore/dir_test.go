package objstore_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"baleen/pkg/objstore"
)

func openDir(t testing.TB, path string) objstore.Store {
	t.Helper()
	store, err := objstore.OpenDir(path)
	must(t, err)
	return store
}

func wantEntries(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var got []string
	for _, e := range entries {
		got = append(got, e.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s holds %q, want %q", dir, got, want)
	}
}

func symlink(t *testing.T, target, link string) {
	t.Helper()
	if err := os.Symlink(target, link); err != nil {
		t.Skip("cannot make symbolic links:", err)
	}
}

func TestNothingIsCreatedBeforeTheFirstCreate(t *testing.T) {
	parent := t.TempDir()
	root := filepath.Join(parent, "deep", "runs")
	store := openDir(t, root)
	b := store.Bucket(objstore.Name{Tenant: "acme", Run: run})
	_, lockErr := b.Lock()
	wantError(t, lockErr, objstore.ErrNotFound)
	wantError(t, b.Add(t.Context(), objects("a")...), objstore.ErrNotFound)
	must(t, b.Remove(t.Context()))
	wantEntries(t, parent)

	must(t, b.Create(t.Context()))
	must(t, store.Bucket(objstore.Name{}).Create(t.Context()))
	must(t, b.Add(t.Context(), objects("accepted/a.md", "run.json", "run.json")...))
	wantEntries(t, root, ".baleen", run)
	wantEntries(t, b.Location(), "accepted", "run.json")
}

func TestOnlyTheOwnerReachesPrivateObjects(t *testing.T) {
	b := create(t, openDir(t, t.TempDir()))
	must(t, b.Add(t.Context(), objects(objstore.Private+"a/b")...))
	info, err := os.Stat(filepath.Join(b.Location(), objstore.Private))
	must(t, err)
	if info.Mode().Perm() != 0o700 && runtime.GOOS != "windows" {
		t.Errorf("the folder has mode %v", info.Mode())
	}
}

func TestAFileIsNoStore(t *testing.T) {
	_, err := objstore.OpenDir("dir_test.go")
	wantMessage(t, err, "is not a folder")
}

func TestNoLinkBelowTheRootIsFollowed(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(outside, "secret"), []byte("secret"), 0o600))
	rootLink := filepath.Join(t.TempDir(), "link")
	symlink(t, root, rootLink)
	store := openDir(t, rootLink)
	b, linked := create(t, store), store.Bucket(objstore.Name{Tenant: "acme", Run: run})
	must(t, b.Add(t.Context(), objects("quarantine/secret")...))
	symlink(t, outside, linked.Location())
	symlink(t, outside, filepath.Join(b.Location(), "blocked"))
	symlink(t, "quarantine", filepath.Join(b.Location(), "accepted"))
	symlink(t, filepath.Join(outside, "secret"), filepath.Join(b.Location(), "run.json"))

	const refused = "symbolic links are refused"
	wantMessage(t, linked.Create(t.Context()), refused)
	for key, b := range map[string]objstore.Bucket{"secret": linked, "blocked/secret": b, "accepted/secret": b} {
		_, err := b.Get(t.Context(), key)
		wantMessage(t, err, refused)
		wantMessage(t, b.Add(t.Context(), objects(key+"2")...), refused)
		wantMessage(t, b.Put(t.Context(), key, strings.NewReader("x")), refused)
		wantMessage(t, b.Delete(t.Context(), key), refused)
	}
	_, err := b.Get(t.Context(), "run.json")
	wantMessage(t, err, refused)
	wantMessage(t, b.Add(t.Context(), objects("run.json")...), refused)
	wantKeys(t, b, "", "", "quarantine/secret")
	must(t, b.Put(t.Context(), "run.json", strings.NewReader("in place of the link")))
	wantEntries(t, b.Location(), "accepted", "blocked", "quarantine", "run.json")

	must(t, b.Remove(t.Context()))
	must(t, linked.Remove(t.Context()))
	wantEntries(t, root)
	wantEntries(t, outside, "secret")
	if data, _ := os.ReadFile(filepath.Join(outside, "secret")); string(data) != "secret" {
		t.Errorf("the file outside holds %q", data)
	}
}

func TestALinkInPlaceOfTheFolderOfCollectionsIsNotFollowed(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	must(t, os.Mkdir(filepath.Join(outside, "docs"), 0o700))
	symlink(t, outside, filepath.Join(root, "collections"))
	b := openDir(t, root).Bucket(objstore.Name{Tenant: "default", Collection: "docs"})
	_, lockErr := b.Lock()
	ctx := t.Context()
	for _, err := range []error{b.Create(ctx), b.Add(ctx, objects("a")...), lockErr, b.Remove(ctx)} {
		wantMessage(t, err, "symbolic links are refused")
	}
	wantEntries(t, filepath.Join(outside, "docs"))
}

func TestAFolderSortsAsItsKeysDo(t *testing.T) {
	b := create(t, openDir(t, t.TempDir()))
	keys := []string{"a-b", "a.json", "a/b", "a0"}
	must(t, b.Add(t.Context(), objects(keys...)...))
	wantKeys(t, b, "", "", keys...)
}

func TestReadersSeeOnlyWholePages(t *testing.T) {
	b := create(t, openDir(t, t.TempDir()))
	page := make([]byte, 256<<10)
	done := make(chan error, 1)
	go func() {
		var err error
		for i := range 20 {
			err = errors.Join(err, b.Add(t.Context(), objstore.Object{Key: fmt.Sprintf("accepted/%d.md", i), Data: page}))
		}
		done <- err
	}()
	for last := false; !last; {
		last = len(done) > 0
		entries, _ := os.ReadDir(filepath.Join(b.Location(), "accepted"))
		for _, e := range entries {
			if info, err := e.Info(); err != nil || info.Size() != int64(len(page)) || !strings.HasSuffix(e.Name(), ".md") {
				t.Errorf("saw %s unfinished", e.Name())
			}
		}
	}
	must(t, <-done)
}

// TestMain lets the test binary act as a writer that holds a run's lock and stalls in a Put.
func TestMain(m *testing.M) {
	if root := os.Getenv("STALLED_WRITER_ROOT"); root != "" {
		store, _ := objstore.OpenDir(root)
		b := store.Bucket(objstore.Name{Tenant: "acme", Run: run})
		if unlock, err := b.Lock(); err == nil {
			_ = b.Put(context.Background(), "accepted/a.md", io.TeeReader(os.Stdin, os.Stdout))
			unlock()
		}
		return
	}
	m.Run()
}

func TestAKilledWriterLeavesNeitherItsLockNorItsFiles(t *testing.T) {
	root := t.TempDir()
	b := openDir(t, root).Bucket(objstore.Name{Tenant: "acme", Run: run})
	must(t, b.Create(t.Context()))
	writer := exec.CommandContext(t.Context(), os.Args[0])
	writer.Env = append(os.Environ(), "STALLED_WRITER_ROOT="+root)
	input, err := writer.StdinPipe()
	must(t, err)
	echo, err := writer.StdoutPipe()
	must(t, err)
	must(t, writer.Start())
	fmt.Fprintln(input, "half a page")
	_, err = bufio.NewReader(echo).ReadString('\n')
	must(t, err)

	_, err = b.Lock()
	wantError(t, err, objstore.ErrLocked)
	wantKeys(t, b, "", "")
	wantEntries(t, filepath.Join(b.Location(), "accepted"))
	must(t, writer.Process.Kill())
	_ = writer.Wait()

	for range 2 {
		unlock, err := b.Lock()
		must(t, err)
		_, err = b.Lock()
		wantError(t, err, objstore.ErrLocked)
		unlock()
	}
	if left, _ := fs.Glob(os.DirFS(b.Location()), ".tmp-*"); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestTheSystemBucketLosesOnlyOldLeftovers(t *testing.T) {
	b := openDir(t, t.TempDir()).Bucket(objstore.Name{})
	must(t, b.Create(t.Context()))
	for name, age := range map[string]time.Duration{".tmp-new": 0, ".tmp-old": 2 * time.Hour, "object": 2 * time.Hour} {
		path, when := filepath.Join(b.Location(), name), time.Now().Add(-age)
		must(t, os.WriteFile(path, nil, 0o600))
		must(t, os.Chtimes(path, when, when))
	}
	wantError(t, b.Create(t.Context()), objstore.ErrExists)
	wantEntries(t, b.Location(), ".tmp-new", "object")
}

func TestAnObjectCanBeReadWhileItIsReplaced(t *testing.T) {
	b := create(t, openDir(t, t.TempDir()))
	put := func() error { return b.Put(t.Context(), "run.json", strings.NewReader("whole")) }
	must(t, put())
	done := make(chan error, 1)
	go func() {
		var err error
		for range 100 {
			err = errors.Join(err, put())
		}
		done <- err
	}()
	for len(done) == 0 && !t.Failed() {
		if data, err := objstore.ReadAll(t.Context(), b, "run.json"); err != nil || string(data) != "whole" {
			t.Errorf("got %q, %v", data, err)
		}
	}
	must(t, <-done)
}
