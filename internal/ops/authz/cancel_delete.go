package authz

import (
	"context"

	"baleen/internal/ops/audit"
	"baleen/internal/run"
)

// Cancel stops a run for an admin.
func (s *Service) Cancel(ctx context.Context, runID string) (info run.Info, err error) {
	e := &audit.Event{Action: "run.cancel", Run: runID}
	if err := s.mayChange(ctx, e.Action); err != nil {
		return info, err
	}
	err = s.change(ctx, e, func(ctx context.Context) error {
		info, err = s.tenant(ctx).Cancel(ctx, runID)
		return err
	})
	return info, err
}

// Delete removes a run for an admin.
func (s *Service) Delete(ctx context.Context, runID string) error {
	e := &audit.Event{Action: "run.delete", Run: runID}
	if err := s.mayChange(ctx, e.Action); err != nil {
		return err
	}
	return s.change(ctx, e, func(ctx context.Context) error { return s.tenant(ctx).Delete(ctx, runID) })
}
