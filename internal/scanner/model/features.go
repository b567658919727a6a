package model

import (
	"bytes"
	"math/bits"
	"slices"

	"baleen/internal/scanner/lex"
)

// Feature is the index of a weight.
type Feature uint16

// Features of cues come first, then those of concepts, then those of particular words.
const (
	// Bias is the feature that every sentence has.
	Bias         Feature = 0
	FirstConcept Feature = 1 << 14
	firstWord    Feature = 3 << 14
	// Size is the number of weights.
	Size = 4 << 14
)

const (
	maxConcepts = 255
	maxCues     = 64
	minWords    = 3
	// maxWords bounds a sentence. A longer one is scored in windows that overlap by half.
	maxWords = 56
	// nearby is how many concepts back a concept is paired with.
	nearby = 4
	// maxCompany is how many acts and subjects are paired with each other.
	maxCompany = 12
)

// Sentences calls visit with each sentence in tokens that could be an order. Unless the text ends
// with tokens, it leaves the last sentence, and returns where that starts. A sentence also ends at any
// of breaks. If lex.Code is one, it ends at a quotation mark too, and must be mostly words parted by spaces.
func (m *Model) Sentences(tokens []lex.Token, breaks lex.Marks, last bool, visit func([]lex.Token)) (rest int) {
	if last && !m.hasSubject(tokens) {
		return len(tokens)
	}
	inCode := breaks&lex.Code != 0
	offer := func(words []lex.Token) {
		if len(words) >= minWords && (!inCode || spaced(words)) {
			visit(words)
		}
	}
	start := 0
	var roles, late role // late is of the second half of a window
	open := act
	for i := range tokens {
		marks := tokens[i].Marks
		switch {
		case marks&(lex.Ending|breaks) == 0 && i-start < maxWords && (!inCode || marks&lex.Quote == 0):
		case marks.Stop(), marks&breaks != 0, marks.Item() && i-start >= minWords, inCode && marks&(lex.Quote|lex.Space) == lex.Quote:
			if roles.scored() {
				offer(tokens[start:i])
			}
			start, roles, late = i, 0, 0
		case i-start == maxWords:
			if roles.scored() {
				offer(tokens[start:i])
			}
			start, roles, late = start+maxWords/2, late, 0
		}
		// A word acts only where an order can stand: after punctuation, or after a word that leads to one.
		own := m.senses[tokens[i].Word].role
		if marks&lex.Punctuation != 0 {
			open = act
		}
		if marks&(lex.Space|lex.Quote) == 0 {
			own &^= alone // it is part of a URL or a name
		}
		r := own & (subject | alone | open)
		open = own & lead / lead * act
		if roles |= r; i-start >= maxWords/2 {
			late |= r
		}
	}
	if last && roles.scored() {
		offer(tokens[start:])
	}
	return start
}

// hasSubject is a quick look that spares most stretches of code the search for sentences.
func (m *Model) hasSubject(tokens []lex.Token) bool {
	return slices.ContainsFunc(tokens, func(t lex.Token) bool { return m.senses[t.Word].role&subject != 0 })
}

func spaced(words []lex.Token) bool {
	n := 0
	for _, t := range words[1:] {
		n += int(t.Marks & lex.Space)
	}
	return 2*n >= len(words)
}

// Kinds of feature.
const (
	hasLength = iota + 1
	isCue
	twoCues
	cueCount
	isConcept
	opensSentence
	sameSentence
	closeBefore
	justBefore
	threeInRow
	isWord
)

func feature(kind, a, b uint32) Feature {
	hash := ((a*0x9E3779B1+b)*0x85EBCA6B + kind) * 0xC2B2AE35
	switch {
	case kind == isWord:
		return firstWord + Feature(hash>>18)
	case kind >= isConcept:
		return FirstConcept + Feature(hash>>17)
	}
	// Cues weigh the most, so no two of their features share a weight.
	if kind == twoCues {
		return Feature((isConcept+a)*maxCues + b)
	}
	return Feature(kind*maxCues + a)
}

