package objstore_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"baleen/internal/testkit/s3test"
	"baleen/pkg/objstore"
)

func TestDirectory(t *testing.T) { runSuite(t, openDir(t, t.TempDir())) }

func TestFakeS3(t *testing.T) { runSuiteOnS3(t, objstore.S3Config{Endpoint: startFake(t, nil)}) }

func TestSeaweedFS(t *testing.T) { runSuiteOnServer(t, s3test.StartSeaweedFS(t)) }

func TestMinIO(t *testing.T) { runSuiteOnServer(t, s3test.StartMinIO(t)) }

func runSuiteOnServer(t *testing.T, server s3test.Server) {
	runSuiteOnS3(t, objstore.S3Config{Endpoint: server.Endpoint, Credentials: server.Credentials()})

	t.Run("WrongKeysAreNamedAsTheCause", func(t *testing.T) {
		server.SecretKey = "wrong"
		_, err := objstore.OpenS3(
			t.Context(),
			objstore.S3Config{Endpoint: server.Endpoint, Credentials: server.Credentials()},
		)
		wantMessage(t, err, "credentials")
	})
}

func runSuiteOnS3(t *testing.T, config objstore.S3Config) {
	t.Run(
		"ReplaceLosesToAWriteSinceItBegan",
		func(t *testing.T) { replaceLosesToAWriteSinceItBegan(t, create(t, openS3(t, config))) },
	)
	t.Run("BucketPerRun", func(t *testing.T) { runSuite(t, openS3(t, config)) })
	config.SingleBucket = "everything"
	t.Run("SingleBucket", func(t *testing.T) { runSuite(t, openS3(t, config)) })
}

func runSuite(t *testing.T, store objstore.Store) {
	for name, rule := range map[string]func(*testing.T, objstore.Bucket){
		"ReplaceWaitsForItsConfirmation":     replaceWaitsForItsConfirmation,
		"ABucketIsCreatedOnce":               aBucketIsCreatedOnce,
		"ARemovedBucketIsGoneWithItsObjects": aRemovedBucketIsGoneWithItsObjects,
		"AddIsRepeatableAndNeverReplaces":    addIsRepeatableAndNeverReplaces,
		"OneOfManyWritersWins":               oneOfManyWritersWins,
		"PutReplacesWholeOrNotAtAll":         putReplacesWholeOrNotAtAll,
		"ListIsSortedAndResumable":           listIsSortedAndResumable,
		"ListAndDeleteGoPastOnePage":         listAndDeleteGoPastOnePage,
		"BadKeysAreRefused":                  badKeysAreRefused,
		"ACancelledCallFails":                aCancelledCallFails,
	} {
		t.Run(name, func(t *testing.T) { rule(t, create(t, store)) })
	}
	t.Run("BucketsAreApart", func(t *testing.T) { bucketsAreApart(t, store) })
	t.Run("BadNamesAreRefused", func(t *testing.T) { badNamesAreRefused(t, store) })
}

func replaceWaitsForItsConfirmation(t *testing.T, b objstore.Bucket) {
	must(t, b.Put(t.Context(), "page", strings.NewReader("stray")))
	mine, fenced := objstore.Object{Key: "page", Data: []byte("mine")}, errors.New("fenced")
	wantError(t, b.Replace(t.Context(), mine, func() error { return fenced }), fenced)
	wantContent(t, b, "page", "stray")
	must(t, b.Replace(t.Context(), mine, func() error { return nil }))
	wantContent(t, b, "page", "mine")
}

func replaceLosesToAWriteSinceItBegan(t *testing.T, b objstore.Bucket) {
	must(t, b.Put(t.Context(), "page", strings.NewReader("stray")))
	err := b.Replace(t.Context(), objstore.Object{Key: "page", Data: []byte("stale")}, func() error {
		return b.Put(t.Context(), "page", strings.NewReader("newer"))
	})
	if _, ok := errors.AsType[*objstore.ConflictError](err); !ok {
		t.Errorf("got %v, want a conflict", err)
	}
	wantContent(t, b, "page", "newer")
}

func aBucketIsCreatedOnce(t *testing.T, b objstore.Bucket) {
	wantError(t, b.Create(t.Context()), objstore.ErrExists)
	wantKeys(t, b, "", "")
	_, err := b.Get(t.Context(), "accepted/none.md")
	wantError(t, err, objstore.ErrNotFound)
}

