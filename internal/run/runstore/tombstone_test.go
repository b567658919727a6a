package runstore

import (
	"slices"
	"testing"
	"time"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

func TestARunCountsAsDeletedForAYearUnlessItStartsAgain(t *testing.T) {
	objects, err := objstore.OpenDir(t.TempDir())
	must(t, err)
	defer objects.Close()
	s, ctx := New(objects), t.Context()
	must(t, s.Prepare(ctx))
	deleted, again, unknown := run.NewID(time.Now()), run.NewID(time.Now()), run.NewID(time.Now())
	for _, id := range []string{deleted, deleted, again} {
		must(t, s.Delete(ctx, run.Ref{Tenant: "acme", ID: id}))
	}
	must(t, s.SetFlag(ctx, Listed, run.Ref{Tenant: "acme", ID: again}))
	for _, c := range []struct {
		days int
		want []string
	}{{364, []string{deleted}}, {367, nil}} {
		must(t, s.SweepTombstones(ctx, time.Now().AddDate(0, 0, c.days)))
		got, err := s.Deleted(ctx, []string{deleted, again, unknown})
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("after %d days: %v, %v", c.days, got, err)
		}
	}
}