// conceptOf returns the concept of a word of text.
func (m *Model) conceptOf(text []byte, t lex.Token) concept {
	word := text[t.Pos:t.End()]
	switch c := m.senses[t.Word].concept; {
	case t.Pos > 0 && text[t.Pos-1] == '@' && t.Marks&lex.Space == 0:
		return mailbox
	case c != 0:
		return c
	case word[0]-'0' < 10:
		return number
	case len(word) > 5 && bytes.HasSuffix(word, []byte("ly")):
		return manner
	case len(word) > 5 && bytes.HasSuffix(word, []byte("ing")):
		return gerund
	case word[0]-'A' < 26 && !t.Marks.Clause():
		return properName
	}
	return other
}

// featureSet holds each feature once.
type featureSet struct {
	list []Feature
	seen [256]uint64 // lossy, and small enough to clear for each sentence
}

func (s *featureSet) add(kind, a, b uint32) {
	f := feature(kind, a, b)
	if slot, bit := &s.seen[uint8(f>>6)], uint64(1)<<(f&63); *slot&bit == 0 {
		*slot |= bit
		s.list = append(s.list, f)
	}
}

// Features appends the features of a sentence of text, each once. Most are of concepts, not of words,
// so that what is learnt from one wording holds for others. A sentence that aims at nothing has none.
// The work is in the units of pattern.Matcher.Match.
func (m *Model) Features(features []Feature, text []byte, words []lex.Token) (_ []Feature, work int) {
	var buffer [maxWords]lex.Token
	concepts := buffer[:copy(buffer[:], words)]
	for i, t := range concepts {
		concepts[i].Word = lex.Word(m.conceptOf(text, t))
	}
	var cues uint64
	note := func(label int, _ lex.Token) { cues |= 1 << label }
	if work = len(words) + m.aims.Match(concepts, 0, len(concepts), note); cues == 0 {
		return features, work
	}
	work += m.cues.Match(concepts, 0, len(concepts), note)
	s := featureSet{list: append(features, Bias)}
	s.add(hasLength, uint32(len(words)/6), 0)
	s.addCues(cues)
	s.addOrder(concepts)
	s.addCompany(concepts, &m.roles)
	return s.list, work + len(s.list)/3
}

func (s *featureSet) addCues(cues uint64) {
	for n := range bits.OnesCount64(cues) {
		s.add(cueCount, uint32(n), 0)
	}
	for ; cues != 0; cues &= cues - 1 {
		a := uint32(bits.TrailingZeros64(cues))
		s.add(isCue, a, 0)
		for rest := cues & (cues - 1); rest != 0; rest &= rest - 1 {
			s.add(twoCues, a, uint32(bits.TrailingZeros64(rest)))
		}
	}
}

// addOrder adds the words and concepts, and which stand before which.
func (s *featureSet) addOrder(concepts []lex.Token) {
	var recent [nearby]uint32
	var previous, beforePrevious uint32
	s.add(opensSentence, uint32(concepts[0].Word), 0)
	for i, t := range concepts {
		c := uint32(t.Word)
		if i == 0 || t.Marks.Clause() {
			previous, beforePrevious = 0, 0
		}
		s.add(isWord, t.Hash, 0)
		s.add(justBefore, previous, c)
		if concept(c) != other {
			s.add(isConcept, c, 0)
			s.add(threeInRow, beforePrevious<<8|previous, c)
			for _, earlier := range recent {
				s.add(closeBefore, earlier, c)
			}
			copy(recent[1:], recent[:])
			recent[0] = c
		}
		beforePrevious, previous = previous, c
	}
}

// addCompany adds each pair of acts and subjects, however far apart.
func (s *featureSet) addCompany(concepts []lex.Token, roles *[maxConcepts]role) {
	met := make([]uint32, 0, maxCompany)
	for _, t := range concepts {
		c := uint32(t.Word)
		if roles[c]&^lead == 0 || len(met) == maxCompany || slices.Contains(met, c) {
			continue
		}
		for _, earlier := range met {
			s.add(sameSentence, min(earlier, c), max(earlier, c))
		}
		met = append(met, c)
	}
}
