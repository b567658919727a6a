package search

import (
	"maps"
	"math"
	"slices"

	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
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
func rank(segments []*segment, query weights, limit, perPage int) ([]match, error) {
	terms := slices.Sorted(maps.Keys(query))
	var passages, length float64
	postings, containing := make([][]segmentapi.PostingsList, len(segments)), make([]float64, len(terms))
	for i, s := range segments {
		passages, length = passages+float64(len(s.lengths)), length+float64(s.terms)
		dictionary, err := s.postings.Dictionary(textField)
		if err != nil {
			return nil, err
		}
		for t, term := range terms {
			list, err := dictionary.PostingsList([]byte(term), nil, nil)
			if err != nil {
				return nil, err
			}
			postings[i], containing[t] = append(postings[i], list), containing[t]+float64(list.Count())
		}
	}

	var (
		best, ofPage []match
		scores       []float64
		iterator     segmentapi.PostingsIterator
	)
	for i, s := range segments {
		scores = append(scores[:0], make([]float64, len(s.lengths))...)
		for t, list := range postings[i] {
			if list.Count() == 0 {
				continue
			}
			rarity := math.Log(1 + (passages-containing[t]+0.5)/(containing[t]+0.5))
			iterator = list.Iterator(true, false, false, iterator)
			if err := s.addScores(scores, iterator, query[terms[t]]*rarity, length/passages); err != nil {
				return nil, err
			}
		}
		start := 0
		for n, p := range s.pages {
			if !p.replaced.Load() {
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
	return best, nil
}

func (s *segment) addScores(scores []float64, postings segmentapi.PostingsIterator, rarity, meanLength float64) error {
	for {
		posting, err := postings.Next()
		if posting == nil || err != nil {
			return err
		}
		n, count := posting.Number(), float64(posting.Frequency())
		scores[n] += rarity * count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*float64(s.lengths[n])/meanLength))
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
