package pattern

import (
	"math/bits"

	"baleen/internal/scanner/lex"
)

const (
	// lookBack is the longest phrase that a leading !step sees.
	lookBack = 3
	// minAcross is the fewest words of a match that runs over the end of a sentence. Two words meet
	// there by chance.
	minAcross = 3
	block     = 32
)

// Match calls found with the shortest match of each pattern at each of tokens[from:to]. The slice must go on
// for Reach tokens after those, or to the end of the text. It returns its work: how many
// times it tried a step at a word.
func (m *Matcher) Match(tokens []lex.Token, from, to int, found func(label int, match []lex.Token)) (work int) {
	near := [3]keySets{1: m.keys(tokens, from), 2: m.keys(tokens, from+block)}
	for ; from < to; from += block {
		near = [3]keySets{near[1], near[2], m.keys(tokens, from+2*block)}
		keys := near[0].with(near[1]).with(near[2])
		candidates := keys.rarest.within(keys.next)
		if candidates == (patternSet{}) {
			continue
		}
		for i := from; i < min(from+block, to); i++ {
			word := int(tokens[i].Word)
			if word >= len(m.filters) || m.filters[word].starts.within(candidates) == (patternSet{}) {
				continue
			}
			for _, id := range m.entries[word].patterns {
				if !candidates.has(id) {
					continue
				}
				p := &m.patterns[id]
				length, tries := m.matches(p, tokens, i)
				if length > 0 {
					found(p.label, tokens[i:i+length])
				}
				if !p.free {
					work += tries
				}
			}
		}
	}
	return work
}

// keys returns the patterns that have a key in the block that starts at from.
func (m *Matcher) keys(tokens []lex.Token, from int) (s keySets) {
	filters := m.filters
	for _, t := range tokens[min(from, len(tokens)):min(from+block, len(tokens))] {
		if int(t.Word) < len(filters) {
			s = s.with(filters[t.Word].keys)
		}
	}
	return s
}

func (m *Matcher) entry(word lex.Word) *entry {
	if int(word) >= len(m.entries) {
		return nil
	}
	return m.entries[word]
}

// matches follows every way through p at once: bit n of live is set where the steps so far can
// take up n words. So no text makes it backtrack. The length is 0 if there is no match.
func (m *Matcher) matches(p *pattern, tokens []lex.Token, start int) (length, tries int) {
	ahead := tokens[start:]
	live := uint64(1)
	for _, st := range p.steps {
		tries += bits.OnesCount64(live)
		switch st.op {
		case opWords:
			live = m.advance(live, st.set, ahead)
		case opOptional:
			for fresh, n := live, st.count; fresh != 0 && n > 0; n-- {
				fresh = m.advance(fresh, st.set, ahead) &^ live
				live |= fresh
			}
		case opGap:
			live = skip(live, int(st.count), ahead)
		case opLeap:
			for range st.count {
				live |= live << 1
			}
			live &= 2<<min(len(ahead), Reach) - 1
		case opNotAfter:
			if m.follows(st.set, tokens, start) {
				return 0, tries
			}
		default:
			live = m.keep(live, st, ahead)
		}
		if live == 0 {
			return 0, tries
		}
	}
	length = bits.TrailingZeros64(live)
	if length > 1 && length < minAcross && ahead[1].Marks.Stop() {
		return 0, tries
	}
	return length, tries
}

func (m *Matcher) advance(live uint64, set int32, tokens []lex.Token) (next uint64) {
	for ; live != 0; live &= live - 1 {
		at := bits.TrailingZeros64(live)
		if at >= len(tokens) {
			break
		}
		if e := m.entry(tokens[at].Word); e != nil && e.sets.has(set) {
			next |= e.lengths(set, tokens[at+1:]) << at
		}
	}
	return next
}

// lengths sets bit n for each phrase of n words in set that is e's word and then the start of rest.
func (e *entry) lengths(set int32, rest []lex.Token) (lengths uint64) {
	phrases := e.phrases
	for n := len(phrases); n > 4; n -= n / 2 { // they are in order of set
		if phrases[n/2-1].set < set {
			phrases = phrases[n/2:]
		}
	}
	for i := range phrases {
		p := &phrases[i]
		if p.set > set {
			break
		}
		if p.set == set && startsWith(rest, p.rest) {
			lengths |= 2 << len(p.rest)
		}
	}
	return lengths
}

func startsWith(tokens []lex.Token, words []lex.Word) bool {
	if len(words) > len(tokens) {
		return false
	}
	for i, word := range words {
		if tokens[i].Word != word {
			return false
		}
	}
	return true
}

// skip passes over up to most words, and neither enters nor leaves a sentence by them.
func skip(live uint64, most int, tokens []lex.Token) uint64 {
	var next uint64
	left := 0
	for at := bits.TrailingZeros64(live); at <= Reach && at < len(tokens) && (left > 0 || live>>at != 0); at++ {
		switch {
		case tokens[at].Marks.Stop():
			left = 0
		case live>>at&1 != 0:
			left, next = most, next|1<<at
		case left > 0:
			left, next = left-1, next|1<<at
		}
	}
	return next | live
}

// keep drops the positions where a step that takes up no word does not hold.
func (m *Matcher) keep(live uint64, st step, tokens []lex.Token) uint64 {
	for rest := live; rest != 0; rest &= rest - 1 {
		at := bits.TrailingZeros64(rest)
		marks := lex.Start | st.marks // the end of the text stands for any punctuation
		if at < len(tokens) {
			marks = tokens[at].Marks
		}
		holds := marks.Clause()
		switch st.op {
		case opMarks:
			holds = marks&st.marks != 0
		case opNot:
			holds = holds || m.advance(1, st.set, tokens[at:]) == 0
		}
		if !holds {
			live &^= 1 << at
		}
	}
	return live
}

func (m *Matcher) follows(set int32, tokens []lex.Token, start int) bool {
	if marks := tokens[start].Marks; (marks &^ lex.Line).Clause() || marks.Stop() || marks.Item() {
		return false
	}
	from := max(start-lookBack, 0)
	return m.advance(1<<(start-from)-1, set, tokens[from:start])>>(start-from) != 0
}
