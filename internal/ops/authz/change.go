package authz

import (
	"context"

	"baleen/internal/ops/audit"
	"baleen/internal/run"
	"baleen/pkg/weburl"
)

// Cancel is desk.Cancel.
func (g *Service) Cancel(ctx context.Context, ref run.Ref) (info run.Info, err error) {
	e := &audit.Event{Action: "run.cancel", Run: ref.ID}
	if err := g.mayChange(ctx, e.Action); err != nil {
		return info, err
	}
	err = g.change(ctx, e, func(ctx context.Context) error {
		info, err = g.cfg.Desk.Cancel(ctx, own(ctx, ref))
		return err
	})
	return info, err
}

// Delete is desk.Delete.
func (g *Service) Delete(ctx context.Context, ref run.Ref) error {
	e := &audit.Event{Action: "run.delete", Run: ref.ID}
	if err := g.mayChange(ctx, e.Action); err != nil {
		return err
	}
	return g.change(ctx, e, func(ctx context.Context) error { return g.cfg.Desk.Delete(ctx, own(ctx, ref)) })
}

// originOf is for a URL that the desk has passed, so one without a credential.
func originOf(address string) string {
	u, err := weburl.Parse(address)
	if err != nil {
		return ""
	}
	return u.Origin()
}