func aRemovedBucketIsGoneWithItsObjects(t *testing.T, b objstore.Bucket) {
	must(t, b.Add(t.Context(), objects("run.json", "accepted/a.md")...))
	must(t, b.Remove(t.Context()))
	must(t, b.Remove(t.Context()))
	must(t, b.Delete(t.Context(), "run.json"))
	_, err := b.Get(t.Context(), "run.json")
	wantError(t, err, objstore.ErrNotFound)
	_, err = list(t.Context(), b, "", "")
	wantError(t, err, objstore.ErrNotFound)
	must(t, b.Create(t.Context()))
	wantKeys(t, b, "", "")
}

func addIsRepeatableAndNeverReplaces(t *testing.T, b objstore.Bucket) {
	first := append(objects("accepted/a.md", "accepted/b.md", "journal/1"), objstore.Object{Key: "empty"})
	must(t, b.Add(t.Context(), first...))
	must(t, b.Add(t.Context(), first...))
	must(t, b.Add(t.Context()))

	err := b.Add(t.Context(),
		objstore.Object{Key: "journal/1", Data: []byte("journal/")},
		objstore.Object{Key: "accepted/c.md", Data: []byte("new")},
		objstore.Object{Key: "accepted/a.md", Data: []byte("accepted/a.md and more")},
		first[1])
	conflict, ok := errors.AsType[*objstore.ConflictError](err)
	if !ok || !slices.Equal(conflict.Keys, []string{"journal/1", "accepted/a.md"}) {
		t.Fatalf("got %#v", err)
	}
	for _, o := range first {
		wantContent(t, b, o.Key, string(o.Data))
	}
	wantContent(t, b, "accepted/c.md", "new")
}

