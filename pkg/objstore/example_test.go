package objstore_test

import (
	"context"
	"fmt"
	"os"

	"baleen/pkg/objstore"
)

// A run's accepted pages are the keys under accepted/. OpenS3 gives the same interface.
func Example() {
	ctx := context.Background()
	check := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	folder, err := os.MkdirTemp("", "runs")
	check(err)
	defer os.RemoveAll(folder)

	store, err := objstore.OpenDir(folder)
	check(err)
	defer store.Close()
	bucket := store.Bucket(objstore.Name{Tenant: "default", Run: "20270102-173547-a1b2c3d4"})
	check(bucket.Create(ctx))
	check(bucket.Add(ctx, objstore.Object{Key: "accepted/tides.md", Data: []byte("# Tides")}))

	for key, err := range bucket.List(ctx, "accepted/", "") {
		check(err)
		page, err := objstore.ReadAll(ctx, bucket, key)
		check(err)
		fmt.Printf("%s: %s\n", key, page)
	}
	// Output: accepted/tides.md: # Tides
}
