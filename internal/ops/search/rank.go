package search

import (
	"maps"
	"math"
	"slices"
)

// The usual constants of BM25.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

// match is a passage of a page, by its number there.
type match struct {
	page    *page
	passage int
	score   float64
}

// rank returns the passages with the highest BM25 scores, at most perPage from each page. Ties keep the run's order.
func rank(segments []*segment, query weights, limit, perPage int) []match {
	var passages, totalLength float64
	containing := map[string]float64{}
	for _, s := range segments {
		passages += float64(len(s.lengths))
		totalLength += float64(s.totalLength)
		for term := range query {
			containing[term] += float64(len(s.postingsOf(term)))
		}
	}
	terms := slices.Sorted(maps.Keys(query)) // in a fixed order, so that sums are rounded alike each time

	var best, ofPage []match
	var scores []float64
	for _, s := range segments {
		scores = append(scores[:0], make([]float64, len(s.lengths))...)
		for _, term := range terms {
			rarity := math.Log(1 + (passages-containing[term]+0.5)/(containing[term]+0.5))
			s.addScores(scores, term, query[term]*rarity, totalLength/passages)
		}
		start := 0
		for n, p := range s.pages {
			if p.searchable() {
				ofPage = ofPage[:0]
				for passage, score := range scores[start:s.ends[n]] {
					ofPage = keepBest(ofPage, match{p, passage, score}, perPage)
				}
				for _, m := range ofPage {
					best = keepBest(best, m, limit)
				}
			}
			start = s.ends[n]
		}
	}
	return best
}

// addScores adds one term's part to the score of each passage that has it.
func (s *segment) addScores(scores []float64, term string, weight, meanLength float64) {
	for _, p := range s.postingsOf(term) {
		count := float64(p.count)
		lengthNorm := 1 - lengthWeight + lengthWeight*float64(s.lengths[p.passage])/meanLength
		scores[p.passage] += weight * count * (saturation + 1) / (count + saturation*lengthNorm)
	}
}

// keepBest adds a match to a list that is sorted by score and holds up to limit.
func keepBest(best []match, m match, limit int) []match {
	at := len(best)
	for at > 0 && best[at-1].score < m.score {
		at--
	}
	if m.score == 0 || at == limit {
		return best
	}
	return slices.Insert(best[:min(len(best), limit-1)], at, m)
}
