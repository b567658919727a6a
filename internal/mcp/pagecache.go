package mcp

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"baleen/internal/ops"
	"baleen/internal/run"
)

const cachedPages = 4

// pageCache keeps the last pages that were read in parts, or each part would cost a read of the whole page.
type pageCache = lru.Cache[pageKey, ops.Page]

type pageKey struct {
	run.Ref
	pageID string
}

func newPageCache() *pageCache {
	cache, _ := lru.New[pageKey, ops.Page](cachedPages) // the size is above 0
	return cache
}

// cachedLookup is Lookup by id. It asks for the run each time, which checks the caller
// and that the run still exists.
func (c *call) cachedLookup(ctx context.Context, runID, pageID string) (ops.Page, error) {
	info, err := c.Status(ctx, runID, 0)
	if err != nil {
		return ops.Page{}, err
	}
	key := pageKey{info.Ref, pageID}
	if page, found := c.pages.Get(key); found {
		return page, nil
	}
	page, err := c.Lookup(ctx, runID, pageID)
	if err == nil && page.ID.String() == pageID {
		c.pages.Add(key, page)
	}
	return page, err
}
