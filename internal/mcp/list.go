package mcp

import (
	"context"
	"fmt"
	"strings"
	"time"

	"baleen/internal/run"
	"baleen/internal/run/collection"
)

const (
	defaultRunsListed = 10
	// maxSeedBytes keeps a line short. The URL is only there to tell what the run is about.
	maxSeedBytes = 120
)

type listInput struct {
	Cursor string `json:"cursor,omitempty" jsonschema:"List the runs after this cursor, from an earlier reply."`
	Limit  int    `json:"limit,omitempty" jsonschema:"The most runs to list. Default 10."`
}

// listStored names the collections, and then the newest runs that belong to none.
func (c *call) listStored(ctx context.Context, in *listInput) error {
	var collections []collection.Collection
	if in.Cursor == "" {
		var err error
		if collections, err = c.Collections(ctx); err != nil {
			return err
		}
		c.listCollections(collections)
	}
	runs, more, err := c.otherRuns(ctx, in)
	if err != nil {
		return err
	}
	c.field("runs", fmt.Sprintf("%d, each as runId, status, accepted pages and URL", len(runs)))
	if more {
		c.field("next", fmt.Sprintf(`web_list {"cursor":%q}`, runs[len(runs)-1].ID))
	}
	if len(runs) == 0 {
		if len(collections) == 0 && in.Cursor == "" {
			c.field("hint", "Nothing is stored yet. Call web_open for one page, or web_crawl for a site.")
		}
		return nil
	}
	c.fence(func() {
		for _, info := range runs {
			fmt.Fprintf(&c.text, "%s %s %d %s\n", info.ID, info.Status, info.Counts.Accepted, seedsOf(info.Kind, &info.Request))
		}
	})
	return nil
}

func (c *call) listCollections(collections []collection.Collection) {
	if len(collections) == 0 {
		return
	}
	c.field("collections", fmt.Sprintf(
		"%d, each as name, accepted pages, last refresh and URL. A name works as a runId.", len(collections)))
	c.fence(func() {
		for _, each := range collections {
			refreshed := "never"
			if each.Current.Run != "" {
				refreshed = each.Current.EndedAt.Format(time.RFC3339)
			}
			fmt.Fprintf(&c.text, "%s %d %s %s\n",
				each.Name, each.Current.Pages, refreshed, seedsOf(run.KindCrawl, &each.Request))
		}
	})
	c.text.WriteString("\n")
}

// otherRuns leaves out the runs of collections, which would soon be all that the list shows.
func (c *call) otherRuns(ctx context.Context, in *listInput) (runs []run.Info, more bool, _ error) {
	limit, before := in.Limit, in.Cursor
	if limit == 0 {
		limit = defaultRunsListed
	}
	for {
		batch, older, err := c.List(ctx, before, limit+1)
		if err != nil {
			return nil, false, err
		}
		for _, info := range batch {
			before = info.ID
			if info.Collection != "" {
				continue
			}
			if len(runs) == limit {
				return runs, true, nil
			}
			runs = append(runs, info)
		}
		if !older || len(batch) == 0 {
			return runs, false, nil
		}
	}
}

func seedsOf(kind run.Kind, request *run.Request) string {
	if kind == run.KindOpen {
		return "(pages from web_open)"
	}
	if len(request.URLs) == 0 { // the run is damaged
		return "(unknown)"
	}
	first := strings.Join(strings.Fields(request.URLs[0]), " ")
	if len(first) > maxSeedBytes {
		first = strings.ToValidUTF8(first[:maxSeedBytes], "") + "…"
	}
	if len(request.URLs) > 1 {
		first += fmt.Sprintf(" and %d more", len(request.URLs)-1)
	}
	return first
}
