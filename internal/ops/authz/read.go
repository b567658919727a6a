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
	ctx context.Context, g *Service, slots *ratelimit.Semaphore, read func(tenantops.Local) (T, error),
) (result T, err error) {
	if err := g.Require(ctx, identity.Viewer, ""); err != nil {
		return result, err
	}
	leave, err := slots.Enter(ctx, identity.From(ctx).Client())
	if err != nil {
		return result, err
	}
	defer leave()
	return read(g.tenant(ctx))
}

// Status returns a run as it is now. The wait is capped, and holds no read slot.
func (g *Service) Status(ctx context.Context, runID string, wait time.Duration) (run.Info, error) {
	info, err := withReadSlot(ctx, g, g.reads, func(t tenantops.Local) (run.Info, error) {
		return t.Status(ctx, runID, 0)
	})
	if err != nil || info.Ended() || wait <= 0 {
		return info, err
	}
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(g.closing, cancel)()
	info, err = g.tenant(ctx).Status(waiting, runID, min(wait, tenantops.MaxRemoteWait))
	if waiting.Err() != nil {
		return g.Status(ctx, runID, 0)
	}
	return info, err
}

// List returns some of the tenant's runs.
func (g *Service) List(ctx context.Context, before string, limit int) (runs []run.Info, more bool, err error) {
	runs, err = withReadSlot(ctx, g, g.lists, func(t tenantops.Local) ([]run.Info, error) {
		runs, more, err = t.List(ctx, before, limit)
		return runs, err
	})
	return runs, more, err
}

// Records returns some of a run's records.
func (g *Service) Records(ctx context.Context, runID string, q ops.Query) (ops.RecordPage, error) {
	return withReadSlot(ctx, g, g.reads, func(t tenantops.Local) (ops.RecordPage, error) {
		return t.Records(ctx, runID, q)
	})
}

// Page returns a page by its id.
func (g *Service) Page(ctx context.Context, runID string, id run.PageID) (ops.Page, error) {
	return withReadSlot(ctx, g, g.reads, func(t tenantops.Local) (ops.Page, error) {
		return t.Page(ctx, runID, id)
	})
}

// Verify checks a run against its manifest.
func (g *Service) Verify(ctx context.Context, runID string) (runstore.Verification, error) {
	return withReadSlot(ctx, g, g.reads, func(t tenantops.Local) (runstore.Verification, error) {
		return t.Verify(ctx, runID)
	})
}

// Find ranks a run's passages.
func (g *Service) Find(ctx context.Context, runID string, q search.Query) (search.Results, error) {
	return withReadSlot(ctx, g, g.reads, func(t tenantops.Local) (search.Results, error) {
		return t.Find(ctx, runID, q)
	})
}

// Lookup returns a page by its URL or id.
func (g *Service) Lookup(ctx context.Context, runID, urlOrID string) (ops.Page, error) {
	return withReadSlot(ctx, g, g.reads, func(t tenantops.Local) (ops.Page, error) {
		return t.Lookup(ctx, runID, urlOrID)
	})
}

// Cite checks a quote.
func (g *Service) Cite(ctx context.Context, runID string, claim search.Claim) (search.Citation, error) {
	return withReadSlot(ctx, g, g.reads, func(t tenantops.Local) (search.Citation, error) {
		return t.Cite(ctx, runID, claim)
	})
}

// Read adds its Markdown to a record that Records gave this caller.
func (g *Service) Read(ctx context.Context, runID string, record *run.Record) (ops.Page, error) {
	if err := g.Require(ctx, identity.Viewer, ""); err != nil {
		return ops.Page{}, err
	}
	return g.tenant(ctx).Read(ctx, runID, record)
}

// Originals replaces each duplicate by the record that has its text.
func (g *Service) Originals(ctx context.Context, runID string, records []run.Record) ([]run.Record, error) {
	if err := g.Require(ctx, identity.Viewer, ""); err != nil {
		return nil, err
	}
	return g.tenant(ctx).Originals(ctx, runID, records)
}

// Audit returns some of the tenant's audit log to an admin.
func (g *Service) Audit(ctx context.Context, cursor string, limit int) (audit.Listing, error) {
	if err := g.Require(ctx, identity.Admin, "audit.read"); err != nil {
		return audit.Listing{}, err
	}
	g.flushAudit(ctx)
	return audit.Read(ctx, g.cfg.Store, identity.From(ctx).Tenant, cursor, limit)
}

// VerifyAudit checks the tenant's audit log for an admin.
func (g *Service) VerifyAudit(ctx context.Context) (audit.Verification, error) {
	if err := g.Require(ctx, identity.Admin, "audit.verify"); err != nil {
		return audit.Verification{}, err
	}
	g.flushAudit(ctx)
	return audit.Verify(ctx, g.cfg.Store, identity.From(ctx).Tenant)
}
