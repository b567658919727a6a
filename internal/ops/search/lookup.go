package search

import (
	"context"
	"slices"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
)

// Page returns the record with an id, and its Markdown if it was accepted.
// The store finds one that the catalog lacks: a skipped URL, or any in a run that is indexed or too large to cache.
func (s *Searcher) Page(ctx context.Context, ref run.Ref, id run.PageID) (ops.Page, error) {
	info, err := s.info(ctx, ref)
	if err != nil {
		return ops.Page{}, err
	}
	found, err := s.cataloged(ctx, &info, id)
	if err != nil {
		return ops.Page{}, err
	}
	if found == nil {
		return s.service.For(ref.Tenant).Page(ctx, ref.ID, id)
	}
	return s.service.Read(ctx, ref, &found.Record)
}

// cataloged returns the record from the catalog. It returns nil for a run whose records would take half
// of the cache, which is left for searches.
func (s *Searcher) cataloged(ctx context.Context, info *run.Info, id run.PageID) (*page, error) {
	if info.Indexed || tooLarge(info) || int64(catalogSize(info))*recordOverhead >= s.maxBytes/2 {
		return nil, nil
	}
	if found := s.use(info).catalog.withID(id); found != nil {
		return found, nil
	}
	e, err := s.refreshed(ctx, info)
	if err != nil {
		return nil, err
	}
	return e.catalog.withID(id), nil
}

// Lookup returns the page at a URL, or with an id, and its Markdown if it was accepted. Of several fetches it is
// the newest that was accepted, and for a duplicate it is the original.
// A ref without an id stands for the tenant's collections and recent runs.
func (s *Searcher) Lookup(ctx context.Context, ref run.Ref, urlOrID string) (ops.Page, error) {
	name, err := parseName(urlOrID)
	if err != nil {
		return ops.Page{}, err
	}
	locate := s.inRun
	if ref.ID == "" {
		locate = s.inRecentRuns
	}
	ref, found, err := locate(ctx, ref, name)
	if err != nil {
		return ops.Page{}, err
	}
	stored, err := s.service.Read(ctx, ref, &found.Record)
	return stored.At(urlOrID), err
}

// Originals returns the accepted record behind each of a run's records:
// a duplicate's original, or else the record itself.
func (s *Searcher) Originals(ctx context.Context, ref run.Ref, records []run.Record) ([]run.Record, error) {
	if !slices.ContainsFunc(records, func(r run.Record) bool { return r.Outcome == run.Duplicate }) {
		return records, nil
	}
	e, _, err := s.current(ctx, ref)
	if err != nil {
		return nil, err
	}
	originals := slices.Clone(records)
	for i := range records {
		original := e.catalog.lookup(pageName{id: records[i].DuplicateOf})
		if records[i].Outcome == run.Duplicate && original != nil {
			originals[i] = original.Record
		}
	}
	return originals, nil
}

func (s *Searcher) inRun(ctx context.Context, ref run.Ref, name pageName) (run.Ref, *page, error) {
	info, err := s.info(ctx, ref)
	if err != nil {
		return ref, nil, err
	}
	found, err := s.locate(ctx, &info, name)
	if err == nil && found == nil {
		err = errNotFetched()
	}
	return ref, found, err
}

// locate returns the page with a name, or nil.
func (s *Searcher) locate(ctx context.Context, info *run.Info, name pageName) (*page, error) {
	if !info.Indexed || name.url != "" {
		e, err := s.refreshed(ctx, info)
		if err != nil {
			return nil, err
		}
		return e.catalog.lookup(name), nil
	}
	// An indexed run has no duplicates, so an id needs no catalog.
	record, err := s.service.Record(ctx, info, name.id)
	if apierr.Is(err, apierr.NotFound) || err == nil && record.Outcome == run.Skipped {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &page{Record: *record}, nil
}

func errNotFetched() error {
	return apierr.Errorf(apierr.NotFound, "the run has not fetched that page")
}

// RecentRuns is how many runs are looked through for a page when none is named.
const RecentRuns = 20

func (s *Searcher) inRecentRuns(ctx context.Context, ref run.Ref, name pageName) (_ run.Ref, best *page, err error) {
	runs, err := s.currentAndRecent(ctx, ref.Tenant)
	if err != nil {
		return ref, nil, err
	}
	for _, info := range runs {
		superseded := best != nil && best.accepted() && info.Ended() && info.EndedAt.Before(best.RetrievedAt)
		if superseded || tooLarge(&info) {
			continue
		}
		found, err := s.locate(ctx, &info, name)
		if apierr.Is(err, apierr.NotFound) || isDamage(err) { // deleted since it was listed, or unreadable
			continue
		}
		if err != nil {
			return ref, nil, err
		}
		if found != nil && (best == nil || compareFetches(found, best) > 0) {
			ref, best = info.Ref, found
		}
	}
	if best == nil {
		err = apierr.Errorf(apierr.NotFound,
			"no collection and none of the %d newest runs has fetched that page: open it, or name its run", RecentRuns)
	}
	return ref, best, err
}

func compareFetches(a, b *page) int {
	switch {
	case a.accepted() == b.accepted():
		return a.RetrievedAt.Compare(b.RetrievedAt)
	case a.accepted():
		return 1
	default:
		return -1
	}
}
