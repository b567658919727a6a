package runstore

import (
	"context"
	"fmt"
	"strings"

	"baleen/internal/run"
	"baleen/internal/run/exception"
)

// ExceptionsPrefix is where the system bucket has a tenant's exceptions, each under its ID.
func ExceptionsPrefix(tenant string) string { return "exceptions/" + tenant + "/" }

// ExceptionIDs returns the IDs of a tenant's exceptions, in byte order, by their site's tag.
func (s *Store) ExceptionIDs(ctx context.Context, tenant string) (map[string][]exception.ID, error) {
	prefix := ExceptionsPrefix(tenant)
	bySite := map[string][]exception.ID{}
	for key, err := range s.System().List(ctx, prefix, "") {
		if ignoreNotFound(err) != nil {
			return nil, fmt.Errorf("listing the exceptions: %w", err)
		}
		if id := exception.ID(strings.TrimPrefix(key, prefix)); id.Valid() {
			bySite[id.SiteTag()] = append(bySite[id.SiteTag()], id)
		}
	}
	return bySite, nil
}

// IntranetSeeds returns the seeds of a crawl that lay in a private range which the operator had opened.
func (s *Store) IntranetSeeds(ctx context.Context, info *run.Info) (seeds []string, err error) {
	left := len(info.Request.URLs)
	for entry, err := range entries[withSeeds](ctx, s.bucket(info.Ref), 0) {
		if err != nil {
			return nil, err
		}
		for _, facts := range entry.Seeds {
			if facts.Intranet && facts.Seed < len(info.Request.URLs) {
				seeds = append(seeds, info.Request.URLs[facts.Seed])
			}
		}
		left -= len(entry.Seeds)
		if left <= 0 {
			break
		}
	}
	return seeds, nil
}

// Alternate returns the Markdown address that llms.txt gave for a page of a run, or "".
func (s *Store) Alternate(ctx context.Context, ref run.Ref, id run.PageID) (string, error) {
	type withAlternates struct {
		Alternates map[run.PageID]string `json:"alternates"`
	}
	for entry, err := range entries[withAlternates](ctx, s.bucket(ref), 0) {
		if err != nil {
			return "", err
		}
		if address, found := entry.Alternates[id]; found {
			return address, nil
		}
	}
	return "", nil
}
