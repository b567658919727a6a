package search

import (
	"hash/maphash"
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
	ends        []int
	passages    []indexed
	totalLength int
	// sectionLengths counts the terms of each section.
	sectionLengths []uint32

	// terms is all terms, sorted and joined. Term i and its postings lie between offsets[i] and offsets[i+1].
	terms    string
	postings []posting
	offsets  []offset
}

// indexed is what ranking needs to know of a passage.
type indexed struct {
	// words is a hash of its terms in order, which its copies share.
	words uint64
	// section is the number of its section in the segment.
	section uint32
	// length counts its terms.
	length uint16
	// first says that it starts a section, and isCopy that its page is a copy of another.
	first, isCopy bool
}

type offset struct{ term, posting uint32 }

// posting says how often a term occurs in a passage, and above it in the headings and the title.
type posting struct {
	passage       uint32
	inText, above uint16
}

// wordsSeed is shared by all segments, whose passages are compared.
var wordsSeed = maphash.MakeSeed()

// newSegment indexes pages, given their Markdown. If only is not nil, other terms get no postings.
func newSegment(pages []*page, markdown []string, only weights) *segment {
	s := &segment{pages: pages}
	words := newAnalyzer()
	byTerm := map[string][]posting{}
	count := func(term string, inText, above uint16) {
		if only != nil && only[term] == 0 {
			return
		}
		current, list := uint32(len(s.passages)), byTerm[term]
		if last := len(list) - 1; last >= 0 && list[last].passage == current {
			list[last].inText += inText
			list[last].above += above
		} else {
			byTerm[term] = append(list, posting{current, inText, above})
		}
	}
	addAbove := func(text string, weight uint16) { words.terms(text, func(term string) { count(term, 0, weight) }) }
	var hash maphash.Hash
	hash.SetSeed(wordsSeed)
	for i, p := range pages {
		isCopy := p.isCopy()
		for _, part := range split(markdown[i]) {
			addAbove(p.Title, 1)
			for depth, heading := range part.section.Headings {
				if depth == len(part.section.Headings)-1 {
					addAbove(heading, headingWeight)
				} else {
					addAbove(heading, 1)
				}
			}
			if part.first {
				s.sectionLengths = append(s.sectionLengths, 0)
			}
			facts := indexed{section: uint32(len(s.sectionLengths) - 1), first: part.first, isCopy: isCopy}
			hash.Reset()
			words.terms(markdown[i][part.start:part.end], func(term string) {
				count(term, 1, 0)
				facts.length++
				hash.WriteString(term)
				hash.WriteByte(' ')
			})
			facts.words = hash.Sum64()
			s.totalLength += int(facts.length)
			s.sectionLengths[facts.section] += uint32(facts.length)
			s.passages = append(s.passages, facts)
		}
		s.ends = append(s.ends, len(s.passages))
	}
	s.pack(byTerm)
	return s
}

// start returns the number of the first passage of pages[n].
func (s *segment) start(n int) int {
	if n == 0 {
		return 0
	}
	return s.ends[n-1]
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
	passages := sizeOf(s.pages) + sizeOf(s.ends) + sizeOf(s.passages) + sizeOf(s.sectionLengths)
	return int64(passages + len(s.terms) + sizeOf(s.postings) + sizeOf(s.offsets))
}

func sizeOf[T any](slice []T) int { return cap(slice) * int(reflect.TypeFor[T]().Size()) }
