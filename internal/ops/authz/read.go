package authz

import (
	"context"
	"time"

	"baleen/internal/ops"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/ratelimit"
	"baleen/internal/ops/search"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
)

// withReadSlot reads for a viewer once one of the client's slots is free.
// Each read holds a run.json, which may have megabytes of seeds.
func withReadSlot[T any](
	ctx context.Context, s *Service, slots *ratelimit.Semaphore, read func(tenantops.Local) (T, error),
) (result T, err error) {
	if err := s.Require(ctx, identity.Viewer, ""); err != nil {
		return result, err
	}
	release, err := slots.Enter(ctx, identity.From(ctx).Client())
	if err != nil {
		return result, err
	}
	defer release()
	return read(s.tenant(ctx))
}

// Status returns a run as it is now. The wait is capped, and holds no read slot.
func (s *Service) Status(ctx context.Context, runID string, wait time.Duration) (run.Info, error) {
	info, err := withReadSlot(ctx, s, s.reads, func(t tenantops.Local) (run.Info, error) {
		return t.Status(ctx, runID, 0)
	})
	if err != nil || info.Ended() || wait <= 0 {
		return info, err
	}
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.closing, cancel)()
	info, err = s.tenant(ctx).Status(waiting, runID, min(wait, tenantops.MaxRemoteWait))
	if waiting.Err() != nil {
		return s.Status(ctx, runID, 0)
	}
	return info, err
}

// List returns some of the tenant's runs.
func (s *Service) List(ctx context.Context, before string, limit int) (runs []run.Info, more bool, err error) {
	runs, err = withReadSlot(ctx, s, s.lists, func(t tenantops.Local) ([]run.Info, error) {
		runs, more, err = t.List(ctx, before, limit)
		return runs, err
	})
	return runs, more, err
}

// Records returns some of a run's records.
func (s *Service) Records(ctx context.Context, runID string, q ops.Query) (ops.RecordPage, error) {
	return withReadSlot(ctx, s, s.reads, func(t tenantops.Local) (ops.RecordPage, error) {
		return t.Records(ctx, runID, q)
	})
}

// Page returns a page by its id.
func (s *Service) Page(ctx context.Context, runID string, id run.PageID) (ops.Page, error) {
	return withReadSlot(ctx, s, s.reads, func(t tenantops.Local) (ops.Page, error) {
		return t.Page(ctx, runID, id)
	})
}

// Verify checks a run against its manifest.
func (s *Service) Verify(ctx context.Context, runID string) (runstore.Verification, error) {
	return withReadSlot(ctx, s, s.reads, func(t tenantops.Local) (runstore.Verification, error) {
		return t.Verify(ctx, runID)
	})
}

// Find ranks a run's passages.
func (s *Service) Find(ctx context.Context, runID string, q search.Query) (search.Results, error) {
	return withReadSlot(ctx, s, s.reads, func(t tenantops.Local) (search.Results, error) {
		return t.Find(ctx, runID, q)
	})
}

// Lookup returns a page by its URL or id.
func (s *Service) Lookup(ctx context.Context, runID, urlOrID string) (ops.Page, error) {
	return withReadSlot(ctx, s, s.reads, func(t tenantops.Local) (ops.Page, error) {
		return t.Lookup(ctx, runID, urlOrID)
	})
}

// Cite checks a quote.
func (s *Service) Cite(ctx context.Context, runID string, claim search.Claim) (search.Citation, error) {
	return withReadSlot(ctx, s, s.reads, func(t tenantops.Local) (search.Citation, error) {
		return t.Cite(ctx, runID, claim)
	})
}

// Read adds its Markdown to a record that Records gave this caller.
func (s *Service) Read(ctx context.Context, runID string, record *run.Record) (ops.Page, error) {
	if err := s.Require(ctx, identity.Viewer, ""); err != nil {
		return ops.Page{}, err
	}
	return s.tenant(ctx).Read(ctx, runID, record)
}

// Originals replaces each duplicate by the record that has its text.
func (s *Service) Originals(ctx context.Context, runID string, records []run.Record) ([]run.Record, error) {
	if err := s.Require(ctx, identity.Viewer, ""); err != nil {
		return nil, err
	}
	return s.tenant(ctx).Originals(ctx, runID, records)
}

// Audit returns some of the tenant's audit log to an admin.
func (s *Service) Audit(ctx context.Context, cursor string, limit int) (audit.Listing, error) {
	if err := s.Require(ctx, identity.Admin, "audit.read"); err != nil {
		return audit.Listing{}, err
	}
	_ = s.flushAudit(ctx) // a full store can still be read
	return audit.Read(ctx, s.cfg.Store, identity.From(ctx).Tenant, cursor, limit)
}

// VerifyAudit checks the tenant's audit log for an admin.
func (s *Service) VerifyAudit(ctx context.Context) (audit.Verification, error) {
	if err := s.Require(ctx, identity.Admin, "audit.verify"); err != nil {
		return audit.Verification{}, err
	}
	_ = s.flushAudit(ctx)
	return audit.Verify(ctx, s.cfg.Store, identity.From(ctx).Tenant)
}
