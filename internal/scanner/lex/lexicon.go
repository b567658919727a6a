package lex

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"unicode/utf8"
)

// Word numbers a word of a Lexicon, from 1. Zero is any other word.
type Word uint16

const maxWords = 1<<16 - 1

// Lexicon holds the words that rules know. Once filled, it is safe for concurrent use.
type Lexicon struct {
	alphabet   Alphabet
	ascii      [256]class
	marks      [256]Marks // of the separators in ASCII
	words      table
	spelling   []string        // by Word
	stems      map[uint64]Word // by the last letters of a word
	stemFilter [stemSlots / 8]uint8
	speller    func() *speller
}

// class is what the lexer's inner loop needs to know of a byte. It is zero for a byte that needs
// decoding.
type class struct {
	letter, loose uint8
	marks         Marks
}

// NewLexicon returns a lexicon with no words.
func NewLexicon() *Lexicon {
	x := &Lexicon{spelling: []string{""}, stems: map[uint64]Word{}, words: make(table, 1<<14)}
	x.speller = sync.OnceValue(func() *speller { return newSpeller(x.spelling) })
	for c := range rune(utf8.RuneSelf) {
		switch g := x.alphabet.glyph(c); {
		case g.kind == letter:
			x.ascii[c] = class{uint8(g.first), uint8(loose(g.first)), g.marks}
		case g.kind == separator && c != '%' && c != '&' && c != '\\':
			x.ascii[c] = class{loose: 1, marks: g.marks}
		}
		if x.ascii[c].letter == 0 {
			x.marks[c] = marksOf(c)
		}
	}
	return x
}

// Len is one more than the highest Word.
func (x *Lexicon) Len() int { return len(x.spelling) }

// Size is the length of a word, in bytes.
func (x *Lexicon) Size(word Word) int { return len(x.spelling[word]) }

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
		words[i] = x.words.get(t.Hash)
		if words[i] != 0 {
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

// AddTypos makes each spelling that is one slip away from word count as word, unless it is a word
// of the lexicon itself. Call it after the last Add.
func (x *Lexicon) AddTypos(word string) error {
	id, err := x.known(word)
	if err != nil {
		return err
	}
	add := func(parts ...string) {
		if h := hashOf(parts...); x.words.get(h) == 0 {
			x.words.put(h, id)
		}
	}
	const alphabet = "abcdefghijklmnopqrstuvwxyz"
	for i := range len(word) {
		add(word[:i], word[i+1:])
		if i+1 < len(word) {
			add(word[:i], word[i+1:i+2], word[i:i+1], word[i+2:])
		}
		for c := range len(alphabet) {
			add(word[:i], alphabet[c:c+1], word[i:])
			add(word[:i], alphabet[c:c+1], word[i+1:])
		}
	}
	return nil
}

// known finds a word for AddTypos and AddStem. A shorter one is too like other words.
func (x *Lexicon) known(word string) (Word, error) {
	id := x.words.get(hashOf(word))
	if id == 0 || len(word) < stemLetters || !lowerASCII(word) {
		return 0, fmt.Errorf("%q must be a word of a pattern, in %d or more letters from a to z", word, stemLetters)
	}
	return id, nil
}

func lowerASCII(word string) bool {
	for _, c := range word {
		if c < 'a' || c > 'z' {
			return false
		}
	}
	return true
}

func hashOf(parts ...string) uint32 {
	var h hasher
	for _, part := range parts {
		for _, r := range part {
			h.add(r)
		}
	}
	return h.hash()
}

// table maps hashes to words by cuckoo hashing. Every word of every page is looked up in it, so a
// look-up takes no branch, where a Go map takes several.
type table []slot

type slot struct {
	hash uint32
	word uint32
}

func (t table) places(hash uint32) (a, b *slot) {
	mask := uint32(len(t) - 1)
	return &t[hash&mask], &t[bits.RotateLeft32(hash, 16)&mask]
}

func (t table) get(hash uint32) Word {
	a, b := t.places(hash)
	first, second := a.word, b.word
	if a.hash != hash {
		first = 0
	}
	if b.hash != hash {
		second = 0
	}
	return Word(first | second)
}

func (t *table) put(hash uint32, word Word) {
	held := slot{hash, uint32(word)}
	var from *slot
	for range 200 {
		to, other := t.places(held.hash)
		if to == from || other.word == 0 {
			to = other
		}
		held, *to = *to, held
		if held.word == 0 {
			return
		}
		from = to
	}
	old := slices.Concat(*t, table{held})
	*t = make(table, 2*len(*t))
	for _, s := range old {
		if s.word != 0 {
			t.put(s.hash, Word(s.word))
		}
	}
}
