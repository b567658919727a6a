package runstore

import (
	"bytes"
	"context"
	"strings"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

// A Flag is an object about a run in the system bucket, at <flag><tenant>/<runId>.
type Flag string

// The flags.
const (
	// Listed is the index of runs.
	Listed Flag = "runs/"
	// Unfinished runs need a frontier: to go on, or to write what derives from the journal.
	Unfinished Flag = "unfinished/"
	// NeedsRefinish runs were left by a writer whose last writes may have landed after a newer one's. Finish takes the
	// flag off before it starts, so one that is set at any later moment has the run finished again.
	NeedsRefinish Flag = "disturbed/"
	// CancelWanted asks the process that holds a run to cancel it.
	CancelWanted Flag = "cancel/"
	// Expiring runs have a lifetime.
	Expiring Flag = "expiring/"
	// Deleting runs are being removed. If that breaks off, the leading frontier finishes it.
	Deleting Flag = "deleting/"
	// loginFlag holds a run's sealed headers until it ends.
	loginFlag Flag = "login/"
)

func (f Flag) key(ref run.Ref) string { return string(f) + ref.Tenant + "/" + ref.ID }

// SetFlag sets a flag on a run.
func (s *Store) SetFlag(ctx context.Context, flag Flag, ref run.Ref) error {
	return s.System().Add(ctx, objstore.Object{Key: flag.key(ref)})
}

// ClearFlags takes flags off a run.
func (s *Store) ClearFlags(ctx context.Context, ref run.Ref, flags ...Flag) error {
	var keys []string
	for _, flag := range flags {
		keys = append(keys, flag.key(ref))
	}
	return ignoreNotFound(s.System().Delete(ctx, keys...))
}

// Flagged returns the runs that have a flag, oldest first. An empty tenant stands for all.
func (s *Store) Flagged(ctx context.Context, flag Flag, tenant string) (refs []run.Ref, err error) {
	prefix := string(flag)
	if tenant != "" {
		prefix += tenant + "/"
	}
	for key, err := range s.System().List(ctx, prefix, "") {
		if err != nil {
			return nil, ignoreNotFound(err)
		}
		if owner, id, _ := strings.Cut(key[len(flag):], "/"); run.ValidID(id) {
			refs = append(refs, run.Ref{Tenant: owner, ID: id})
		}
	}
	return refs, nil
}

// Login returns a run's sealed headers, or nil.
func (s *Store) Login(ctx context.Context, ref run.Ref) ([]byte, error) {
	sealed, err := objstore.ReadAll(ctx, s.System(), loginFlag.key(ref))
	return sealed, ignoreNotFound(err)
}

// SetLogin keeps a run's sealed headers until it ends.
func (s *Store) SetLogin(ctx context.Context, ref run.Ref, sealed []byte) error {
	return s.System().Put(ctx, loginFlag.key(ref), bytes.NewReader(sealed))
}
