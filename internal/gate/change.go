package gate

import (
	"context"

	"baleen/internal/access"
	"baleen/internal/audit"
	"baleen/internal/desk"
	"baleen/internal/run"
	"baleen/pkg/weburl"
)

// Open is desk.Open. It does not wait for its audit entry, which is stored within a second.
func (g *Gate) Open(ctx context.Context, _ string, r desk.OpenRequest) (desk.Page, error) {
	e := audit.Event{Action: "page.open"}
	if err := g.mayChange(ctx, e.Action); err != nil {
		return desk.Page{}, err
	}
	page, err := g.cfg.Desk.Open(ctx, access.From(ctx).Tenant, r)
	e.Run, e.Page, e.Origin = page.Run, page.ID, originOf(page.URL)
	g.Record(ctx, e, err)
	return page, err
}

// Cancel is desk.Cancel.
func (g *Gate) Cancel(ctx context.Context, ref run.Ref) (info run.Info, err error) {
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
func (g *Gate) Delete(ctx context.Context, ref run.Ref) error {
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
