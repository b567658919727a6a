package search

import (
	"context"
	"slices"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/run"
)

// MaxRuns is how many runs and collections a caller may name in one query.
const MaxRuns = 100

// target is a run to search.
type target struct {
	*entry
	info     run.Info
	segments []*segment
}

// targets returns the runs with some ids, or with none, all that the tenant has.
func (s *Searcher) targets(ctx context.Context, tenant string, ids []string) (targets []*target, err error) {
	for _, id := range ids {
		if slices.ContainsFunc(targets, func(t *target) bool { return t.info.ID == id }) {
			continue
		}
		info, err := s.info(ctx, run.Ref{Tenant: tenant, ID: id})
		if err != nil {
			return nil, err
		}
		targets = append(targets, &target{info: info})
	}
	if len(ids) == 0 {
		targets, err = s.everything(ctx, tenant)
		if err != nil {
			return nil, err
		}
	}
	pages := 0
	for _, t := range targets {
		pages += catalogSize(&t.info)
	}
	if len(targets) > 1 && pages > MaxPages {
		return nil, apierr.Errorf(apierr.Conflict,
			"together the runs have over %d pages: name the collections or runs to search", MaxPages)
	}
	for _, t := range targets {
		t.entry, err = s.refreshed(ctx, &t.info)
		if err != nil {
			return nil, err
		}
	}
	return targets, nil
}

// everything returns each collection's current run, and of the recent runs the newest for each other list of seeds.
// A run of single pages has no seeds, so the newest of those counts too.
func (s *Searcher) everything(ctx context.Context, tenant string) (targets []*target, _ error) {
	runs, err := s.currentAndRecent(ctx, tenant)
	if err != nil {
		return nil, err
	}
	collections, sites := map[string]bool{}, map[string]bool{}
	for _, info := range runs {
		seeds := strings.Join(slices.Sorted(slices.Values(info.Request.URLs)), " ")
		covered := collections[info.Collection]
		if info.Collection == "" {
			covered = sites[seeds]
		}
		if !covered && info.Status != run.Damaged {
			collections[info.Collection], sites[seeds] = true, true
			targets = append(targets, &target{info: info})
		}
	}
	if len(targets) == 0 {
		return nil, apierr.Errorf(apierr.NotFound, "there is nothing to search yet: crawl a site or open a page first")
	}
	return targets, nil
}

// currentAndRecent returns each collection's current run, and then the newest runs. A run may be among both.
func (s *Searcher) currentAndRecent(ctx context.Context, tenant string) (runs []run.Info, _ error) {
	collections, err := s.service.For(tenant).Collections(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range collections {
		if c.Current.Run == "" {
			continue
		}
		info, err := s.info(ctx, run.Ref{Tenant: tenant, ID: c.Current.Run})
		if apierr.Is(err, apierr.NotFound) { // removed since it was listed
			continue
		}
		if err != nil {
			return nil, err
		}
		runs = append(runs, info)
	}
	recent, _, err := s.service.For(tenant).List(ctx, "", RecentRuns)
	return append(runs, recent...), err
}
