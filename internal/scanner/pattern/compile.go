// Package pattern matches sequences of words. docs/detection.md describes the notation.
package pattern

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"baleen/internal/scanner/lex"
)

// Reach is the most words that a match can span.
const Reach = 63

const (
	maxGap     = 30
	maxRepeats = 5
	maxNesting = 8
	maxForms   = 1000
)

type op uint8

const (
	opWords    op = iota // one phrase of a set
	opOptional           // up to count phrases of a set
	opGap                // up to count words of any kind, within the sentence
	opLeap               // the same, over the ends of sentences too
	opClause             // a clause starts or ends here
	opMarks              // one of these marks stands here
	opNot                // no phrase of the set starts here, in this clause
	opNotAfter           // no phrase of the set ends here, in this clause
)

type step struct {
	op    op
	count uint8
	marks lex.Marks
	set   int32
}

type pattern struct {
	label int
	steps []step
	free  bool
}

// signature is a lossy set of set numbers.
type signature [8]uint64

func (s *signature) add(set int32)      { s[set>>6&7] |= 1 << (set & 63) }
func (s *signature) has(set int32) bool { return s[set>>6&7]&(1<<(set&63)) != 0 }

type phrase struct {
	set  int32
	rest []lex.Word
}

// entry is what starts with one word.
type entry struct {
	sets     signature
	phrases  []phrase
	patterns []int32
}

// patternSet is a lossy set of pattern numbers.
type patternSet struct{ low, high uint64 }

func (s *patternSet) add(id int32) {
	s.low |= 1 << (id & 127)
	s.high |= 1 << ((id ^ 64) & 127)
}

func (s patternSet) with(more patternSet) patternSet {
	return patternSet{s.low | more.low, s.high | more.high}
}

func (s patternSet) within(other patternSet) patternSet {
	return patternSet{s.low & other.low, s.high & other.high}
}

func (s patternSet) has(id int32) bool { return s.low>>(id&127)&1|s.high>>((id^64)&127)&1 != 0 }

// filter holds the patterns that a word can start, and those for which it is a key. A pattern is tried
// only within reach of a key from each of its two rarest required sets.
type filter struct {
	starts patternSet
	keys   keySets
}

type keySets struct{ rarest, next patternSet }

func (k keySets) with(more keySets) keySets {
	return keySets{k.rarest.with(more.rarest), k.next.with(more.next)}
}

// wordSet is what Add needs to know of a set of phrases.
type wordSet struct {
	firsts, keys []lex.Word // of each phrase, the first word and the longest
	rarity       int        // the length of the shortest key
}

// Matcher holds any number of patterns. Once filled, it is safe for concurrent use.
type Matcher struct {
	lexicon  *lex.Lexicon
	patterns []pattern
	entries  []*entry // by word
	filters  []filter // by word
	sets     []wordSet
}

// NewMatcher returns a matcher that adds its words to lexicon.
func NewMatcher(lexicon *lex.Lexicon) *Matcher { return &Matcher{lexicon: lexicon} }

// Scope compiles patterns that share named word lists.
type Scope struct {
	// Free keeps the patterns out of the work that Match counts.
	Free bool

	matcher *Matcher
	lists   map[string]string
	sets    map[string]int32
}

// Scope returns a scope in which @name stands for the phrases in lists[name].
func (m *Matcher) Scope(lists map[string]string) *Scope {
	return &Scope{matcher: m, lists: lists, sets: map[string]int32{}}
}

// Add compiles source. Its matches are reported with label.
func (s *Scope) Add(label int, source string) error {
	m, p := s.matcher, pattern{label: label, free: s.Free}
	var firsts []lex.Word // the words that a match can start with
	var required []wordSet
	for field := range strings.FieldsSeq(source) {
		st, err := s.step(field)
		if err != nil {
			return err
		}
		switch {
		case st.op == opWords, st.op == opOptional:
			set := m.sets[st.set]
			if required == nil {
				firsts = append(firsts, set.firsts...)
			}
			if st.op == opWords {
				required = append(required, set)
			}
		case st.op == opNot && firsts == nil:
			st.op = opNotAfter
		case (st.op == opGap || st.op == opLeap) && required == nil:
			return fmt.Errorf("%q cannot come before the first required word", field)
		}
		p.steps = append(p.steps, st)
	}
	if required == nil {
		return errors.New("it needs a required word")
	}
	id := int32(len(m.patterns))
	m.patterns = append(m.patterns, p)
	slices.SortStableFunc(required, func(a, b wordSet) int { return cmp.Compare(b.rarity, a.rarity) })
	for _, word := range required[0].keys {
		m.filters[word].keys.rarest.add(id)
	}
	for _, word := range required[min(1, len(required)-1)].keys {
		m.filters[word].keys.next.add(id)
	}
	for _, word := range firsts {
		m.filters[word].starts.add(id)
		if e := m.entries[word]; len(e.patterns) == 0 || e.patterns[len(e.patterns)-1] != id {
			e.patterns = append(e.patterns, id)
		}
	}
	return nil
}

