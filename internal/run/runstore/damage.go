package runstore

import (
	"context"
	"errors"
	"fmt"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

var (
	errNoJournal = fmt.Errorf("%w: its journal is missing", ErrDamaged)
	errNoEnd     = fmt.Errorf("%w: its journal breaks off before the run's end", ErrDamaged)
)

// derive sums up a run's journal. With ErrDamaged, it returns what came before the damage.
func (s *Store) derive(ctx context.Context, ref run.Ref) (info run.Info, err error) {
	reader := &Journal{store: s, ref: ref, bucket: s.bucket(ref)}
	_, err = reader.read(ctx, func(batch *run.Batch) error {
		info.Apply(batch)
		return nil
	})
	return info, err
}

// CannotEnd says whether a run that nobody is writing has a damaged journal, so that it can neither go on nor be
// cancelled.
func (s *Store) CannotEnd(ctx context.Context, ref run.Ref) (bool, error) {
	unlock, err := s.bucket(ref).Lock()
	if errors.Is(err, objstore.ErrLocked) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer unlock()
	_, err = s.derive(ctx, ref)
	if errors.Is(err, ErrDamaged) {
		return true, nil
	}
	return false, err
}

// markIfDamaged has run.json say why a run does not go on. If that fails, the next writer tries again.
func (j *Journal) markIfDamaged(ctx context.Context) {
	stored, err := j.store.readInfo(ctx, j.ref)
	if err != nil || stored.Ended() {
		return
	}
	if _, err := j.store.derive(ctx, j.ref); errors.Is(err, ErrDamaged) {
		info := asDamaged(j.ref, stored.Info, err)
		_ = j.WriteInfo(ctx, &info)
	}
}

// rebuild writes the manifest or run.json anew from a journal that is whole, given what that sums up to.
func (s *Store) rebuild(ctx context.Context, derived *run.Info, key string) error {
	j, err := s.lock(derived.Ref, "")
	if err != nil {
		return err
	}
	defer j.Close()
	if err := s.checkNotDeleting(ctx, derived.Ref); err != nil {
		return err
	}
	if key == run.ManifestKey {
		return j.putManifest(ctx)
	}
	return j.WriteInfo(ctx, derived)
}

// CheckEnd gives ErrDamaged unless the place where an ended run's records stop is the end of its journal.
// To Window, a lost entry looks like the end.
func (s *Store) CheckEnd(ctx context.Context, ref run.Ref, at Cursor) error {
	if at.entry == 0 {
		return errNoJournal
	}
	type withEnd struct {
		End *run.Ending `json:"end"`
	}
	for entry, err := range entries[withEnd](ctx, s.bucket(ref), at.entry-1) {
		if err == nil && entry.End == nil {
			return errNoEnd
		}
		return err
	}
	return nil // the caller's cursor lies past the journal
}
