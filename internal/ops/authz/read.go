package authz

import (
	"context"
	"time"

	"baleen/internal/ops"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/ratelimit"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
)

// MaxWait caps the wait of Status, below the idle time-out that proxies commonly have.
const MaxWait = 50 * time.Second

// Own returns the caller's run of that id, or refuses a caller who may not read. It is for code that reads a run from the store itself.
func (g *Service) Own(ctx context.Context, ref run.Ref) (run.Ref, error) {
	return own(ctx, ref), g.Require(ctx, identity.Viewer, "")
}

// inTurn reads a caller's own run when the line lets it. Each read holds a run.json, which may have megabytes of seeds.
func inTurn[T any](ctx context.Context, g *Service, line *ratelimit.Semaphore, ref run.Ref, read func(run.Ref) (T, error)) (result T, err error) {
	if ref, err = g.Own(ctx, ref); err != nil {
		return result, err
	}
	leave, err := line.Enter(ctx, identity.From(ctx).Client())
	if err != nil {
		return result, err
	}
	defer leave()
	return read(ref)
}

// Status is desk.Status, with the wait capped at MaxWait.
func (g *Service) Status(ctx context.Context, ref run.Ref, wait time.Duration) (run.Info, error) {
	info, err := inTurn(ctx, g, g.reads, ref, func(ref run.Ref) (run.Info, error) { return g.cfg.Desk.Status(ctx, ref, 0) })
	if err != nil || info.Ended() || wait <= 0 {
		return info, err
	}
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(g.closing, cancel)()
	if info, err := g.cfg.Desk.Status(waiting, own(ctx, ref), min(wait, MaxWait)); waiting.Err() == nil {
		return info, err
	}
	return g.Status(ctx, ref, 0)
}

// List is desk.List.
func (g *Service) List(ctx context.Context, _, before string, limit int) (runs []run.Info, more bool, err error) {
	runs, err = inTurn(ctx, g, g.lists, run.Ref{}, func(ref run.Ref) ([]run.Info, error) {
		runs, more, err = g.cfg.Desk.List(ctx, ref.Tenant, before, limit)
		return runs, err
	})
	return runs, more, err
}

// Records is desk.Records.
func (g *Service) Records(ctx context.Context, ref run.Ref, q ops.Query) (ops.RecordPage, error) {
	return inTurn(ctx, g, g.reads, ref, func(ref run.Ref) (ops.RecordPage, error) { return g.cfg.Desk.Records(ctx, ref, q) })
}

// Page is search.Searcher.Page.
func (g *Service) Page(ctx context.Context, ref run.Ref, id run.PageID) (ops.Page, error) {
	return inTurn(ctx, g, g.reads, ref, func(ref run.Ref) (ops.Page, error) { return g.search.Page(ctx, ref, id) })
}

// Read is desk.Read, for a record that Records gave this caller.
func (g *Service) Read(ctx context.Context, ref run.Ref, record *run.Record) (ops.Page, error) {
	ref, err := g.Own(ctx, ref)
	if err != nil {
		return ops.Page{}, err
	}
	return g.cfg.Desk.Read(ctx, ref, record)
}

// Verify is desk.Verify.
func (g *Service) Verify(ctx context.Context, ref run.Ref) (runstore.Verification, error) {
	return inTurn(ctx, g, g.reads, ref, func(ref run.Ref) (runstore.Verification, error) { return g.cfg.Desk.Verify(ctx, ref) })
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
