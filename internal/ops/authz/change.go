package authz

import (
	"context"

	"baleen/internal/ops/audit"
	"baleen/internal/run"
	"baleen/pkg/weburl"
)

// Cancel stops a run for an admin.
func (g *Service) Cancel(ctx context.Context, runID string) (info run.Info, err error) {
	e := &audit.Event{Action: "run.cancel", Run: runID}
	if err := g.mayChange(ctx, e.Action); err != nil {
		return info, err
	}
	err = g.change(ctx, e, func(ctx context.Context) error {
		info, err = g.tenant(ctx).Cancel(ctx, runID)
		return err
	})
	return info, err
}

// Delete removes a run for an admin.
func (g *Service) Delete(ctx context.Context, runID string) error {
	e := &audit.Event{Action: "run.delete", Run: runID}
	if err := g.mayChange(ctx, e.Action); err != nil {
		return err
	}
	return g.change(ctx, e, func(ctx context.Context) error { return g.tenant(ctx).Delete(ctx, runID) })
}

// originOf is for a URL that the desk has passed, so one without a credential.
func originOf(address string) string {
	u, err := weburl.Parse(address)
	if err != nil {
		return ""
	}
	return u.Origin()
}
