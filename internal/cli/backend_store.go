package cli

import (
	"context"
	"net/http"
	"path/filepath"
	"time"

	"baleen/internal/cli/local"
	"baleen/internal/ops"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/run/runstore"
	"baleen/internal/service"
	"baleen/internal/service/storage"
)

// inStore is the location of runs in a folder or in S3, which this process opens itself.
type inStore struct {
	tenantops.Local
	env   *service.Env
	store *runstore.Store
	// inFolder says that store is a folder, and neither S3 nor memory.
	inFolder bool
	stop     func()
}

// open opens the store, and starts the services if the command fetches.
func (s *inStore) open(ctx context.Context, m mode) (*ops.Service, error) {
	useDefaultStore(s.env)
	s.inFolder = s.env.Store.Dir != "" && m != fetchingInMemory
	if m == reading {
		objects, err := storage.OpenToRead(ctx, s.env)
		if err != nil {
			return nil, err
		}
		s.store = runstore.New(objects)
		s.stop = func() { _ = objects.Close() }
		return ops.New(s.store, nil, ""), nil
	}
	start := local.Start
	if m == fetchingInMemory {
		start = local.StartInMemory
	}
	fleet, err := start(ctx, s.env)
	if err != nil {
		return nil, err
	}
	s.store, s.stop = fleet.Store, fleet.Close
	return fleet.StartFrontier(), nil
}

func (s *inStore) where() string   { return "in " + storeName(s.env) }
func (s *inStore) inProcess() bool { return true }
func (s *inStore) close()          { s.stop() }

func (s *inStore) pagesAt(runID string) string {
	return filepath.Join(s.env.Store.Dir, runID, run.AcceptedPrefix)
}

func (s *inStore) collectionAt(name string) string {
	return filepath.Join(s.store.AddressOf(collection.Ref{Tenant: s.Name, Name: name}), run.AcceptedPrefix)
}

func (s *inStore) runArgument(runID string) string {
	if dir := s.env.Store.Dir; dir != "" && dir != defaultStore {
		return shellWord(filepath.Join(dir, runID))
	}
	return runID + tenantFlag(s.env)
}

func (s *inStore) prepare(ctx context.Context) error {
	if s.env.Store.Dir == "" {
		return nil
	}
	if err := s.store.Prepare(ctx); err != nil {
		return usagef("cannot keep runs %s: %v; choose another folder with --out", s.where(), err)
	}
	return nil
}

func (s *inStore) resume(ctx context.Context, info *run.Info, header http.Header) error {
	if info.Kind == run.KindOpen {
		return usagef("the run holds single pages, and has nothing to go on with; `baleen cancel` ends it")
	}
	_, err := s.Resume(ctx, info.ID, header)
	return err
}

// abandoned can tell only in a folder, where a run's process holds a lock.
func (s *inStore) abandoned(ctx context.Context, info *run.Info) bool {
	return !info.Ended() && s.inFolder && s.store.Abandoned(ctx, info.Ref)
}

func (s *inStore) expired(ctx context.Context) (runIDs []string) {
	refs, _ := s.store.Flagged(ctx, runstore.Expiring, s.Name) // the next crawl tries again
	for _, ref := range refs {
		info, err := s.store.Info(ctx, ref)
		if err == nil && !info.ExpiresAt.IsZero() && !time.Now().Before(info.ExpiresAt) {
			runIDs = append(runIDs, ref.ID)
		}
	}
	return runIDs
}

// VerifyAudit checks the log of every tenant, unless one was named.
func (s *inStore) VerifyAudit(ctx context.Context) (audit.Verification, error) {
	return audit.Verify(ctx, s.store, s.env.Commands.Tenant)
}
