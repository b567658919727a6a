package search

import (
	"maps"
	"reflect"
	"slices"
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

	// terms is sorted, and the postings of terms[i] are postings[starts[i]:starts[i+1]].
	terms    []string
	starts   []uint32
	postings []posting
}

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

// pack stores the postings in flat slices, which take less memory than a map of slices.
func (s *segment) pack(byTerm map[string][]posting) {
	s.terms = slices.Sorted(maps.Keys(byTerm))
	s.starts = make([]uint32, len(s.terms)+1)
	lists := make([][]posting, len(s.terms))
	for i, term := range s.terms {
		s.terms[i] = strings.Clone(term) // or it would keep its whole page in memory
		lists[i] = byTerm[term]
		s.starts[i+1] = s.starts[i] + uint32(len(lists[i]))
	}
	s.postings = slices.Concat(lists...)
}

func (s *segment) postingsOf(term string) []posting {
	i, found := slices.BinarySearch(s.terms, term)
	if !found {
		return nil
	}
	return s.postings[s.starts[i]:s.starts[i+1]]
}

// bytes returns the memory that the segment holds.
func (s *segment) bytes() int64 {
	total := sizeOf(s.pages) + sizeOf(s.ends) + sizeOf(s.lengths)
	total += sizeOf(s.terms) + sizeOf(s.starts) + sizeOf(s.postings)
	for _, term := range s.terms {
		total += len(term)
	}
	return int64(total)
}

func sizeOf[T any](slice []T) int { return cap(slice) * int(reflect.TypeFor[T]().Size()) }
