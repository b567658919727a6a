package search

import (
	"maps"
	"reflect"
	"slices"
	"sort"
	"strings"
)

// headingWeight is how many times a word of a passage's nearest heading counts.
const headingWeight = 3

// segment is an inverted index of some pages' passages, which it numbers in order. It never changes.
type segment struct {
	pages []*page
	// ends[i] is the number of passages in pages[:i+1].
	ends []int
	// lengths holds the number of terms in each passage.
	lengths     []uint16
	totalLength int

	// terms is all terms, sorted and joined. Term i and its postings lie between offsets[i] and offsets[i+1].
	terms    string
	postings []posting
	offsets  []offset
}

type offset struct{ term, posting uint32 }

// posting says how often a term occurs in a passage.
type posting struct{ passage, count uint32 }

// newSegment indexes pages, given their Markdown. If only is not nil, other terms get no postings.
func newSegment(pages []*page, markdown []string, only weights) *segment {
	s := &segment{pages: pages}
	words := newAnalyzer()
	byTerm := map[string][]posting{}
	add := func(text string, weight uint32) {
		current := uint32(len(s.lengths) - 1)
		words.terms(text, func(term string) {
			s.lengths[current]++
			s.totalLength++
			if only != nil && only[term] == 0 {
				return
			}
			list := byTerm[term]
			if last := len(list) - 1; last >= 0 && list[last].passage == current {
				list[last].count += weight
			} else {
				byTerm[term] = append(list, posting{current, weight})
			}
		})
	}
	for i, p := range pages {
		for _, part := range split(markdown[i]) {
			s.lengths = append(s.lengths, 0)
			add(p.Title, 1)
			for depth, heading := range part.headings {
				if depth == len(part.headings)-1 {
					add(heading, headingWeight)
				} else {
					add(heading, 1)
				}
			}
			add(markdown[i][part.start:part.end], 1)
		}
		s.ends = append(s.ends, len(s.lengths))
	}
	s.pack(byTerm)
	return s
}

// pack stores the terms and postings end to end, which takes far less memory than a map of slices.
func (s *segment) pack(byTerm map[string][]posting) {
	terms := slices.Sorted(maps.Keys(byTerm))
	lists := make([][]posting, len(terms))
	s.offsets = make([]offset, len(terms)+1)
	for i, term := range terms {
		lists[i] = byTerm[term]
		s.offsets[i+1].term = s.offsets[i].term + uint32(len(term))
		s.offsets[i+1].posting = s.offsets[i].posting + uint32(len(lists[i]))
	}
	s.terms = strings.Clone(strings.Join(terms, "")) // Join does not copy a lone term, which is a part of its page
	s.postings = slices.Concat(lists...)
}

func (s *segment) postingsOf(term string) []posting {
	i, found := sort.Find(len(s.offsets)-1, func(i int) int {
		return strings.Compare(term, s.terms[s.offsets[i].term:s.offsets[i+1].term])
	})
	if !found {
		return nil
	}
	return s.postings[s.offsets[i].posting:s.offsets[i+1].posting]
}

// bytes returns the memory that the segment holds.
func (s *segment) bytes() int64 {
	passages := sizeOf(s.pages) + sizeOf(s.ends) + sizeOf(s.lengths)
	return int64(passages + len(s.terms) + sizeOf(s.postings) + sizeOf(s.offsets))
}

func sizeOf[T any](slice []T) int { return cap(slice) * int(reflect.TypeFor[T]().Size()) }
