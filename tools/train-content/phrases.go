package main

import (
	"slices"
	"sort"
	"strings"

	"baleen/pkg/extract/model"
	"baleen/tools/corpus"
)

// phraseWeight is what a block with a phrase weighs, beyond what its words do.
const phraseWeight = 0.25

// labelByPhrases labels the blocks that hold a phrase, and infers what it safely can of the others: those like a
// wanted block and between two of them are content, and the largest box with only unwanted phrases is not.
func labelByPhrases(s *model.Sample, texts, with, without []string) (labels, weights []float32) {
	page := newLetters(texts)
	var wanted, unwanted []int32
	for _, phrase := range with {
		if places := page.find(phrase); len(places) == 1 { // A phrase that a teaser repeats names no block.
			wanted = append(wanted, places[0]...)
		}
	}
	for _, phrase := range without {
		unwanted = append(unwanted, slices.Concat(page.find(phrase)...)...)
	}
	labels, weights = make([]float32, len(texts)), make([]float32, len(texts))
	if len(wanted) == 0 {
		return labels, weights
	}
	first, last := slices.Min(wanted), slices.Max(wanted)
	scale := 1 / float32(wordsIn(s.Blocks[first:last+1])+wordsIn(s.Blocks)/8+100)
	infer := func(i int32, label float32) { labels[i], weights[i] = label, scale*float32(s.Blocks[i].Words) }
	path := func(i int32) int32 { return s.Boxes[s.Blocks[i].Box].Path }
	for i := first; i <= last; i++ {
		if slices.ContainsFunc(wanted, func(j int32) bool { return path(j) == path(i) }) {
			infer(i, 1)
		}
	}
	for _, block := range unwanted {
		span := largestBoxWithout(s, block, wanted)
		for i := span.Start; i < span.End; i++ {
			infer(i, 0)
		}
	}
	for _, i := range unwanted {
		labels[i], weights[i] = 0, weights[i]+phraseWeight*float32(len(without))/float32(max(len(unwanted), len(without)))
	}
	for _, i := range wanted {
		labels[i], weights[i] = 1, weights[i]+phraseWeight
	}
	return labels, weights
}

func wordsIn(blocks []model.Block) (words int32) {
	for _, b := range blocks {
		words += b.Words
	}
	return words
}

// largestBoxWithout returns the blocks of the largest box that holds a block and none of some others.
func largestBoxWithout(s *model.Sample, block int32, others []int32) model.Span {
	span := model.Span{Start: block, End: block + 1}
	for box := s.Blocks[block].Box; box > 0; box = s.Boxes[box].Parent {
		larger := s.Boxes[box].Blocks
		if slices.ContainsFunc(others, func(i int32) bool { return larger.Start <= i && i < larger.End }) {
			break
		}
		span = larger
	}
	return span
}

// letters holds the letters of a page's blocks, and where each block ends.
type letters struct {
	text string
	ends []int
}

func newLetters(texts []string) letters {
	var all strings.Builder
	var ends []int
	for _, text := range texts {
		all.WriteString(corpus.Letters(text))
		ends = append(ends, all.Len())
	}
	return letters{all.String(), ends}
}

// find returns the blocks of each place where a phrase stands.
func (l letters) find(phrase string) (places [][]int32) {
	phrase = corpus.Letters(phrase)
	for from := 0; phrase != ""; from += len(phrase) {
		at := strings.Index(l.text[from:], phrase)
		if at < 0 {
			break
		}
		from += at
		var blocks []int32
		for i := sort.SearchInts(l.ends, from+1); i <= sort.SearchInts(l.ends, from+len(phrase)); i++ {
			blocks = append(blocks, int32(i))
		}
		places = append(places, blocks)
	}
	return places
}
