package firecrawl

import (
	"errors"
	"slices"
	"testing"
	"time"

	"baleen/internal/ops/jsonkv"
	"baleen/internal/run"
	"baleen/pkg/objstore"
)

func TestWhatIsNoLongerTrackedIsSwept(t *testing.T) {
	store, err := objstore.OpenDir(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	ctx, bucket := t.Context(), store.Bucket(objstore.Name{})
	s := &service{histories: jsonkv.New[history](bucket, "h/"), trackedCrawls: jsonkv.New[trackedCrawl](bucket, "c/")}
	now := time.Now()
	lastYear, longAgo := now.AddDate(-1, 0, 0), now.AddDate(-2, 0, 0)
	err = errors.Join(bucket.Create(ctx),
		s.histories.Put(ctx, "t/kept", history{Versions: []version{{At: longAgo}, {At: lastYear}}}),
		s.histories.Put(ctx, "t/old", history{Versions: []version{{At: longAgo}}}),
		s.trackedCrawls.Put(ctx, "t/kept", trackedCrawl{Run: run.NewID(lastYear)}),
		s.trackedCrawls.Put(ctx, "t/old", trackedCrawl{Run: run.NewID(longAgo)}),
		s.sweep(ctx, now))
	pages, _ := s.histories.Names(ctx)
	crawls, _ := s.trackedCrawls.Names(ctx)
	if err != nil || !slices.Equal(append(pages, crawls...), []string{"t/kept", "t/kept"}) {
		t.Errorf("%q and %q are left: %v", pages, crawls, err)
	}
}
