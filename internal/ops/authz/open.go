package authz

import (
	"cmp"
	"context"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/identity"
)

// Open is desk.Open, in the caller's turn. It does not wait for its audit entry, which is stored within a second.
func (g *Service) Open(ctx context.Context, r ops.OpenRequest) (page ops.Page, err error) {
	e := audit.Event{Action: "page.open"}
	if err := g.mayChange(ctx, e.Action); err != nil {
		return page, err
	}
	page, err = g.openInTurn(ctx, r)
	e.Run, e.Page, e.Origin = page.Run, page.ID, originOf(page.URL)
	g.Record(ctx, e, err)
	return page, err
}

// openInTurn keeps one client's slow pages from taking all the slots that workers have for single pages.
func (g *Service) openInTurn(ctx context.Context, r ops.OpenRequest) (ops.Page, error) {
	deadline := time.Now().Add(cmp.Or(r.Timeout, ops.DefaultOpenTimeout))
	leave, err := g.awaitTurn(ctx, r.URL, deadline)
	if err != nil {
		return ops.Page{}, cmp.Or(ctx.Err(), apierr.Errorf(apierr.TooMany,
			"the time-out passed while your other pages were being opened: the limit is %d at once", g.cfg.Settings.MaxOpens))
	}
	began := time.Now()
	if left := deadline.Sub(began); left > 0 && r.Timeout <= ops.MaxOpenTimeout {
		r.Timeout = left
	}
	defer func() {
		if ctx.Err() == nil && time.Now().Before(deadline) {
			leave()
		} else { // a worker goes on with a page that its caller gave up
			time.AfterFunc(g.cfg.FetchTimeout-time.Since(began), leave)
		}
	}()
	return g.tenant(ctx).Open(ctx, r)
}

// awaitTurn waits at the site first, so that pages which queue for one site do not hold up the client's others.
func (g *Service) awaitTurn(ctx context.Context, typed string, deadline time.Time) (leave func(), err error) {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	client := identity.From(ctx).Client()
	address, _ := ops.Seed(typed) // the desk answers a refusal
	leaveSite, err := g.siteOpens.Enter(ctx, client+" "+originOf(address))
	if err != nil {
		return nil, err
	}
	leaveClient, err := g.opens.Enter(ctx, client)
	if err != nil {
		leaveSite()
		return nil, err
	}
	return func() {
		leaveClient()
		leaveSite()
	}, nil
}
