package lex

import (
	"cmp"
	"slices"
)

const (
	stemLetters = 6
	stemShift   = 64 - 8*stemLetters
	stemSlots   = 1 << 16
	stemReach   = 96 // bytes between two stems of one phrase
	minJoins    = 3
)

type stemHit struct {
	stem  Word
	pos   int
	plain bool // it ends a word of the lexicon
}

// AddStem makes the end of a word a sign of disguise: where it shows across words, inside a longer
// one or with digits for letters, near another stem, the passage is spelled anew.
func (x *Lexicon) AddStem(word string) error {
	id, err := x.known(word)
	if err == nil {
		x.addStemForms(id, 0, word[len(word)-stemLetters:])
	}
	return err
}

func (x *Lexicon) addStemForms(id Word, window uint64, rest string) {
	if rest == "" {
		slot := stemSlot(window)
		x.stems[window>>stemShift] = id
		x.stemFilter[slot/8] |= 1 << (slot % 8)
		return
	}
	for c := '0'; c <= 'z'; c++ {
		if x.ascii[c].letter == byte(c) && x.ascii[c].loose == x.ascii[rest[0]].loose {
			x.addStemForms(id, window>>8|uint64(c)<<56, rest[1:])
		}
	}
}

func stemSlot(window uint64) uint16 { return uint16(window >> stemShift * golden >> 48) }

func (x *Lexicon) mayStem(window uint64) bool {
	slot := stemSlot(window)
	return x.stemFilter[slot/8]&(1<<(slot%8)) != 0
}

// noteStem records the stem, if any, that ends with the word between from and to.
func (l *Lexer) noteStem(window uint64, from, to int) {
	x := l.lexicon
	stem := x.stems[window>>stemShift]
	if stem == 0 {
		return
	}
	// Two more letters tell "instructions" from "functions".
	word := x.spelling[stem]
	for back := stemLetters + 1; back <= min(len(word), 8); back++ {
		if x.ascii[byte(window>>(64-8*back))].loose != x.ascii[word[len(word)-back]].loose {
			return
		}
	}
	l.clues.stems = append(l.clues.stems, stemHit{stem: stem, pos: from, plain: to-from >= stemLetters})
}

// findStems records the stems inside a long, unknown word, and suspects one that invisible
// characters join out of several.
func (l *Lexer) findStems(t Token) {
	x, word := l.lexicon, l.text[t.Pos:t.End()]
	var window uint64
	joins := 0
	for i := 0; i < len(word); i++ {
		c := x.ascii[word[i]].letter
		if c == 0 {
			r, width := next(word[i:])
			i, c = i+width-1, byte(x.alphabet.glyph(r).first)
			if c == 0 {
				joins += invisibleSpace(r)
				continue
			}
		}
		window = window>>8 | uint64(c)<<56
		if x.mayStem(window) {
			l.noteStem(window, int(t.Pos)+i, 0)
		}
	}
	if joins >= minJoins {
		l.clues.suspect(int(t.Pos), t.End())
	}
}

// invisibleSpace is 1 for a zero-width space or joiner, or a Hangul filler.
func invisibleSpace(r rune) int {
	switch r {
	case '\u200b', '\u200c', '\u200d', '\u2060', '\ufeff', '\u3164', '\uffa0':
		return 1
	}
	return 0
}

// pairStems suspects each place where two stems stand close, and one is not the end of a known word.
func (l *Lexer) pairStems(tokens []Token) {
	c := &l.clues
	slices.SortFunc(c.stems, func(a, b stemHit) int { return cmp.Compare(a.pos, b.pos) })
	for _, hit := range c.stems {
		if hit.plain {
			i, found := slices.BinarySearchFunc(tokens, hit.pos, func(t Token, pos int) int { return int(t.Pos) - pos })
			hit.plain = found && tokens[i].Word != 0
		}
		last := c.lastStem
		if last.stem != 0 && last.stem != hit.stem && hit.pos-last.pos <= stemReach && (!hit.plain || !last.plain) {
			c.suspect(last.pos, hit.pos)
		}
		c.lastStem = hit
	}
	c.stems = c.stems[:0]
}
