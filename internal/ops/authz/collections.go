package authz

import (
	"context"
	"time"

	"baleen/internal/ops"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/collection"
)

// Collections lists the tenant's collections.
func (s *Service) Collections(ctx context.Context) ([]collection.Collection, error) {
	return withReadSlot(ctx, s, s.lists, func(t tenantops.Local) ([]collection.Collection, error) {
		return t.Collections(ctx)
	})
}

// Collection returns one collection.
func (s *Service) Collection(ctx context.Context, name string) (collection.Collection, error) {
	return withReadSlot(ctx, s, s.reads, func(t tenantops.Local) (collection.Collection, error) {
		return t.Collection(ctx, name)
	})
}

// Define sets a collection up for an admin, within the operator's limits on a run.
func (s *Service) Define(ctx context.Context, d ops.Definition) (c collection.Collection, err error) {
	e := &audit.Event{Action: "collection.define", Collection: d.Name}
	if err := s.mayChange(ctx, e.Action); err != nil {
		return c, err
	}
	err = s.change(ctx, e, func(ctx context.Context) error {
		c, err = s.define(ctx, d, e)
		return err
	})
	return c, err
}

func (s *Service) define(ctx context.Context, d ops.Definition, e *audit.Event) (c collection.Collection, err error) {
	if _, err := s.tenant(ctx).NormalizeDefinition(ctx, d); err != nil {
		return c, err
	}
	d.Request, err = s.applyLimits(ctx, ops.Submission{Request: d.Request})
	if err != nil {
		return c, err
	}
	e.Origin = originOf(d.Request.URLs[0])
	var sealed []byte
	if d.Webhook != nil {
		approved, err := s.cfg.Outbox.Approve(ctx, *d.Webhook, d.Request.URLs[0])
		if err != nil {
			return c, err
		}
		sealed = approved.ForCollection()
	}
	return s.tenant(ctx).DefineWith(ctx, d, sealed)
}

// Refresh starts a collection's refresh for an admin. It counts as a submission.
func (s *Service) Refresh(ctx context.Context, name, key string) (run.Info, error) {
	return s.refresh(ctx, name, key, s.tenant(ctx).Refresh)
}

// RefreshAfterChange is Refresh for a site that has just changed.
func (s *Service) RefreshAfterChange(ctx context.Context, name, key string) (run.Info, error) {
	return s.refresh(ctx, name, key, s.tenant(ctx).RefreshAfterChange)
}

func (s *Service) refresh(
	ctx context.Context, name, key string, start func(ctx context.Context, name, key string) (run.Info, error),
) (info run.Info, err error) {
	e := &audit.Event{Action: "collection.refresh", Collection: name}
	if err := s.mayChange(ctx, e.Action); err != nil {
		return info, err
	}
	if err := s.submissions.Take(identity.From(ctx).Client(), time.Now()); err != nil {
		return info, err
	}
	err = s.change(ctx, e, func(ctx context.Context) error {
		info, err = start(ctx, name, key)
		e.Run = info.ID
		return err
	})
	return info, err
}

// RemoveCollection removes a collection for an admin.
func (s *Service) RemoveCollection(ctx context.Context, name string) error {
	e := &audit.Event{Action: "collection.remove", Collection: name}
	if err := s.mayChange(ctx, e.Action); err != nil {
		return err
	}
	return s.change(ctx, e, func(ctx context.Context) error { return s.tenant(ctx).RemoveCollection(ctx, name) })
}
