package lex

import (
	"fmt"
	"sync"
	"unicode/utf8"
)

// Word numbers a word of a Lexicon, from 1. Zero is any other word.
type Word uint16

const (
	maxWords    = 1<<16 - 1
	stemLetters = 6
	stemMask    = 1<<(5*stemLetters) - 1
	stemSlots   = 1 << 13
)

// Lexicon holds the words that rules and the model know. Once filled, it is safe for concurrent use.
type Lexicon struct {
	alphabet Alphabet
	ascii    [256]class
	words    table
	spelling []string // by Word; empty for a word that is not Latin
	stems    map[uint32]bool
	mayStem  [stemSlots]bool
	speller  func() *speller
}

// class is what the lexer's inner loop needs to know of a byte. It is zero for a byte that needs
// decoding.
type class struct {
	letter, loose uint8
	marks         Marks
}

// NewLexicon returns a lexicon with no words.
func NewLexicon() *Lexicon {
	x := &Lexicon{spelling: []string{""}, stems: map[uint32]bool{}, words: newTable(1 << 14)}
	x.speller = sync.OnceValue(func() *speller { return newSpeller(x.spelling) })
	for c := range rune(utf8.RuneSelf) {
		switch g := x.alphabet.glyph(c); {
		case g.kind == letter:
			x.ascii[c] = class{uint8(g.first), uint8(loose(g.first)), g.marks}
		case g.kind == separator && c != '%' && c != '&' && c != '\\':
			x.ascii[c] = class{loose: 1, marks: g.marks}
		}
	}
	return x
}

// Len is one more than the highest Word.
func (x *Lexicon) Len() int { return len(x.spelling) }

// Add splits phrase as a text would be split, and returns its words.
func (x *Lexicon) Add(phrase string) ([]Word, error) {
	var buffer [48]Token
	l := Lexer{lexicon: x, text: []byte(phrase)}
	tokens := l.split(buffer[:0])
	if len(tokens) == 0 || !l.Done() {
		return nil, fmt.Errorf("%q must have between 1 and %d words", phrase, len(buffer)-1)
	}
	words := make([]Word, len(tokens))
	for i, t := range tokens {
		if words[i] = x.words.get(t.Hash); words[i] != 0 {
			continue
		}
		if x.Len() > maxWords {
			return nil, fmt.Errorf("more than %d different words", maxWords)
		}
		words[i] = Word(x.Len())
		x.words.put(t.Hash, words[i])
		x.spelling = append(x.spelling, phrase[t.Pos:t.End()])
	}
	return words, nil
}

// AddStem makes the first six letters of a Latin word a sign of disguise: where they show across
// or inside other words, near a second stem, the passage is spelled anew.
func (x *Lexicon) AddStem(word string) error {
	if len(word) < stemLetters || !lowerASCII(word) {
		return fmt.Errorf("%q must be %d or more letters from a to z", word, stemLetters)
	}
	var window uint32
	for _, r := range word[:stemLetters] {
		window = window<<5 | loose(r)
	}
	x.stems[window], x.mayStem[stemSlot(window)] = true, true
	return nil
}

// AddTypos makes each spelling that is one slip away from word count as word, unless it is a word
// of the lexicon itself. Call it after the last Add.
func (x *Lexicon) AddTypos(word string) error {
	id := x.words.get(hashOf(0, word))
	if id == 0 || !lowerASCII(word) {
		return fmt.Errorf("%q must be a word of a pattern, in letters from a to z", word)
	}
	add := func(head uint32, tail string) {
		if h := hashOf(head, tail); x.words.get(h) == 0 {
			x.words.put(h, id)
		}
	}
	for i := range len(word) {
		head := hashOf(0, word[:i])
		add(head, word[i+1:])
		if i+1 < len(word) {
			add(mix(mix(head, rune(word[i+1])), rune(word[i])), word[i+2:])
		}
		for c := 'a'; c <= 'z'; c++ {
			add(mix(head, c), word[i:])
			add(mix(head, c), word[i+1:])
		}
	}
	return nil
}

func lowerASCII(word string) bool {
	for _, c := range word {
		if c < 'a' || c > 'z' {
			return false
		}
	}
	return true
}

func stemSlot(window uint32) uint32 { return (window << 2) * golden >> 19 }

const golden = 0x9E3779B1

func mix(h uint32, r rune) uint32 { return (h + uint32(r)) * golden }

func hashOf(h uint32, s string) uint32 {
	for _, r := range s {
		h = mix(h, r)
	}
	return h
}

// table maps hashes to words by open addressing. Every word of every page is looked up in it, which
// a Go map is too slow for.
type table struct {
	slots []slot
	used  int
}

type slot struct {
	hash uint32
	word Word
}

func newTable(size int) table { return table{slots: make([]slot, size)} }

func (t *table) find(hash uint32) *slot {
	i := int(uint64(hash) * uint64(len(t.slots)) >> 32)
	for t.slots[i].hash != hash && t.slots[i].word != 0 {
		i = (i + 1) & (len(t.slots) - 1)
	}
	return &t.slots[i]
}

func (t *table) get(hash uint32) Word { return t.find(hash).word }

func (t *table) put(hash uint32, word Word) {
	if t.used*2 > len(t.slots) {
		old := t.slots
		*t = newTable(2 * len(old))
		for _, s := range old {
			if s.word != 0 {
				t.put(s.hash, s.word)
			}
		}
	}
	*t.find(hash) = slot{hash, word}
	t.used++
}
