package server

import (
	"context"

	"baleen/internal/run/runstore"
	"baleen/internal/service"
)

// MaxWaiting is how many connections may be without a whole request.
const MaxWaiting = maxWaiting

// MaxHeavy is how many of those may have sent long headers.
const MaxHeavy = maxHeavy

// Patterns returns the pattern of every route that Serve mounts.
func Patterns(ctx context.Context, env *service.Env, store *runstore.Store) (patterns []string, err error) {
	d, err := newDeps(ctx, env, nil, store, nil)
	if err != nil {
		return nil, err
	}
	for _, route := range d.routes() {
		patterns = append(patterns, route.Pattern)
	}
	return patterns, nil
}
