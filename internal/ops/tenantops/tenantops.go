// Package tenantops declares the operations on one tenant's runs, and implements them for this process.
package tenantops

import (
	"context"
	"time"

	"baleen/internal/ops"
	"baleen/internal/ops/search"
	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/run/runstore"
)

// MaxRemoteWait caps the wait of one Status request over HTTP, below the idle time-out that proxies commonly have.
const MaxRemoteWait = 50 * time.Second

// Operations is all that a tenant can do with its runs. Local works in this process, authz.Service checks a remote
// caller first, and client.Client asks a server. The methods are described at ops.Tenant and search.Searcher.
type Operations interface {
	Submit(ctx context.Context, s ops.Submission) (run.Info, error)
	Open(ctx context.Context, r ops.OpenRequest) (ops.Page, error)
	List(ctx context.Context, before string, limit int) (runs []run.Info, more bool, err error)
	Status(ctx context.Context, runID string, wait time.Duration) (run.Info, error)
	Cancel(ctx context.Context, runID string) (run.Info, error)
	Delete(ctx context.Context, runID string) error
	Verify(ctx context.Context, runID string) (runstore.Verification, error)
	Records(ctx context.Context, runID string, q ops.Query) (ops.RecordPage, error)
	Page(ctx context.Context, runID string, id run.PageID) (ops.Page, error)
	Find(ctx context.Context, runID string, q search.Query) (search.Results, error)
	// Lookup and Cite look through the newest runs if runID is empty.
	Lookup(ctx context.Context, runID, urlOrID string) (ops.Page, error)
	Cite(ctx context.Context, runID string, claim search.Claim) (search.Citation, error)

	Define(ctx context.Context, d ops.Definition) (collection.Collection, error)
	Collection(ctx context.Context, name string) (collection.Collection, error)
	Collections(ctx context.Context) ([]collection.Collection, error)
	Refresh(ctx context.Context, name, idempotencyKey string) (run.Info, error)
	RemoveCollection(ctx context.Context, name string) error
}

// Service is the operations of this process, with one search cache for all tenants.
type Service struct {
	ops      *ops.Service
	searcher *search.Searcher
}

// New adds search to a service. A command that asks only once needs no cache.
func New(service *ops.Service, searchCache run.Size) Service {
	return Service{ops: service, searcher: search.New(service, int64(searchCache))}
}

// For binds the operations to a tenant.
func (s Service) For(tenant string) Local { return Local{Tenant: s.ops.For(tenant), service: s} }

// Local implements Operations in this process. It checks no role.
type Local struct {
	ops.Tenant
	service Service
}

// Page is search.Searcher.Page.
func (l Local) Page(ctx context.Context, runID string, id run.PageID) (ops.Page, error) {
	return l.service.searcher.Page(ctx, l.Ref(runID), id)
}

// Find is search.Searcher.Find.
func (l Local) Find(ctx context.Context, runID string, q search.Query) (search.Results, error) {
	return l.service.searcher.Find(ctx, l.Ref(runID), q)
}

// Lookup is search.Searcher.Lookup.
func (l Local) Lookup(ctx context.Context, runID, urlOrID string) (ops.Page, error) {
	return l.service.searcher.Lookup(ctx, l.Ref(runID), urlOrID)
}

// Cite is search.Searcher.Cite.
func (l Local) Cite(ctx context.Context, runID string, claim search.Claim) (search.Citation, error) {
	return l.service.searcher.Cite(ctx, l.Ref(runID), claim)
}

// Originals is search.Searcher.Originals.
func (l Local) Originals(ctx context.Context, runID string, records []run.Record) ([]run.Record, error) {
	return l.service.searcher.Originals(ctx, l.Ref(runID), records)
}

// Read is ops.Service.Read.
func (l Local) Read(ctx context.Context, runID string, record *run.Record) (ops.Page, error) {
	return l.service.ops.Read(ctx, l.Ref(runID), record)
}
