package ops

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/jsonkv"
	"baleen/internal/run/exception"
	"baleen/internal/run/runstore"
	"baleen/internal/run/scope"
	"baleen/pkg/weburl"
)

func (t Tenant) exceptions() jsonkv.Store[exception.Exception] {
	return jsonkv.New[exception.Exception](t.service.store.System(), runstore.ExceptionsPrefix(t.Name))
}

func checkPassageID(passage exception.ID) error {
	if passage.Valid() {
		return nil
	}
	return apierr.Errorf(apierr.Invalid, "that is not a passage's id: copy all of one from a review")
}

// Allow excuses a passage that a review of a run showed, in the name of the context's caller. It is harmless to repeat.
func (t Tenant) Allow(ctx context.Context, runID string, passage exception.ID) (e exception.Exception, err error) {
	if _, err := t.Info(ctx, runID); err != nil {
		return e, err
	}
	if err := checkPassageID(passage); err != nil {
		return e, err
	}
	e, found, err := t.exceptions().Get(ctx, string(passage))
	if found || err != nil {
		return e, err
	}
	site, err := t.siteOfPassage(ctx, runID, passage)
	if err != nil {
		return e, err
	}
	bySite, err := t.service.store.ExceptionIDs(ctx, t.Name)
	if err != nil {
		return e, err
	}
	if len(bySite[passage.SiteTag()]) >= exception.MaxPerSite {
		return e, apierr.Errorf(apierr.Conflict, "a site may have %d exceptions: revoke one first", exception.MaxPerSite)
	}
	e = exception.Exception{
		ID: passage, Site: site, Run: runID,
		AllowedBy: identity.From(ctx).Name, AllowedAt: time.Now().UTC().Truncate(time.Second),
	}
	if _, err := t.exceptions().Add(ctx, string(passage), e); err != nil {
		return e, fmt.Errorf("storing the exception: %w", err)
	}
	return e, nil
}

// siteOfPassage finds, among the sites on which a run flagged something, the one that a passage is filed under.
func (t Tenant) siteOfPassage(ctx context.Context, runID string, passage exception.ID) (string, error) {
	for record, err := range t.service.store.Records(ctx, t.Ref(runID)) {
		if err != nil {
			return "", publicError(err, "run")
		}
		if u, err := weburl.Parse(record.URL); err == nil && isFlagged(record) && exception.SiteTag(u) == passage.SiteTag() {
			return scope.Site(u), nil
		}
	}
	return "", apierr.Errorf(apierr.NotFound,
		"the run flagged nothing on that passage's site: name the run that was reviewed")
}

// Exceptions returns the tenant's exceptions, oldest first.
func (t Tenant) Exceptions(ctx context.Context) ([]exception.Exception, error) {
	bySite, err := t.service.store.ExceptionIDs(ctx, t.Name)
	if err != nil {
		return nil, err
	}
	list := []exception.Exception{}
	for _, tag := range slices.Sorted(maps.Keys(bySite)) {
		for _, id := range bySite[tag] {
			e, found, err := t.exceptions().Get(ctx, string(id))
			if err != nil {
				return nil, err
			}
			if found {
				list = append(list, e)
			}
		}
	}
	slices.SortStableFunc(list, func(a, b exception.Exception) int { return a.AllowedAt.Compare(b.AllowedAt) })
	return list, nil
}

// Revoke removes an exception. Runs keep the pages that it released.
func (t Tenant) Revoke(ctx context.Context, passage exception.ID) error {
	if err := checkPassageID(passage); err != nil {
		return err
	}
	bySite, err := t.service.store.ExceptionIDs(ctx, t.Name) // not Get, so that a damaged one can be revoked
	if err != nil {
		return err
	}
	if !slices.Contains(bySite[passage.SiteTag()], passage) {
		return apierr.Errorf(apierr.NotFound, "there is no such exception")
	}
	if err := t.exceptions().Delete(ctx, string(passage)); err != nil {
		return fmt.Errorf("removing the exception: %w", err)
	}
	return nil
}
