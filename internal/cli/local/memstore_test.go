package local

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"baleen/pkg/objstore"
)

func TestAMemoryBucketKeepsTheStoresContract(t *testing.T) {
	ctx, b := t.Context(), newMemory().Bucket(objstore.Name{})
	want := func(got, want error) {
		t.Helper()
		if !errors.Is(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	first := objstore.Object{Key: "a/1", Data: []byte("first")}
	want(b.Add(ctx, first), objstore.ErrNotFound)
	want(b.Create(ctx), nil)
	want(b.Create(ctx), objstore.ErrExists)
	want(
		b.Add(ctx, first, first, objstore.Object{Key: "a/3"}, objstore.Object{Key: "a/4"}, objstore.Object{Key: "b"}),
		nil,
	)
	if conflict, ok := errors.AsType[*objstore.ConflictError](
		b.Add(ctx, objstore.Object{Key: "a/1"}),
	); !ok ||
		!slices.Equal(conflict.Keys, []string{"a/1"}) {
		t.Errorf("other bytes under a key gave %v", conflict)
	}
	if data, _ := objstore.ReadAll(ctx, b, "a/1"); string(data) != "first" {
		t.Errorf("read %q", data)
	}
	want(b.Put(ctx, "a/2", strings.NewReader("second")), nil)
	want(b.Delete(ctx, "a/4", "absent"), nil)
	var keys []string
	for key, err := range b.List(ctx, "a/", "a/1") {
		want(err, nil)
		keys = append(keys, key)
	}
	if !slices.Equal(keys, []string{"a/2", "a/3"}) {
		t.Errorf("listed %q", keys)
	}
	want(b.Remove(ctx), nil)
	_, err := b.Get(ctx, "b")
	want(err, objstore.ErrNotFound)
}
