package mcp

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"baleen/internal/ops"
	"baleen/internal/run"
)

const shelvedPages = 4

// shelf keeps the last pages that were read in parts, or each part would cost a read of the whole page.
type shelf = lru.Cache[shelfMark, ops.Page]

type shelfMark struct {
	run.Ref
	pageID string
}

func newShelf() *shelf {
	s, _ := lru.New[shelfMark, ops.Page](shelvedPages) // the size is above 0
	return s
}

// fromShelf is Lookup by id. It asks for the run each time, which checks the caller and that the run still exists.
func (c *call) fromShelf(ctx context.Context, runID, pageID string) (ops.Page, error) {
	info, err := c.Status(ctx, runID, 0)
	if err != nil {
		return ops.Page{}, err
	}
	mark := shelfMark{info.Ref, pageID}
	if page, found := c.shelf.Get(mark); found {
		return page, nil
	}
	page, err := c.Lookup(ctx, runID, pageID)
	if err == nil && page.ID.String() == pageID {
		c.shelf.Add(mark, page)
	}
	return page, err
}
