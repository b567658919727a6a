package authz

import (
	"cmp"
	"context"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/identity"
	"baleen/internal/run/seed"
	"baleen/pkg/weburl"
)

// Open fetches one page for an admin. It gives the page only once the audit entry is stored.
func (s *Service) Open(ctx context.Context, r ops.OpenRequest) (page ops.Page, err error) {
	e := audit.Event{Action: "page.open"}
	if err := s.mayChange(ctx, e.Action); err != nil {
		return page, err
	}
	page, err = s.openWithSlot(ctx, r)
	e.Run, e.Page = page.Run, page.ID
	e.Origin = originOf(page.URL)
	if err != nil {
		s.Record(ctx, e, err)
		return page, err
	}
	if err := s.RecordDurably(ctx, e); err != nil {
		return ops.Page{}, err
	}
	return page, nil
}

// openWithSlot keeps one client's slow pages from taking all the slots that workers have for single pages.
func (s *Service) openWithSlot(ctx context.Context, r ops.OpenRequest) (ops.Page, error) {
	deadline := time.Now().Add(cmp.Or(r.Timeout, ops.DefaultOpenTimeout))
	release, err := s.acquireOpenSlot(ctx, r.URL, deadline)
	if err != nil {
		return ops.Page{}, cmp.Or(ctx.Err(), apierr.Errorf(apierr.TooMany,
			"the time-out passed while your other pages were being opened: the limit is %d at once", s.cfg.Settings.MaxOpens))
	}
	began := time.Now()
	if left := deadline.Sub(began); left > 0 && r.Timeout <= ops.MaxOpenTimeout {
		r.Timeout = left
	}
	defer func() {
		if ctx.Err() == nil && time.Now().Before(deadline) {
			release()
		} else { // a worker goes on with a page that its caller gave up
			time.AfterFunc(s.cfg.FetchTimeout-time.Since(began), release)
		}
	}()
	return s.tenant(ctx).Open(ctx, r)
}

// acquireOpenSlot takes the slot for the site first, so that pages which queue for one site do not hold up the
// client's others.
func (s *Service) acquireOpenSlot(ctx context.Context, typed string, deadline time.Time) (release func(), err error) {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	client := identity.From(ctx).Client()
	address, _ := seed.Check(typed) // Open reports a bad URL
	releaseSite, err := s.siteOpens.Enter(ctx, client+" "+originOf(address))
	if err != nil {
		return nil, err
	}
	releaseClient, err := s.opens.Enter(ctx, client)
	if err != nil {
		releaseSite()
		return nil, err
	}
	return func() {
		releaseClient()
		releaseSite()
	}, nil
}

// originOf returns the origin of a URL that seed.Check has accepted, or "".
func originOf(address string) string {
	u, err := weburl.Parse(address)
	if err != nil {
		return ""
	}
	return u.Origin()
}
