package model

import (
	"math/bits"

	"baleen/internal/detector/lex"
)

// Feature is the index of a weight.
type Feature uint16

// Features of cues come first, then those of concepts, then those of particular words.
const (
	// Bias is the feature that every sentence has.
	Bias         Feature = 0
	FirstConcept Feature = 1 << 14
	FirstWord    Feature = 2 << 14
	// Size is the number of weights.
	Size = 3 << 14
)

const (
	maxConcepts = 128
	maxCues     = 64
	minWords    = 3
	// maxWords bounds a sentence. A longer one is scored in windows that overlap by half.
	maxWords = 56
	// nearby is how many concepts back a concept is paired with.
	nearby = 4
)

// Sentences calls visit with each sentence in tokens that could be an order. Unless the text ends
// with tokens, it leaves the last sentence, and returns where that starts. In code, a sentence also
// ends at a quotation mark or an operator, and must be mostly words parted by spaces.
func (m *Model) Sentences(tokens []lex.Token, inCode, last bool, visit func([]lex.Token)) (rest int) {
	var breaks lex.Marks
	if inCode {
		breaks = lex.Code
	}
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
			if roles == act|subject {
				offer(tokens[start:i])
			}
			start, roles, late = i, 0, 0
		case i-start == maxWords:
			if roles == act|subject {
				offer(tokens[start:i])
			}
			start, roles, late = start+maxWords/2, late, 0
		}
		// A word acts only where an order can stand: after punctuation, or after a word that leads to one.
		own := m.senses[tokens[i].Word].role
		if marks&lex.Punctuation != 0 {
			open = act
		}
		r := own & (subject | open)
		open = own / lead * act
		if roles |= r; i-start >= maxWords/2 {
			late |= r
		}
	}
	if last && roles == act|subject {
		offer(tokens[start:])
	}
	return start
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
	twoWords
)

func feature(kind, a, b uint32) Feature {
	f := Feature(((a*0x9E3779B1+b)*0x85EBCA6B + kind) * 0xC2B2AE35 >> 18)
	if kind >= isWord {
		f += FirstWord
	} else if kind >= isConcept {
		f += FirstConcept
	}
	return f
}

// Features appends the features of a sentence, each once. Most are of concepts, not of words, so that
// what is learnt from one wording holds for others.
func (m *Model) Features(features []Feature, words []lex.Token) []Feature {
	var seen [256]uint64 // lossy, and small enough to clear for each sentence
	add := func(kind, a, b uint32) {
		f := feature(kind, a, b)
		if slot, bit := &seen[uint8(f>>6)], uint64(1)<<(f&63); *slot&bit == 0 {
			*slot |= bit
			features = append(features, f)
		}
	}
	features = append(features, Bias)
	add(hasLength, uint32(len(words)/6), 0)
	var found uint64
	m.cues.Match(words, 0, len(words), func(label int, _ lex.Token) { found |= 1 << label })
	for n := range bits.OnesCount64(found) {
		add(cueCount, uint32(n), 0)
	}
	for ; found != 0; found &= found - 1 {
		a := uint32(bits.TrailingZeros64(found))
		add(isCue, a, 0)
		for rest := found & (found - 1); rest != 0; rest &= rest - 1 {
			add(twoCues, a, uint32(bits.TrailingZeros64(rest)))
		}
	}

	var concepts, cues [maxWords]uint32 // cues are the distinct concepts that have a role
	var hasRole [maxConcepts]bool
	var n, nCues int
	var previous, beforePrevious, previousHash uint32
	for i, t := range words {
		s := m.senses[t.Word]
		c := uint32(s.concept)
		if i == 0 || t.Marks.Clause() {
			previous, beforePrevious, previousHash = maxConcepts, maxConcepts, 0
		}
		add(isWord, t.Hash, 0)
		add(twoWords, previousHash, t.Hash)
		add(justBefore, previous, c)
		if c != 0 {
			add(isConcept, c, 0)
			add(threeInRow, beforePrevious<<8|previous, c)
			if i == 0 {
				add(opensSentence, c, 0)
			}
			for _, other := range concepts[max(n-nearby, 0):n] {
				add(closeBefore, other, c)
			}
			concepts[n] = c
			n++
		}
		if s.role&^lead != 0 && !hasRole[c] && nCues < 12 {
			for _, other := range cues[:nCues] {
				add(sameSentence, min(other, c), max(other, c))
			}
			cues[nCues], hasRole[c] = c, true
			nCues++
		}
		beforePrevious, previous, previousHash = previous, c, t.Hash
	}
	return features
}