func oneOfManyWritersWins(t *testing.T, b objstore.Bucket) {
	for round := range 2 {
		key := fmt.Sprint("journal/", round)
		winners := make(chan string, 3)
		var writers sync.WaitGroup
		for i := range cap(winners) {
			writers.Go(func() {
				err := b.Add(t.Context(), objstore.Object{Key: key, Data: fmt.Append(nil, i)})
				if err == nil {
					winners <- fmt.Sprint(i)
				} else if _, ok := errors.AsType[*objstore.ConflictError](err); !ok {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		if len(winners) != 1 {
			t.Fatalf("%d winners", len(winners))
		}
		wantContent(t, b, key, <-winners)
	}
}

func putReplacesWholeOrNotAtAll(t *testing.T, b objstore.Bucket) {
	const part = 8 << 20
	data := make([]byte, part+100)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	for _, size := range []int{10, 0, part, part + 100, 20} {
		must(t, b.Put(t.Context(), "manifest.jsonl", iotest.HalfReader(bytes.NewReader(data[:size]))))
		broken := io.MultiReader(bytes.NewReader(data[:size]), strings.NewReader("x"), iotest.ErrReader(io.ErrUnexpectedEOF))
		wantError(t, b.Put(t.Context(), "manifest.jsonl", broken), io.ErrUnexpectedEOF)
		wantContent(t, b, "manifest.jsonl", string(data[:size]))
	}
	wantKeys(t, b, "", "", "manifest.jsonl")
}

func listIsSortedAndResumable(t *testing.T, b objstore.Bucket) {
	keys := []string{
		"accepted/a-1.md",
		"accepted/a.md",
		"accepted/b.md",
		"audit/2027/01/a",
		"audit/2027/02/a",
		"journal/01",
		"journal/02",
		"run.json",
	}
	must(t, b.Add(t.Context(), objects(keys...)...))
	for _, prefix := range []string{
		"", "a", "accepted/", "accepted/a", "audit/2027/0", "audit/2027/02/", "journal", "run.json",
		"none/",
	} {
		for _, after := range append([]string{"", "accepted/", "accepted/aa", "audit/2027/00", "b", "z"}, keys...) {
			want := slices.DeleteFunc(
				slices.Clone(keys),
				func(k string) bool { return !strings.HasPrefix(k, prefix) || k <= after },
			)
			wantKeys(t, b, prefix, after, want...)
		}
	}
	for key, err := range b.List(t.Context(), "", "") {
		if key != keys[0] || err != nil {
			t.Fatal(key, err)
		}
		break
	}
}

func listAndDeleteGoPastOnePage(t *testing.T, b objstore.Bucket) {
	keys := make([]string, 1010)
	for i := range keys {
		keys[i] = fmt.Sprintf("accepted/%04d.md", i)
	}
	must(t, b.Add(t.Context(), objects(keys...)...))
	wantKeys(t, b, "accepted/", "", keys...)
	must(t, b.Delete(t.Context(), slices.Concat(keys[1:], []string{"accepted/none.md", "none/none"})...))
	wantKeys(t, b, "", "", keys[0])
}

func badKeysAreRefused(t *testing.T, b objstore.Bucket) {
	for _, key := range []string{
		"", "/a", "a/", "a//b", "..", "../a", "a/../b", ".tmp-1", `a\b`, "a b", "a\x00", "é", "c:a",
		strings.Repeat("a", 256),
	} {
		wantError(t, b.Add(t.Context(), objects("good", key)...), objstore.ErrInvalidName)
		wantError(t, b.Put(t.Context(), key, strings.NewReader("x")), objstore.ErrInvalidName)
		wantError(t, b.Delete(t.Context(), key), objstore.ErrInvalidName)
		_, err := b.Get(t.Context(), key)
		wantError(t, err, objstore.ErrInvalidName)
	}
	wantKeys(t, b, "", "")
}

func aCancelledCallFails(t *testing.T, b objstore.Bucket) {
	must(t, b.Add(t.Context(), objects("a")...))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, listErr := list(ctx, b, "", "")
	_, getErr := b.Get(ctx, "a")
	for _, err := range []error{
		listErr, getErr, b.Add(ctx, objects("b")...), b.Put(ctx, "b", strings.NewReader("x")), b.Delete(ctx,
			"a"), b.Remove(ctx),
	} {
		wantError(t, err, context.Canceled)
	}
	wantKeys(t, b, "", "", "a")
}

func bucketsAreApart(t *testing.T, store objstore.Store) {
	one, two, system := create(t, store), create(t, store), store.Bucket(objstore.Name{})
	if err := system.Create(t.Context()); !errors.Is(err, objstore.ErrExists) {
		must(t, err)
	}
	must(t, one.Add(t.Context(), objects("one")...))
	page := strings.Repeat("two", 1000)
	must(t, two.Add(t.Context(), objstore.Object{Key: "two", Data: []byte(page)}))
	must(t, system.Add(t.Context(), objects("runs/one")...))
	wantKeys(t, one, "", "", "one")
	must(t, one.Remove(t.Context()))
	wantKeys(t, two, "", "", "two")
	wantContent(t, two, "two", page)
	wantKeys(t, system, "", "", "runs/one")
}

func badNamesAreRefused(t *testing.T, store objstore.Store) {
	for _, name := range []objstore.Name{
		{Tenant: "t"}, {Run: run}, {Tenant: "..", Run: run}, {Tenant: "T", Run: run},
		{Tenant: strings.Repeat("t", 21), Run: run},
		{Tenant: "t", Run: ".."}, {Tenant: "t", Run: ".baleen"}, {Tenant: "t", Run: "a/b"}, {Tenant: "t", Run: run + "-00"},
	} {
		b := store.Bucket(name)
		_, listErr := list(t.Context(), b, "", "")
		_, getErr := b.Get(t.Context(), "a")
		_, lockErr := b.Lock()
		for _, err := range []error{
			listErr, getErr, lockErr, b.Create(t.Context()), b.Remove(t.Context()),
			b.Add(t.Context(), objects("a")...),
		} {
			wantError(t, err, objstore.ErrInvalidName)
		}
	}
}

const run = "20270102-173547-a1b2c3d4"

var runsMade atomic.Uint32

func create(t testing.TB, store objstore.Store) objstore.Bucket {
	t.Helper()
	b := store.Bucket(objstore.Name{Tenant: "acme", Run: fmt.Sprintf("20270102-173547-%08x", runsMade.Add(1))})
	must(t, b.Create(t.Context()))
	return b
}

// objects gives each key itself as its content.
func objects(keys ...string) []objstore.Object {
	var all []objstore.Object
	for _, key := range keys {
		all = append(all, objstore.Object{Key: key, Data: []byte(key)})
	}
	return all
}

func list(ctx context.Context, b objstore.Bucket, prefix, after string) ([]string, error) {
	var keys []string
	for key, err := range b.List(ctx, prefix, after) {
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got error %v, want %v", got, want)
	}
}

func wantMessage(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}

func wantKeys(t *testing.T, b objstore.Bucket, prefix, after string, want ...string) {
	t.Helper()
	if got, err := list(t.Context(), b, prefix, after); err != nil || !slices.Equal(got, want) {
		t.Errorf("List(%q, %q) = %q, %v; want %q", prefix, after, got, err, want)
	}
}

func wantContent(t *testing.T, b objstore.Bucket, key, want string) {
	t.Helper()
	if got, err := objstore.ReadAll(t.Context(), b, key); err != nil || string(got) != want {
		t.Errorf("%s holds %d bytes %.20q, %v; want %d bytes %.20q", key, len(got), got, err, len(want), want)
	}
}