func (s *Scope) step(field string) (st step, err error) {
	last := len(field) - 1
	switch {
	case field == "^" || field == "$":
		return step{op: opClause}, nil
	case strings.HasPrefix(field, ".."):
		count, leaps := strings.CutPrefix(field[2:], ".")
		n, err := strconv.Atoi(count)
		if err != nil || n < 1 || n > maxGap {
			return st, fmt.Errorf("%q is no gap: write ..1 to ..%d", field, maxGap)
		}
		if leaps {
			return step{op: opLeap, count: uint8(n)}, nil
		}
		return step{op: opGap, count: uint8(n)}, nil
	case last > 0 && field[0] == '{' && field[last] == '}':
		st = step{op: opMarks, marks: lex.ParseMarks(field[1:last])}
		if st.marks == 0 {
			return st, fmt.Errorf("%q holds no punctuation that a pattern can ask for", field)
		}
		return st, nil
	case field[0] == '!':
		st, field = step{op: opNot}, field[1:]
	case field[last] == '?':
		st, field = step{op: opOptional, count: 1}, field[:last]
	case field[last] == '*':
		st, field = step{op: opOptional, count: maxRepeats}, field[:last]
	}
	set, known := s.sets[field]
	if !known {
		set = int32(len(s.matcher.sets))
		s.matcher.sets = append(s.matcher.sets, wordSet{rarity: math.MaxInt})
		s.sets[field] = set
		err = s.fill(set, strings.Split(field, "|"), 0)
	}
	st.set = set
	return st, err
}

func (s *Scope) fill(set int32, choices []string, depth int) error {
	for _, choice := range choices {
		name, isList := strings.CutPrefix(choice, "@")
		list, defined := s.lists[name]
		var err error
		switch {
		case !isList:
			err = s.matcher.addForms(set, choice)
		case !defined:
			err = fmt.Errorf("no word list is named %q", name)
		case depth == maxNesting:
			err = fmt.Errorf("the word list %q includes itself", name)
		default:
			err = s.fill(set, strings.Fields(list), depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *Matcher) addForms(set int32, choice string) error {
	forms, err := wordForms(choice)
	if err != nil {
		return err
	}
	for _, form := range forms {
		words, err := m.lexicon.Add(form)
		if err != nil {
			return err
		}
		m.entries = append(m.entries, make([]*entry, m.lexicon.Len()-len(m.entries))...)
		m.filters = append(m.filters, make([]filter, m.lexicon.Len()-len(m.filters))...)
		if m.entries[words[0]] == nil {
			m.entries[words[0]] = new(entry)
		}
		e := m.entries[words[0]]
		e.sets.add(set)
		e.phrases = append(e.phrases, phrase{set, words[1:]})
		key := slices.MaxFunc(words, func(a, b lex.Word) int { return m.lexicon.Size(a) - m.lexicon.Size(b) })
		ws := &m.sets[set]
		ws.firsts = append(ws.firsts, words[0])
		ws.keys = append(ws.keys, key)
		ws.rarity = min(ws.rarity, m.lexicon.Size(key))
	}
	return nil
}

// wordForms spells out the groups in a word: rule(/s) is rule and rules.
func wordForms(word string) ([]string, error) {
	head, rest, opened := strings.Cut(word, "(")
	group, tail, closed := strings.Cut(rest, ")")
	if opened != closed || strings.ContainsAny(head+group, `()[]{}\*+?|^$`) {
		return nil, fmt.Errorf("%q is not a word: patterns are not regular expressions, and groups look like rule(/s)", word)
	}
	if !opened {
		return []string{word}, nil
	}
	tails, err := wordForms(tail)
	if err != nil {
		return nil, err
	}
	var forms []string
	for middle := range strings.SplitSeq(group, "/") {
		for _, tail := range tails {
			forms = append(forms, head+middle+tail)
		}
	}
	if len(forms) > maxForms {
		return nil, fmt.Errorf("%q has more than %d forms", word, maxForms)
	}
	return forms, nil
}
