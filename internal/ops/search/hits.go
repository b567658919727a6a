package search

import (
	"container/heap"
	"context"
	"math"
	"slices"
	"sort"
	"strings"

	"baleen/internal/run/outline"
)

// readsPerHit bounds the passages that are read for each hit that is asked for, where a site is all near-copies.
const readsPerHit = 8

// candidate is a match with its text.
type candidate struct {
	match
	hit Hit
	// phrases holds each run of three terms in its text, and asked its terms that the query has too.
	phrases map[[3]string]bool
	asked   weights
}

// hits reads the best matches, until there are limit that are no copies of each other.
func (s *Searcher) hits(ctx context.Context, matches *ranking, q Query, terms weights) ([]Hit, error) {
	var kept []*candidate
	// foldedInto has the hit for each text that was read.
	foldedInto := map[uint64]*candidate{}
	fold := func(m match) bool {
		into := foldedInto[m.words]
		if into == nil || into.page == m.page || q.Unfolded {
			return false
		}
		into.addCopy(m)
		return true
	}
	for budget := q.Limit * readsPerHit; matches.Len() > 0 && len(kept) < q.Limit && budget > 0; {
		var batch []match
		for ; matches.Len() > 0 && len(batch) < q.Limit-len(kept); heap.Pop(matches) {
			m := (*matches)[0]
			if slices.ContainsFunc(batch, func(b match) bool { return b.words == m.words }) {
				break // it may need no reading, once the one before it is known to be whole
			}
			if m.page.searchable() && !fold(m) {
				batch = append(batch, m)
			}
		}
		candidates, err := s.candidates(ctx, batch, terms)
		if err != nil {
			return nil, err
		}
		for _, c := range candidates {
			if i := slices.IndexFunc(kept, c.repeats); i >= 0 && !q.Unfolded {
				kept[i].addCopy(c.match)
				foldedInto[c.words] = kept[i]
			} else {
				kept = append(kept, c)
				foldedInto[c.words] = c
			}
		}
		budget -= len(candidates)
	}
	copies := slices.DeleteFunc(*matches, func(m match) bool { return foldedInto[m.words] == nil })
	sort.Sort(&copies)
	for _, m := range copies {
		fold(m)
	}
	hits := make([]Hit, len(kept))
	for i, c := range kept {
		hits[i] = c.hit
	}
	return hits, nil
}

// candidates returns the matches whose pages turn out to be whole, in their order.
func (s *Searcher) candidates(ctx context.Context, matches []match, terms weights) ([]*candidate, error) {
	var targets []*target
	pages := map[*target][]*page{}
	for _, m := range matches {
		if pages[m.target] == nil {
			targets = append(targets, m.target)
		}
		if !slices.Contains(pages[m.target], m.page) {
			pages[m.target] = append(pages[m.target], m.page)
		}
	}
	candidates := make([]*candidate, len(matches))
	for _, t := range targets {
		for _, batch := range batches(pages[t]) { // so that large pages are not all in memory at once
			markdown, err := s.read(ctx, t.ref, batch)
			if err != nil {
				return nil, err
			}
			for i, p := range batch {
				passages := split(markdown[i])
				for n, m := range matches {
					if m.page == p && !p.damaged.Load() {
						candidates[n] = newCandidate(m, markdown[i], passages[m.passage], terms)
					}
				}
			}
		}
	}
	return slices.DeleteFunc(candidates, func(c *candidate) bool { return c == nil }), nil
}

func newCandidate(m match, markdown string, part passage, query weights) *candidate {
	c := &candidate{match: m, phrases: map[[3]string]bool{}, asked: weights{}, hit: Hit{
		Run:          m.target.info.ID,
		Collection:   m.target.info.Collection,
		PageID:       m.page.ID,
		URL:          m.page.URL,
		SectionURL:   outline.URL(m.page.URL, part.section.Anchor),
		Title:        m.page.Title,
		MarkdownHash: m.page.MarkdownHash,
		Stale:        m.page.Stale != nil,
		Heading:      strings.Join(part.section.PlainHeadings(), " > "),
		Text:         strings.Clone(markdown[part.start:part.end]),
		Offset:       part.start,
		Score:        math.Round(m.score*1000) / 1000,
		fence:        fenceAt(markdown[min(part.section.BodyStart, part.start):part.start]),
	}}
	var phrase [3]string
	newAnalyzer().terms(c.hit.Text, func(term string) {
		phrase = [3]string{phrase[1], phrase[2], term}
		c.phrases[phrase] = true
		if query[term] == 1 {
			c.asked[term] = 1
		}
	})
	return c
}
