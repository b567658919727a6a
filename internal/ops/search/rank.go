package search

import (
	"container/heap"
	"maps"
	"math"
	"slices"
)

const (
	// The usual constants of BM25.
	saturation   = 1.2
	lengthWeight = 0.75

	// These were chosen on the tuning set of bench/questions.jsonl. sectionShare is the part of a passage's score that
	// its whole section gives, as a question's words are often spread over one. pageWeight is how much it gains from its
	// page's score, and firstWeight favours a section's start, which says what it is about.
	sectionShare = 0.5
	pageWeight   = 0.2
	firstWeight  = 1.1
	// copyWeight puts a page before its copies, even if a copy's passages end in luckier places.
	copyWeight = 0.9
	// otherLanguageWeight lets a run's main language answer a query that could be in any, such as a setting's name.
	otherLanguageWeight = 0.75
)

// match is a passage of a page, by its number there.
type match struct {
	target  *target
	page    *page
	passage int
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
	// The length of a passage or a section is its terms, and that of a page its passages.
	passage, section, page bm25
}

func newStatistics(targets []*target, query weights) statistics {
	stats := statistics{terms: slices.Sorted(maps.Keys(query))}
	var pages, sections, passages, totalLength float64
	containing := make([]float64, len(stats.terms))
	for _, t := range targets {
		for _, s := range t.segments {
			pages += float64(len(s.pages))
			sections += float64(len(s.sectionLengths))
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
	stats.passage, stats.section = newBM25(max(totalLength/passages, 1)), newBM25(max(totalLength/sections, 1))
	stats.page = newBM25(passages / pages)
	return stats
}

// rank returns the passages that match. Ties keep the order of the runs and their pages.
func rank(targets []*target, query weights) *ranking {
	stats := newStatistics(targets, query)
	pages, _ := countPages(targets)
	var scores scores
	var matches ranking
	var ofPage []scored
	passed := 0
	for _, t := range targets {
		language := t.mainLanguage()
		for _, s := range t.segments {
			scores.compute(s, &stats)
			for n, p := range s.pages {
				if scores.pages[n] == 0 || !p.searchable() {
					continue
				}
				weight := 1.0
				if own := p.baseLanguage(); own != "" && own != language {
					weight = otherLanguageWeight
				}
				ofPage = scores.appendPage(ofPage[:0], s, n, pages > 1)
				if pages > 1 {
					ofPage = keepBest(ofPage)
				}
				for _, found := range ofPage {
					words := s.passages[found.passage].words
					matches = append(matches, match{
						t, p, found.passage - s.start(n), words, found.score * weight, passed + found.passage,
					})
				}
			}
			passed += len(s.passages)
		}
	}
	heap.Init(&matches)
	return &matches
}

// scored is a passage, by its number in a segment.
type scored struct {
	passage int
	score   float64
}

// appendPage appends the matches of a segment's nth page in their order: all, or only the best of each section.
func (sc *scores) appendPage(found []scored, s *segment, n int, onePerSection bool) []scored {
	for i := s.start(n); i < s.ends[n]; i++ {
		if sc.passages[i] == 0 {
			continue
		}
		passage, last := &s.passages[i], len(found)-1
		local := (1-sectionShare)*sc.passages[i] + sectionShare*sc.sections[passage.section]
		score := (local + pageWeight*sc.pages[n]) * passage.weight()
		if !onePerSection || last < 0 || s.passages[found[last].passage].section != passage.section {
			found = append(found, scored{i, score})
		} else if score > found[last].score {
			found[last] = scored{i, score}
		}
	}
	return found
}

// keepBest returns the best maxPerPage of a page's matches, by an insertion sort of only so many places.
func keepBest(found []scored) []scored {
	for i, next := range found {
		at := min(i, maxPerPage)
		for ; at > 0 && next.score > found[at-1].score; at-- {
			found[at] = found[at-1]
		}
		found[at] = next
	}
	return found[:min(len(found), maxPerPage)]
}

func (m *match) before(other *match) bool {
	return m.score > other.score || m.score == other.score && m.order < other.order
}

// ranking is a heap with the best match first. Few matches become hits, so most need no sorting.
type ranking []match

func (r *ranking) Len() int           { return len(*r) }
func (r *ranking) Less(i, j int) bool { return (*r)[i].before(&(*r)[j]) }
func (r *ranking) Swap(i, j int)      { (*r)[i], (*r)[j] = (*r)[j], (*r)[i] }
func (r *ranking) Push(m any)         { *r = append(*r, m.(match)) }

func (r *ranking) Pop() any {
	last := (*r)[r.Len()-1]
	*r = (*r)[:r.Len()-1]
	return last
}

func (p indexed) weight() float64 {
	weight := 1.0
	if p.first {
		weight *= firstWeight
	}
	if p.isCopy {
		weight *= copyWeight
	}
	return weight
}

// scores holds the BM25 scores of a segment's passages, sections and pages. For a page, a passage counts as a word.
type scores struct{ passages, sections, pages []float64 }

// compute replaces the scores with those of a segment.
func (sc *scores) compute(s *segment, stats *statistics) {
	sc.passages = zeros(sc.passages, len(s.passages))
	sc.sections = zeros(sc.sections, len(s.sectionLengths))
	sc.pages = zeros(sc.pages, len(s.pages))
	for i, term := range stats.terms {
		postings := s.postingsOf(term)
		for n := 0; len(postings) > 0; n++ {
			inPage := 0
			for inPage < len(postings) && int(postings[inPage].passage) < s.ends[n] {
				inPage++
			}
			sc.addTerm(s, postings[:inPage], stats.weights[i], stats)
			postings = postings[inPage:]
			passages := float64(s.ends[n] - s.start(n))
			sc.pages[n] += stats.weights[i] * stats.page.score(float64(inPage), 0, passages)
		}
	}
}

// addTerm adds to the scores of the passages and sections that have a term.
func (sc *scores) addTerm(s *segment, postings []posting, weight float64, stats *statistics) {
	var inSection float64
	for i, p := range postings {
		passage := &s.passages[p.passage]
		inText, above := float64(p.inText), float64(p.above)
		sc.passages[p.passage] += weight * stats.passage.score(inText, above, float64(passage.length))
		inSection += inText
		if i+1 == len(postings) || s.passages[postings[i+1].passage].section != passage.section {
			length := float64(s.sectionLengths[passage.section])
			sc.sections[passage.section] += weight * stats.section.score(inSection, above, length)
			inSection = 0
		}
	}
}

func zeros(buffer []float64, n int) []float64 { return append(buffer[:0], make([]float64, n)...) }

// bm25 scores a term in texts of some mean length.
type bm25 struct{ perLength float64 }

func newBM25(meanLength float64) bm25 { return bm25{lengthWeight / meanLength} }

// score saturates inText/norm + above. It is multiplied out, so that a posting takes one division.
func (b bm25) score(inText, above, length float64) float64 {
	norm := 1 - lengthWeight + b.perLength*length
	count := inText + above*norm
	return count * (saturation + 1) / (count + saturation*norm)
}
