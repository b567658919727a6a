package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

const (
	// The usual constants of BM25.
	saturation   = 1.2
	lengthWeight = 0.75

	// These two were chosen on the tuning half of bench/questions.jsonl. pageWeight is how much a passage gains from its
	// page's score, and firstWeight favours a section's start, which says what it is about.
	pageWeight  = 0.3
	firstWeight = 1.2
	// standInWeight puts a page before its copies, even if a copy's passages end in luckier places.
	standInWeight = 0.9
	// otherLanguageWeight lets a run's main language answer a query that could be in any, such as a setting's name.
	otherLanguageWeight = 0.75
)

// match is a passage of a page, by its number there.
type match struct {
	target  *target
	page    *page
	passage int
	section uint32
	words   uint64
	score   float64
	// order is its place before sorting.
	order int
}

// statistics are those of all that is searched, so that scores from different runs can be compared.
type statistics struct {
	// terms are in a fixed order, so that sums are rounded alike each time.
	terms []string
	// weights holds each term's weight in the query, times its rarity.
	weights []float64
	// meanLength is the terms in a passage, and meanPassages the passages in a page.
	meanLength, meanPassages float64
}

func newStatistics(targets []*target, query weights) statistics {
	stats := statistics{terms: slices.Sorted(maps.Keys(query))}
	var pages, passages, totalLength float64
	containing := make([]float64, len(stats.terms))
	for _, t := range targets {
		for _, s := range t.segments {
			pages += float64(len(s.pages))
			passages += float64(len(s.passages))
			totalLength += float64(s.totalLength)
			for i, term := range stats.terms {
				containing[i] += float64(len(s.postingsOf(term)))
			}
		}
	}
	for i, term := range stats.terms {
		rarity := math.Log(1 + (passages-containing[i]+0.5)/(containing[i]+0.5))
		stats.weights = append(stats.weights, query[term]*rarity)
	}
	stats.meanLength, stats.meanPassages = max(totalLength/passages, 1), passages/pages
	return stats
}

// rank returns the passages that match, best first. Ties keep the order of the runs and their pages.
func rank(targets []*target, query weights, onePage bool) (matches []match) {
	stats := newStatistics(targets, query)
	var scores []float64
	found := 0
	for _, t := range targets {
		language := t.mainLanguage()
		for _, s := range t.segments {
			scores = append(scores[:0], make([]float64, len(s.passages))...)
			pageScores := s.score(scores, &stats)
			for n, p := range s.pages {
				if pageScores[n] == 0 || !p.searchable() {
					continue
				}
				weight := 1.0
				if own := p.baseLanguage(); own != "" && own != language {
					weight = otherLanguageWeight
				}
				start := len(matches)
				for i, passage := range s.passages[s.start(n):s.ends[n]] {
					if own := scores[s.start(n)+i]; own > 0 {
						score := (own + pageWeight*pageScores[n]) * passage.weight() * weight
						matches = append(matches, match{t, p, i, passage.section, passage.words, score, found})
						found++
					}
				}
				if !onePage {
					matches = matches[:start+len(bestOfPage(matches[start:]))]
				}
			}
		}
	}
	slices.SortFunc(matches, byScore)
	return matches
}

// bestOfPage moves the best match of each of a page's best sections to the front, and returns those.
func bestOfPage(matches []match) []match {
	best := matches[:0]
	for _, m := range matches {
		if last := len(best) - 1; last < 0 || best[last].section != m.section {
			best = append(best, m)
		} else if m.score > best[last].score {
			best[last] = m
		}
	}
	slices.SortFunc(best, byScore)
	return best[:min(len(best), maxPerPage)]
}

func byScore(a, b match) int { return cmp.Or(cmp.Compare(b.score, a.score), a.order-b.order) }

func (p indexed) weight() float64 {
	weight := 1.0
	if p.first {
		weight *= firstWeight
	}
	if p.standsIn {
		weight *= standInWeight
	}
	return weight
}

// score adds each passage's BM25 score to scores. It returns each page's, for which a passage counts as a word.
func (s *segment) score(scores []float64, stats *statistics) (pageScores []float64) {
	pageScores = make([]float64, len(s.pages))
	for i, term := range stats.terms {
		postings := s.postingsOf(term)
		for n := 0; len(postings) > 0; n++ {
			inPage := 0
			for ; inPage < len(postings) && int(postings[inPage].passage) < s.ends[n]; inPage++ {
				p := postings[inPage]
				inText := float64(p.inText) / lengthNorm(float64(s.passages[p.passage].length), stats.meanLength)
				scores[p.passage] += stats.weights[i] * saturate(inText+float64(p.above))
			}
			postings = postings[inPage:]
			passages := float64(s.ends[n] - s.start(n))
			pageScores[n] += stats.weights[i] * saturate(float64(inPage)/lengthNorm(passages, stats.meanPassages))
		}
	}
	return pageScores
}

func lengthNorm(length, mean float64) float64 { return 1 - lengthWeight + lengthWeight*length/mean }

func saturate(count float64) float64 { return count * (saturation + 1) / (count + saturation) }
