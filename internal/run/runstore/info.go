package runstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

// Errors of a run that cannot be read.
var (
	ErrDamaged     = errors.New("the run is damaged")
	ErrNewerFormat = errors.New("the run was written by a newer version of Baleen")
)

var errInfoDamaged = fmt.Errorf("%w: %s is missing or cannot be read; verifying the run rebuilds it once it has ended",
	ErrDamaged, run.InfoKey)

// storedInfo is run.json.
type storedInfo struct {
	run.Info
	// Entries is how many journal entries the rest sums up. It is set only while a run of single pages goes on.
	// Such a run has no other state, so a new writer need not read those entries.
	Entries int `json:"journalEntries,omitempty"`
}

func (s *Store) readInfo(ctx context.Context, ref run.Ref) (stored storedInfo, err error) {
	data, err := objstore.ReadAll(ctx, s.bucket(ref), run.InfoKey)
	if err != nil {
		return stored, err
	}
	err = json.Unmarshal(data, &stored)
	switch {
	case err != nil, stored.ID != ref.ID, stored.Tenant == "", stored.Status == "":
		return storedInfo{}, errInfoDamaged
	case stored.Tenant != ref.Tenant:
		return storedInfo{}, ErrNotFound
	}
	return stored, checkFormat(&stored.Info)
}

func checkFormat(info *run.Info) error {
	if info.FormatVersion > run.FormatVersion {
		return ErrNewerFormat
	}
	return nil
}

// Info reads run.json. If that is damaged, the journal answers, and the result's Damage says so. Another
// tenant's run is not found.
func (s *Store) Info(ctx context.Context, ref run.Ref) (run.Info, error) {
	if !run.ValidID(ref.ID) {
		return run.Info{}, ErrNotFound
	}
	stored, err := s.readInfo(ctx, ref)
	missing := errors.Is(err, ErrNotFound)
	if !missing && !errors.Is(err, ErrDamaged) {
		return stored.Info, err
	}
	if missing {
		// Delete starts with run.json.
		if err := s.checkNotDeleting(ctx, ref); err != nil {
			return run.Info{}, err
		}
	}
	info, err := s.derive(ctx, ref)
	beingCreated := err == nil && !info.Ended() && info.Counts.Admitted == 0
	switch {
	case missing && (beingCreated || errors.Is(err, errNoJournal)):
		return run.Info{}, ErrNotFound
	case errors.Is(err, ErrDamaged):
		return s.unreadable(ctx, ref, info, err)
	case err != nil:
		return run.Info{}, err
	}
	info.Damage = errInfoDamaged.Error()
	return info, nil
}

func (s *Store) checkNotDeleting(ctx context.Context, ref run.Ref) error {
	_, err := objstore.ReadAll(ctx, s.System(), Deleting.key(ref))
	if err == nil {
		return ErrNotFound
	}
	return ignoreNotFound(err)
}

// unreadable describes a run that has lost both run.json and its journal. A folder's name has no tenant, so only the
// index of runs can say whose it is.
func (s *Store) unreadable(ctx context.Context, ref run.Ref, known run.Info, damage error) (run.Info, error) {
	listed, err := s.Flagged(ctx, Listed, "")
	switch {
	case err != nil:
		return run.Info{}, err
	case known.Ref == ref, slices.Contains(listed, ref):
		return asDamaged(ref, known, damage), nil
	case slices.ContainsFunc(listed, func(other run.Ref) bool { return other.ID == ref.ID }):
		return run.Info{}, ErrNotFound
	}
	return run.Info{}, damage
}

// asDamaged completes what is known of a run that cannot be read.
func asDamaged(ref run.Ref, known run.Info, damage error) run.Info {
	if known.Ref != ref {
		known = run.Info{FormatVersion: run.FormatVersion, Ref: ref, Kind: run.KindCrawl, CreatedAt: run.TimeOf(ref.ID)}
	}
	known.Status, known.Damage = run.Damaged, damage.Error()
	return known
}
