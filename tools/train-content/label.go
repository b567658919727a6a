package main

import (
	"cmp"
	"slices"
	"strings"

	"baleen/tools/corpus"
)

// phraseWords is how many words in a row show that a stretch of the page is in the main text.
const phraseWords = 4

// label says how much of each block is in the main text. Where the page repeats words, those in
// the best-matching surroundings get the credit.
func label(texts []string, truth string) (labels, weights []float32) {
	want := corpus.Words(truth)
	var all []string
	starts := []int{0}
	for _, text := range texts {
		all = append(all, corpus.Words(text)...)
		starts = append(starts, len(all))
	}
	matched := matchedBefore(all, want)
	share := func(from, to int) float32 {
		from, to = max(from, 0), min(to, len(all))
		return float32(matched[to]-matched[from]) / float32(max(to-from, 1))
	}
	lines := map[string]bool{}
	for line := range strings.Lines(truth) {
		lines[strings.Join(corpus.Words(line), " ")] = true
	}

	labels, weights = make([]float32, len(texts)), make([]float32, len(texts))
	order, rank := make([]int, len(texts)), make([]float32, len(texts))
	for i := range texts {
		from, to := starts[i], starts[i+1]
		labels[i] = share(from, to)
		if lines[strings.Join(all[from:to], " ")] {
			labels[i] = 1
		}
		order[i], rank[i] = i, labels[i]+share(from-20, to+20)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank[b], rank[a]) })
	left := corpus.Count(want)
	for _, i := range order {
		block := all[starts[i]:starts[i+1]]
		found := 0
		for _, word := range block {
			if left[word] > 0 && labels[i] > 0.2 {
				left[word]--
				found++
			}
		}
		available := float32(found) / float32(max(len(block), 1))
		labels[i] = min(available, 1.5*labels[i])
		// Short pages weigh more in the score, but are not left to drown the others.
		weights[i] = float32(len(block)) / float32(len(want)+len(all)/8+100)
	}
	return labels, weights
}

// matchedBefore counts, for each position in page, the earlier words that lie in a phrase of want.
func matchedBefore(page, want []string) []int {
	phrases := map[[phraseWords]string]bool{}
	for i := 0; i+phraseWords <= len(want); i++ {
		phrases[[phraseWords]string(want[i:])] = true
	}
	matched, until := make([]int, len(page)+1), 0
	for i := range page {
		if i+phraseWords <= len(page) && phrases[[phraseWords]string(page[i:])] {
			until = i + phraseWords
		}
		matched[i+1] = matched[i]
		if i < until {
			matched[i+1]++
		}
	}
	return matched
}

// weighedByF1 returns the page with the weight that each block has in its F1, given the first forest's scores.
// A word of the main text adds 2-F1, and any other takes F1 away, so a page whose label no model can match
// teaches little about what to drop.
func (p *page) weighedByF1(scores []int32) *page {
	if p.HasPhrases() {
		return p
	}
	var kept, hits float32
	threshold := p.sample.Threshold(scores)
	for i, b := range p.sample.Blocks {
		if scores[i] >= threshold {
			kept += float32(b.Words)
			hits += float32(b.Words) * p.labels[i]
		}
	}
	both := kept + float32(p.mainWords)
	f1 := min(2*hits/both, 1)
	weighed := *p
	weighed.labels, weighed.weights = make([]float32, len(p.labels)), make([]float32, len(p.labels))
	for i, share := range p.labels {
		gain, loss := share*(2-f1), (1-share)*f1
		weighed.labels[i] = gain / max(gain+loss, 1e-6)
		weighed.weights[i] = (gain + loss) * 1.6 * float32(p.sample.Blocks[i].Words) / (both + 100)
	}
	return &weighed
}
