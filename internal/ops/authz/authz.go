// Package authz guards the operations from remote callers. Whatever the interface, it checks the caller's role,
// keeps to the caller's tenant, applies the operator's limits, and records each change in the audit log.
//
// Service implements tenantops.Operations. The caller, and so the tenant, comes from the context (identity.With).
package authz

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"baleen/internal/apierr"
	"baleen/internal/config"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/jsonkv"
	"baleen/internal/ops/ratelimit"
	"baleen/internal/ops/tenantops"
	"baleen/internal/ops/webhook"
	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/run/runstore"
	"baleen/pkg/secrets"
)

const (
	// changeTimeout bounds a change, which goes on when its caller hangs up so that its outcome is known.
	changeTimeout = time.Minute
	// auditWait is how long a reply waits for its audit entry. After that the caller gets an error, and the
	// entry is written when the store is back.
	auditWait = 5 * time.Second
	// How many reads of a run, and listings of runs, one client may have under way. Further ones wait.
	readsAtOnce, listsAtOnce = 16, 2
)

// Config is what a Service works with.
type Config struct {
	Settings   config.API
	Operations tenantops.Service
	Store      *runstore.Store
	Audit      *audit.Log
	Outbox     *webhook.Outbox
	Log        *zap.Logger
	Host       secrets.Host
	// FetchTimeout is the longest that a worker is taken to spend on a page.
	FetchTimeout time.Duration
}

// Service is safe for concurrent use.
type Service struct {
	cfg         Config
	closing     context.Context
	submissions *ratelimit.Rate
	claims      jsonkv.Store[claim]

	opens, siteOpens *ratelimit.Semaphore
	reads, lists     *ratelimit.Semaphore
	reviews, exports *ratelimit.Semaphore
	seeds            *ratelimit.Quota
}

// New returns a Service. Once closing has ended, Status waits no more.
func New(closing context.Context, cfg Config) *Service {
	return &Service{
		cfg: cfg, closing: closing, submissions: ratelimit.NewRate(cfg.Settings.SubmitRateLimit, "submissions"),
		claims:    jsonkv.New[claim](cfg.Store.System(), "idempotency/"),
		opens:     ratelimit.NewSemaphore(cfg.Settings.MaxOpens),
		siteOpens: ratelimit.NewSemaphore(cfg.Settings.MaxOpens - cfg.Settings.MaxOpens/3),
		reads:     ratelimit.NewSemaphore(readsAtOnce), lists: ratelimit.NewSemaphore(listsAtOnce),
		reviews: ratelimit.NewSemaphore(1), exports: ratelimit.NewSemaphore(exportsAtOnce),
		seeds: ratelimit.NewQuota(maxSeeds, "seeds in running crawls"),
	}
}

// Require refuses a caller whose role does not cover need. The refusal of a known caller is audited, as action.
func (s *Service) Require(ctx context.Context, need identity.Role, action string) error {
	switch c := identity.From(ctx); {
	case c.May(need):
		return nil
	case c.Role == identity.Nobody:
		return apierr.Errorf(apierr.Unauthorized, "sign in first")
	}
	err := apierr.Errorf(apierr.Forbidden, "this needs the admin role, and a viewer may only read")
	if need == identity.Reviewer {
		err = apierr.Errorf(apierr.Forbidden,
			"this needs the reviewer role, which has a token of its own: BALEEN_REVIEWER_TOKEN")
	}
	s.Record(ctx, audit.Event{Action: action}, err)
	return err
}

// Record adds the caller and the outcome to an event, and queues it for the audit log.
func (s *Service) Record(ctx context.Context, e audit.Event, failure error) {
	c := identity.From(ctx)
	e.Tenant = c.Tenant
	e.Actor, e.Role = c.Name, string(c.Role)
	e.Address, e.RequestID = c.Address, c.RequestID
	e.Outcome = "ok"
	if known, ok := errors.AsType[*apierr.Error](failure); ok {
		e.Outcome = string(known.Kind)
	} else if errors.Is(failure, context.Canceled) {
		e.Outcome = "broken_off"
	} else if failure != nil {
		e.Outcome = string(apierr.Internal)
	}
	if !run.ValidID(e.Run) {
		e.Run = "" // it is whatever the caller typed
	}
	if !collection.ValidName(e.Collection) {
		e.Collection = ""
	}
	if !e.Passage.Valid() {
		e.Passage = ""
	}
	s.cfg.Audit.Add(e)
}

// Explain returns what a caller may be told of an error. It logs the cause of an internal one.
func (s *Service) Explain(ctx context.Context, err error) *apierr.Error {
	if known, ok := errors.AsType[*apierr.Error](err); ok {
		return &apierr.Error{Kind: known.Kind, Reason: known.Reason, Message: secrets.Scrub(known.Message, s.cfg.Host)}
	}
	if ctx.Err() != nil {
		return &apierr.Error{Kind: apierr.Unavailable, Message: "the request was broken off"}
	}
	s.cfg.Log.Error("a request failed", zap.String("request_id", identity.From(ctx).RequestID), zap.Error(err))
	if storeIsDown(err) {
		return &apierr.Error{
			Kind: apierr.Unavailable, Message: "the store is not answering; try again. The frontier's log has the cause",
		}
	}
	return &apierr.Error{
		Kind: apierr.Internal, Message: "something went wrong on our side; the frontier's log has the cause",
	}
}

// mayChange refuses a change to a caller who is no admin, or if it could not be audited.
func (s *Service) mayChange(ctx context.Context, action string) error {
	return s.mayDoAudited(ctx, identity.Admin, action)
}

// mayDoAudited is mayChange for any role.
func (s *Service) mayDoAudited(ctx context.Context, need identity.Role, action string) error {
	if err := s.Require(ctx, need, action); err != nil {
		return err
	}
	if s.cfg.Audit.Full() {
		return apierr.Errorf(apierr.Unavailable, "the audit log cannot be written just now, so nothing may change")
	}
	return nil
}

// change does something that mayChange has allowed, and returns once it is in the audit log.
func (s *Service) change(ctx context.Context, e *audit.Event, do func(context.Context) error) error {
	ctx = context.WithoutCancel(ctx)
	doing, cancel := context.WithTimeout(ctx, changeTimeout)
	defer cancel()
	if err := do(doing); err != nil {
		s.Record(ctx, *e, err)
		return err
	}
	return s.RecordDurably(ctx, *e)
}

// RecordDurably records a success, and waits for the entry to be stored. After an error the caller must not be told
// of the success, since a crash could still lose the entry.
func (s *Service) RecordDurably(ctx context.Context, e audit.Event) error {
	s.Record(ctx, e, nil)
	if err := s.flushAudit(ctx); err == nil {
		return nil
	}
	what := e.Action
	if run.ValidID(e.Run) {
		what += " of run " + e.Run
	}
	return apierr.Errorf(apierr.Unavailable, "%s was carried out, but the store has not taken its audit entry yet", what)
}

// flushAudit waits for the events so far. If it gives up, the log keeps trying, and reports the store.
func (s *Service) flushAudit(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, auditWait)
	defer cancel()
	return s.cfg.Audit.Flush(ctx)
}

// tenant returns the unchecked operations of the caller's tenant.
func (s *Service) tenant(ctx context.Context) tenantops.Local {
	return s.cfg.Operations.For(identity.From(ctx).Tenant)
}
