// Package lex splits text into words, seeing through case, look-alike letters, invisible characters
// and escapes, and finds the stretches that are encoded or spelled in disguise.
package lex

import (
	"math"
	"unicode/utf8"
)

// Token is one word of a text.
type Token struct {
	Pos   int32  // offset in the text
	Hash  uint32 // of the folded letters
	Size  uint16 // in bytes, capped
	Marks Marks  // what stands before it
	Word  Word
}

// MaxText is the longest text that a Lexer takes.
const MaxText = math.MaxInt32

// End is the offset after the word.
func (t Token) End() int { return int(t.Pos) + int(t.Size) }

// Lexer reads one text.
type Lexer struct {
	lexicon *Lexicon
	text    []byte
	pos     int
	marks   Marks
	window  uint64 // the last eight letters read, whatever stood between them; the newest is highest
	clues   clues
	tail    [stride + slack]byte
}

// Reset starts on text, and keeps the lexer's buffers.
func (l *Lexer) Reset(lexicon *Lexicon, text []byte) {
	*l = Lexer{lexicon: lexicon, text: text, marks: Start, clues: l.clues.cleared()}
}

// Done reports whether the whole text has been read.
func (l *Lexer) Done() bool { return l.pos >= len(l.text) }

// Append adds tokens until the slice is at its capacity or the text ends.
func (l *Lexer) Append(tokens []Token) []Token {
	from := len(tokens)
	tokens = l.split(tokens)
	fresh, words := tokens[from:], l.lexicon.words
	for i := range fresh {
		fresh[i].Word = words.get(fresh[i].Hash)
	}
	l.inspect(fresh)
	return tokens
}

func (l *Lexer) split(tokens []Token) []Token {
	for !l.Done() && len(tokens) < cap(tokens) {
		if l.pos+1 < len(l.text) && l.text[l.pos]|l.text[l.pos+1] < utf8.RuneSelf {
			tokens = l.splitASCII(tokens)
		}
		if !l.Done() && len(tokens) < cap(tokens) {
			tokens = l.readWord(tokens)
		}
	}
	return tokens
}

// readWord reads the next word, in any script or escape, with the separators before it.
func (l *Lexer) readWord(tokens []Token) []Token {
	x, text := l.lexicon, l.text
	var h hasher
	pos := l.pos
	start := 0
	window := l.window
	marks := l.marks
	for pos < len(text) {
		c := x.ascii[text[pos]]
		g, width := glyph{marks: c.marks, first: rune(c.letter)}, 1
		if c.letter != 0 {
			g.kind = letter
		} else if c.loose == 0 {
			g, width = l.decodeAt(pos)
		}
		if h.size > 0 && (g.kind == separator || g.kind == syllable) {
			break
		}
		if h.size == 0 {
			start, marks = pos, marks.with(g.marks)
		}
		for r, second := g.first, g.second; r != 0; r, second = second, 0 {
			h.add(r)
			window = window>>8 | uint64(min(r, utf8.RuneSelf))<<56
		}
		pos += width
		if g.kind == syllable {
			break
		}
	}
	l.pos = pos
	l.window = window
	l.marks = 0
	if h.size == 0 {
		return tokens
	}
	if x.mayStem(window) {
		l.noteStem(window, start, pos)
	}
	size := uint16(min(pos-start, math.MaxUint16))
	return append(tokens, Token{Pos: int32(start), Hash: h.hash(), Size: size, Marks: marks})
}

func (l *Lexer) decodeAt(pos int) (g glyph, width int) {
	r, width := next(l.text[pos:])
	if r >= firstTag && r <= lastTag {
		l.clues.addTag(byte(r-firstTag), pos)
	}
	return l.lexicon.alphabet.glyph(r), width
}
