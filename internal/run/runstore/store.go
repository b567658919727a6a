// Package runstore keeps runs in an object store: the journal, what derives from it, and the index of runs.
package runstore

import (
	"context"
	"errors"
	"slices"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

// ErrNotFound says that there is no such run, or no such page in it.
var ErrNotFound = objstore.ErrNotFound

// Store holds runs.
type Store struct{ objects objstore.Store }

// New returns the runs in an object store.
func New(objects objstore.Store) *Store { return &Store{objects} }

// System returns the bucket of what belongs to no run.
func (s *Store) System() objstore.Bucket { return s.objects.Bucket(objstore.Name{}) }

// Prepare creates the system bucket if need be.
func (s *Store) Prepare(ctx context.Context) error { return ensureBucket(ctx, s.System()) }

func ensureBucket(ctx context.Context, b objstore.Bucket) error {
	if err := b.Create(ctx); !errors.Is(err, objstore.ErrExists) {
		return err
	}
	return nil
}

func (s *Store) bucket(ref run.Ref) objstore.Bucket {
	return s.objects.Bucket(objstore.Name{Tenant: ref.Tenant, Run: ref.ID})
}

// Location says where a run is, for people.
func (s *Store) Location(ref run.Ref) string { return s.bucket(ref).Location() }

func ignoreNotFound(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// maxListedSeeds bounds the memory of a list, as seeds are the bulk of a large run.json.
const maxListedSeeds = 100_000

// List returns up to limit of a tenant's runs, newest first, that are older than the run before (if given).
// It returns fewer when they have many seeds.
func (s *Store) List(ctx context.Context, tenant, before string, limit int) (runs []run.Info, more bool, err error) {
	refs, err := s.Flagged(ctx, Listed, tenant)
	if err != nil {
		return nil, false, err
	}
	seeds := 0
	for _, ref := range slices.Backward(refs) {
		if before != "" && ref.ID >= before {
			continue
		}
		info, err := s.Info(ctx, ref)
		if errors.Is(err, ErrNewerFormat) { // left out, it would make an older run pass for the newest
			info = asDamaged(ref, run.Info{}, err)
			err = nil
		}
		switch {
		case errors.Is(err, ErrNotFound): // removed by hand
		case err != nil:
			return nil, false, err
		case len(runs) == limit, seeds >= maxListedSeeds:
			return runs, true, nil
		default:
			runs = append(runs, info)
			seeds += len(info.Request.URLs)
		}
	}
	return runs, false, nil
}

// Delete removes a run with all its objects and flags, and leaves a tombstone.
func (s *Store) Delete(ctx context.Context, ref run.Ref) error {
	// A full store may refuse the flag, and deleting is the way to make room in it.
	flagErr := s.SetFlag(ctx, Deleting, ref)
	if err := ignoreNotFound(s.bucket(ref).Delete(ctx, run.InfoKey)); err != nil {
		return err
	}
	if flagErr != nil {
		_ = s.SetFlag(ctx, Deleting, ref)
	}
	if err := s.bucket(ref).Remove(ctx); err != nil {
		return err
	}
	flags := []Flag{loginFlag, CancelWanted, NeedsRefinish, Unfinished, Listed, Expiring}
	// If the store is still too full for the tombstone, Deleting stays, and the leader tries again.
	if err := s.addTombstone(ctx, ref); err == nil {
		flags = append(flags, Deleting)
	}
	return s.ClearFlags(ctx, ref, flags...)
}
