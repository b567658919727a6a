package runstore

import (
	"context"
	"fmt"
	"strings"
	"time"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

// A tombstone is an empty object in the system bucket, at deleted/<day>/<runId>. It tells a worker that missed a
// deletion to remove the run's raw pages. That a run is absent would not do: the worker's folder may also hold
// another store's runs.
const (
	tombstonePrefix   = "deleted/"
	tombstoneLifetime = 365 * 24 * time.Hour
)

func tombstoneKey(at time.Time, runID string) string {
	return tombstonePrefix + at.UTC().Format(time.DateOnly) + "/" + runID
}

func (s *Store) addTombstone(ctx context.Context, ref run.Ref) error {
	return s.System().Add(ctx, objstore.Object{Key: tombstoneKey(time.Now(), ref.ID)})
}

// Deleted returns those of some runs that were deleted from this store within the last year.
func (s *Store) Deleted(ctx context.Context, runIDs []string) (deleted []string, err error) {
	hasTombstone := map[string]bool{}
	for key, err := range s.System().List(ctx, tombstonePrefix, "") {
		if ignoreNotFound(err) != nil {
			return nil, fmt.Errorf("listing deleted runs: %w", err)
		}
		hasTombstone[key[strings.LastIndexByte(key, '/')+1:]] = true
	}
	// A repeated idempotency key starts a deleted run again, under the same id.
	listed, err := s.Flagged(ctx, Listed, "")
	if err != nil {
		return nil, fmt.Errorf("listing runs: %w", err)
	}
	for _, ref := range listed {
		delete(hasTombstone, ref.ID)
	}
	for _, id := range runIDs {
		if hasTombstone[id] {
			deleted = append(deleted, id)
		}
	}
	return deleted, nil
}

// SweepTombstones forgets the runs that were deleted over a year ago.
func (s *Store) SweepTombstones(ctx context.Context, now time.Time) error {
	oldestKept := tombstoneKey(now.Add(-tombstoneLifetime), "")
	var expired []string
	for key, err := range s.System().List(ctx, tombstonePrefix, "") {
		if err != nil {
			return ignoreNotFound(err)
		}
		if key >= oldestKept {
			break
		}
		expired = append(expired, key)
	}
	return s.System().Delete(ctx, expired...)
}
