package authz

import (
	"context"

	"baleen/internal/ops"
	"baleen/internal/ops/search"
	"baleen/internal/run"
)

// Find is search.Searcher.Find.
func (g *Service) Find(ctx context.Context, ref run.Ref, q search.Query) (search.Results, error) {
	return inTurn(ctx, g, g.reads, ref, func(ref run.Ref) (search.Results, error) { return g.search.Find(ctx, ref, q) })
}

// Lookup is search.Searcher.Lookup.
func (g *Service) Lookup(ctx context.Context, ref run.Ref, urlOrID string) (ops.Page, error) {
	return inTurn(ctx, g, g.reads, ref, func(ref run.Ref) (ops.Page, error) { return g.search.Lookup(ctx, ref, urlOrID) })
}

// Originals is search.Searcher.Originals.
func (g *Service) Originals(ctx context.Context, ref run.Ref, records []run.Record) ([]run.Record, error) {
	ref, err := g.Own(ctx, ref)
	if err != nil {
		return nil, err
	}
	return g.search.Originals(ctx, ref, records)
}

// Cite is search.Searcher.Cite.
func (g *Service) Cite(ctx context.Context, ref run.Ref, claim search.Claim) (search.Citation, error) {
	return inTurn(ctx, g, g.reads, ref, func(ref run.Ref) (search.Citation, error) { return g.search.Cite(ctx, ref, claim) })
}
