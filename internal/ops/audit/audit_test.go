package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/zap"

	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) *runstore.Store {
	objects, err := objstore.OpenDir(t.TempDir())
	must(t, err)
	t.Cleanup(func() { objects.Close() })
	store := runstore.New(objects)
	must(t, store.Prepare(t.Context()))
	return store
}

func start(t *testing.T, store *runstore.Store, bucket objstore.Bucket) *Log {
	l := New(store, zap.NewNop())
	l.bucket = bucket
	var running sync.WaitGroup
	running.Go(func() { l.Run(t.Context()) })
	t.Cleanup(running.Wait)
	return l
}

// write stores events in a batch each.
func write(t *testing.T, l *Log, tenant, actor string, events int) {
	for i := range events {
		l.Add(Event{Tenant: tenant, Actor: actor, Action: fmt.Sprint(i)})
		if err := l.Flush(t.Context()); err != nil {
			t.Error(err)
		}
	}
}

func wantSound(t *testing.T, store *runstore.Store, tenant string, entries int) {
	t.Helper()
	if v, err := Verify(t.Context(), store, tenant); err != nil || len(v.Faults) > 0 || v.Entries != entries {
		t.Fatalf("want %d sound entries: %+v, %v", entries, v, err)
	}
}

func TestReplicasShareAChainAndEachTenantHasItsOwn(t *testing.T) {
	store := newStore(t)
	var replicas sync.WaitGroup
	for _, actor := range []string{"a", "b <\u2028\"", "c \xff"} {
		l := start(t, store, store.System())
		replicas.Go(func() { write(t, l, "acme", actor, 15) })
		replicas.Go(func() { write(t, l, "acme-2", actor, 5) })
	}
	replicas.Wait()
	wantSound(t, store, "acme", 45)
	wantSound(t, store, "", 60)
	wantSound(t, store, "nobody", 0)
}

func TestReadingByCursorGivesEachEntryOnce(t *testing.T) {
	store := newStore(t)
	l := start(t, store, store.System())
	cursor, seen := "", 0
	for _, burst := range []int{1, 7, maxBatch + 3} {
		for range burst {
			l.Add(Event{Tenant: "acme"})
		}
		must(t, l.Flush(t.Context()))
		want := seen + burst
		for more := true; more; {
			list, err := Read(t.Context(), store, "acme", cursor, 1+burst/3)
			must(t, err)
			for _, e := range list.Entries {
				seen++
				if e.Seq != seen {
					t.Fatalf("entry %d in place %d", e.Seq, seen)
				}
			}
			cursor, more = list.Cursor, list.Next != ""
			if more != (seen < want) {
				t.Fatalf("next is %q after %d of %d", list.Next, seen, want)
			}
		}
	}
}

func TestVerifyFindsEachKindOfTampering(t *testing.T) {
	rehashed := func(data []byte) []byte {
		entries, _ := parse(data)
		entries[0].Actor = "eve"
		entries[0].Hash = entries[0].digest()
		return append(entries[0].line(), '\n')
	}
	replace := func(old, with string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.Replace(data, []byte(old), []byte(with), 1) }
	}
	for name, c := range map[string]struct {
		batch int
		// edit returns nil to remove the object.
		edit func([]byte) []byte
		says string
	}{
		"an edit":                {2, replace("mallory", "eve"), "entry 2 was changed"},
		"an edit of the last":    {3, replace("mallory", "eve"), "entry 3 was changed"},
		"an edit with its hash":  {2, rehashed, "entry 3 does not follow"},
		"an added field":         {2, replace("{", `{"actor":"eve",`), "not as the log writes it"},
		"a repeated entry":       {2, func(data []byte) []byte { return bytes.Repeat(data, 2) }, "entry 2 does not follow"},
		"an emptied object":      {3, func([]byte) []byte { return []byte{} }, "not as the log writes it"},
		"a removed object":       {2, func([]byte) []byte { return nil }, "missing"},
		"a removed first object": {1, func([]byte) []byte { return nil }, "missing"},
	} {
		store, ctx := newStore(t), t.Context()
		write(t, start(t, store, store.System()), "acme", "mallory", 3)
		data, err := objstore.ReadAll(ctx, store.System(), key("acme", c.batch))
		must(t, err)
		must(t, store.System().Delete(ctx, key("acme", c.batch)))
		if edited := c.edit(data); edited != nil {
			must(t, store.System().Put(ctx, key("acme", c.batch), bytes.NewReader(edited)))
		}
		check := func(when, says string) {
			v, err := Verify(ctx, store, "acme")
			if err != nil ||
				!slices.ContainsFunc(v.Faults, func(f runstore.Fault) bool { return strings.Contains(f.Problem, says) }) {
				t.Errorf("%s, %s: %+v, %v", name, when, v.Faults, err)
			}
		}
		check("at once", c.says)
		write(t, start(t, store, store.System()), "acme", "ada", 2)
		check("after more entries", "")
	}
}

// flakyBucket counts calls, and loses the replies to the first writes.
type flakyBucket struct {
	objstore.Bucket
	calls, losses atomic.Int32
}

func (w *flakyBucket) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	w.calls.Add(1)
	return w.Bucket.Get(ctx, key)
}

func (w *flakyBucket) Add(ctx context.Context, objects ...objstore.Object) error {
	w.calls.Add(1)
	if err := w.Bucket.Add(ctx, objects...); err != nil || w.losses.Add(-1) < 0 {
		return err
	}
	return errors.New("the reply was lost")
}

func TestALostReplyNeitherLosesNorRepeatsAnEntry(t *testing.T) {
	store := newStore(t)
	bucket := &flakyBucket{Bucket: store.System()}
	bucket.losses.Store(2)
	write(t, start(t, store, bucket), "acme", "ada", 2)
	wantSound(t, store, "acme", 2)
}

func TestAChangeCostsOneWriteAndAStartFewReads(t *testing.T) {
	const batches = 300
	store, h := newStore(t), head{}
	objects := make([]objstore.Object, batches)
	for i := range objects {
		objects[i].Data, h = h.extend([]Event{{Tenant: "acme"}})
		objects[i].Key = key("acme", h.batch)
	}
	must(t, store.System().Add(t.Context(), objects...))
	bucket := &flakyBucket{Bucket: store.System()}
	l := start(t, store, bucket)
	write(t, l, "acme", "ada", 1)
	atStart := bucket.calls.Swap(0)
	write(t, l, "acme", "ada", 10)
	if atStart > 30 || bucket.calls.Load() != 10 {
		t.Errorf("%d calls at the start, and %d for ten changes", atStart, bucket.calls.Load())
	}
	wantSound(t, store, "acme", batches+11)
}
