// Package runstore keeps runs in an object store: the journal, what derives from it, and the index of runs.
package runstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

// A Mark is a note about a run in the system bucket, at <mark><tenant>/<runId>.
type Flag string

// The marks.
const (
	// Listed is the index of runs.
	Listed Flag = "runs/"
	// Unfinished runs need a frontier: to go on, or to write what derives from the journal.
	Unfinished Flag = "unfinished/"
	// NeedsRefinish runs were left by a writer whose last writes may have landed after a newer one's. Finish takes the
	// mark off before it starts, so one that is set at any later moment has the run finished again.
	NeedsRefinish Flag = "disturbed/"
	// CancelWanted asks the process that holds a run to cancel it.
	CancelWanted Flag = "cancel/"
	// Expiring runs have a lifetime.
	Expiring Flag = "expiring/"
	// Deleting runs are being removed. If that breaks off, the leading frontier finishes it.
	Deleting Flag = "deleting/"
	// login holds a run's sealed headers until it ends.
	login Flag = "login/"
)

func (m Flag) key(ref run.Ref) string { return string(m) + ref.Tenant + "/" + ref.ID }

// ErrNotFound says that there is no such run, or no such page in it.
var ErrNotFound = objstore.ErrNotFound

// Store holds runs.
type Store struct{ objects objstore.Store }

// New returns the runs in an object store.
func New(objects objstore.Store) *Store { return &Store{objects} }

// System returns the bucket of what belongs to no run.
func (s *Store) System() objstore.Bucket { return s.objects.Bucket(objstore.Name{}) }

// Prepare creates the system bucket if need be.
func (s *Store) Prepare(ctx context.Context) error { return ensure(ctx, s.System()) }

func ensure(ctx context.Context, b objstore.Bucket) error {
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

// Flag sets a mark on a run.
func (s *Store) SetFlag(ctx context.Context, mark Flag, ref run.Ref) error {
	return s.System().Add(ctx, objstore.Object{Key: mark.key(ref)})
}

// ClearFlags takes marks off a run.
func (s *Store) ClearFlags(ctx context.Context, ref run.Ref, marks ...Flag) error {
	var keys []string
	for _, mark := range marks {
		keys = append(keys, mark.key(ref))
	}
	return ignoreNotFound(s.System().Delete(ctx, keys...))
}

// Flagged returns the runs that have a mark, oldest first. An empty tenant stands for all.
func (s *Store) Flagged(ctx context.Context, mark Flag, tenant string) (refs []run.Ref, err error) {
	prefix := string(mark)
	if tenant != "" {
		prefix += tenant + "/"
	}
	for key, err := range s.System().List(ctx, prefix, "") {
		if err != nil {
			return nil, ignoreNotFound(err)
		}
		if owner, id, _ := strings.Cut(key[len(mark):], "/"); run.ValidID(id) {
			refs = append(refs, run.Ref{Tenant: owner, ID: id})
		}
	}
	return refs, nil
}

func ignoreNotFound(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// Login returns a run's sealed headers, or nil.
func (s *Store) Login(ctx context.Context, ref run.Ref) ([]byte, error) {
	sealed, err := objstore.ReadAll(ctx, s.System(), login.key(ref))
	return sealed, ignoreNotFound(err)
}

// SetLogin keeps a run's sealed headers until it ends.
func (s *Store) SetLogin(ctx context.Context, ref run.Ref, sealed []byte) error {
	return s.System().Put(ctx, login.key(ref), bytes.NewReader(sealed))
}

// Info reads run.json. Another tenant's run is not found.
func (s *Store) Info(ctx context.Context, ref run.Ref) (info run.Info, err error) {
	if !run.ValidID(ref.ID) {
		return info, ErrNotFound
	}
	data, err := objstore.ReadAll(ctx, s.bucket(ref), run.InfoKey)
	if err != nil {
		return info, err
	}
	if err := run.Decode(data, &info); err != nil {
		return run.Info{}, fmt.Errorf("%w: run.json: %w", ErrDamaged, err)
	}
	if info.Ref != ref {
		return run.Info{}, ErrNotFound
	}
	return info, checkFormat(&info)
}

// Errors of a run that cannot be read.
var (
	ErrDamaged     = errors.New("the run is damaged")
	ErrNewerFormat = errors.New("the run was written by a newer version of Baleen")
)

func checkFormat(info *run.Info) error {
	if info.FormatVersion > run.FormatVersion {
		return ErrNewerFormat
	}
	return nil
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
		switch info, err := s.Info(ctx, ref); {
		case errors.Is(err, ErrNotFound), errors.Is(err, ErrDamaged), errors.Is(err, ErrNewerFormat):
			// One run that was removed or spoilt by hand must not hide the others.
		case err != nil:
			return nil, false, err
		case len(runs) == limit, seeds >= maxListedSeeds:
			return runs, true, nil
		default:
			runs, seeds = append(runs, info), seeds+len(info.Request.URLs)
		}
	}
	return runs, false, nil
}

// Delete removes a run with all its objects and marks.
func (s *Store) Delete(ctx context.Context, ref run.Ref) error {
	// A full store may refuse the mark, and deleting is the way to make room in it.
	unmarked := s.SetFlag(ctx, Deleting, ref) != nil
	if err := ignoreNotFound(s.bucket(ref).Delete(ctx, run.InfoKey)); err != nil {
		return err
	}
	if unmarked {
		_ = s.SetFlag(ctx, Deleting, ref)
	}
	if err := s.bucket(ref).Remove(ctx); err != nil {
		return err
	}
	return s.ClearFlags(ctx, ref, login, CancelWanted, NeedsRefinish, Unfinished, Listed, Expiring, Deleting)
}
