package runstore

import (
	"context"

	"baleen/internal/run"
)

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

// withSeeds is the part of a journal entry that is about seeds.
type withSeeds struct {
	Seeds []run.SeedFacts `json:"seeds"`
}

// SeedFacts returns what was last known of each of a run's seeds.
func (s *Store) SeedFacts(ctx context.Context, ref run.Ref) (map[run.PageID]run.SeedFacts, error) {
	known := map[run.PageID]run.SeedFacts{}
	for entry, err := range entries[withSeeds](ctx, s.bucket(ref), 0) {
		if err != nil {
			return nil, err
		}
		for _, facts := range entry.Seeds {
			known[facts.ID] = facts
		}
	}
	return known, nil
}
