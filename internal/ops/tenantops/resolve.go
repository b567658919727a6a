package tenantops

import (
	"cmp"
	"context"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/ops/search"
	"baleen/internal/run"
	"baleen/internal/run/collection"
)

const runsPerCall = 20

// Resolver is Resolve or ResolveRunning.
type Resolver func(ctx context.Context, o Operations, name string) (runID string, _ error)

// Resolve returns the id of the run that a caller means: a collection's current run by its name, or the newest crawl
// by "latest". Any other text is returned as it is.
func Resolve(ctx context.Context, o Operations, name string) (runID string, _ error) {
	return resolve(ctx, o, name, func(c *collection.Collection) string {
		return cmp.Or(c.Current.Run, c.Refreshing, c.Last.Run)
	})
}

// ResolveRunning is Resolve for a caller who cancels, resumes or awaits a run, and so means the refresh under way.
func ResolveRunning(ctx context.Context, o Operations, name string) (runID string, _ error) {
	return resolve(ctx, o, name, func(c *collection.Collection) string {
		return cmp.Or(c.Refreshing, c.Current.Run, c.Last.Run)
	})
}

func resolve(
	ctx context.Context, o Operations, name string, choose func(*collection.Collection) string,
) (string, error) {
	if name == collection.Latest {
		return newestCrawl(ctx, o)
	}
	if !collection.ValidName(name) {
		return name, nil
	}
	c, err := o.Collection(ctx, name)
	switch {
	case apierr.Is(err, apierr.NotFound):
		return "", apierr.Errorf(apierr.NotFound, "there is no such run or collection")
	case err != nil:
		return "", err
	case choose(&c) == "":
		return "", apierr.Errorf(apierr.Conflict, "the collection %s has no run yet: refresh it", name)
	}
	return choose(&c), nil
}

func newestCrawl(ctx context.Context, o Operations) (string, error) {
	before := ""
	for {
		runs, more, err := o.List(ctx, before, runsPerCall)
		if err != nil {
			return "", err
		}
		for _, info := range runs {
			if info.Kind == run.KindCrawl {
				return info.ID, nil
			}
			before = info.ID
		}
		if !more || len(runs) == 0 {
			return "", apierr.Errorf(apierr.NotFound, "nothing has been crawled yet")
		}
	}
}

// ResolveList is Resolve for names with commas between them.
func ResolveList(ctx context.Context, o Operations, names string) (runIDs []string, _ error) {
	list := strings.Fields(strings.ToLower(strings.ReplaceAll(names, ",", " ")))
	if len(list) > search.MaxRuns {
		return nil, apierr.Errorf(apierr.Invalid, "name at most %d runs or collections", search.MaxRuns)
	}
	for _, name := range list {
		id, err := Resolve(ctx, o, name)
		if err != nil {
			return nil, err
		}
		runIDs = append(runIDs, id)
	}
	return runIDs, nil
}
