package runstore_test

import (
	"errors"
	"sync"
	"testing"

	"baleen/internal/run/collection"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

func TestAWriterWhoReadAnOldVersionOfACollectionLosesNoChange(t *testing.T) {
	objects, err := objstore.OpenDir(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	store, ref := runstore.New(objects), collection.Ref{Tenant: "default", Name: "docs"}
	count := func(c *collection.Stored) error {
		c.Keep++
		return nil
	}
	countAfter := func(meanwhile func()) (collection.Stored, error) {
		once := sync.OnceFunc(meanwhile)
		return store.UpdateCollection(t.Context(), ref, func(c *collection.Stored) error {
			once()
			c.Runs = append(c.Runs, "the slow writer's")
			return count(c)
		})
	}
	want := 0
	put := func(times int) {
		for range times {
			want++
			if _, err := store.PutCollection(t.Context(), ref, count); err != nil {
				t.Fatal(err)
			}
		}
	}
	put(1)
	// After many changes, the number that the slow writer wants is free again.
	for _, others := range []int{1, 10} {
		got, err := countAfter(func() { put(others) })
		want++
		if err != nil || got.Keep != want {
			t.Errorf("after %d other changes: %d and %v, want %d", others, got.Keep, err, want)
		}
	}
	_, err = countAfter(func() { _ = store.DeleteCollection(t.Context(), ref) })
	if !errors.Is(err, runstore.ErrNoCollection) {
		t.Errorf("changing a collection that was removed meanwhile gave %v", err)
	}
}
