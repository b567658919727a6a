package authz

import (
	"context"

	"baleen/internal/ops"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/identity"
	"baleen/internal/run/exception"
)

// Review shows a reviewer flagged text. A client's reviews take turns, as each fetches several pages at once.
func (s *Service) Review(ctx context.Context, runID string, r ops.ReviewRequest) (ops.Review, error) {
	e := audit.Event{Action: audit.ActionReview, Run: runID, Page: r.Page}
	if err := s.mayDoAudited(ctx, identity.Reviewer, e.Action); err != nil {
		return ops.Review{}, err
	}
	release, err := s.reviews.Enter(ctx, identity.From(ctx).Client())
	if err != nil {
		return ops.Review{}, err
	}
	defer release()
	review, err := s.tenant(ctx).Review(ctx, runID, r)
	s.Record(ctx, e, err)
	return review, err
}

// Allow excuses a passage for a reviewer.
func (s *Service) Allow(
	ctx context.Context, runID string, passage exception.ID,
) (allowed exception.Exception, err error) {
	e := &audit.Event{Action: audit.ActionAllow, Run: runID, Passage: passage}
	if err := s.mayDoAudited(ctx, identity.Reviewer, e.Action); err != nil {
		return allowed, err
	}
	err = s.change(ctx, e, func(ctx context.Context) error {
		allowed, err = s.tenant(ctx).Allow(ctx, runID, passage)
		return err
	})
	return allowed, err
}

// Exceptions lists the tenant's exceptions for a reviewer.
func (s *Service) Exceptions(ctx context.Context) ([]exception.Exception, error) {
	if err := s.Require(ctx, identity.Reviewer, "exception.list"); err != nil {
		return nil, err
	}
	return s.tenant(ctx).Exceptions(ctx)
}

// Revoke removes an exception for a reviewer.
func (s *Service) Revoke(ctx context.Context, passage exception.ID) error {
	e := &audit.Event{Action: audit.ActionRevoke, Passage: passage}
	if err := s.mayDoAudited(ctx, identity.Reviewer, e.Action); err != nil {
		return err
	}
	return s.change(ctx, e, func(ctx context.Context) error { return s.tenant(ctx).Revoke(ctx, passage) })
}
