// Package lex splits text into words, seeing through case, look-alike letters, invisible characters
// and escapes, and finds the stretches that are encoded or spelled in disguise.
package lex

import "math"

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
	window  uint32 // the last letters read, whatever stood between them
	clues   clues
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
	fresh, words := tokens[from:], &l.lexicon.words
	for i := range fresh {
		fresh[i].Word = words.get(fresh[i].Hash)
	}
	l.inspect(fresh)
	return tokens
}

func (l *Lexer) split(tokens []Token) []Token {
	for !l.Done() && len(tokens) < cap(tokens) {
		tokens = l.splitASCII(tokens)
		if !l.Done() && len(tokens) < cap(tokens) {
			tokens = l.readWord(tokens)
		}
	}
	return tokens
}

// splitASCII is the fast path. It stops before the first word that needs more than a table look-up
// for each byte.
func (l *Lexer) splitASCII(tokens []Token) []Token {
	x, text := l.lexicon, l.text
	i, marks, window := l.pos, l.marks, l.window
	for i < len(text) && len(tokens) < cap(tokens) {
		c := x.ascii[text[i]]
		if c.letter == 0 {
			if c.loose == 0 {
				break
			}
			marks = marks.with(c.marks)
			i++
			continue
		}
		first, end, hash, w := c.marks, i, uint32(0), window
		for c.letter != 0 {
			hash, w = mix(hash, rune(c.letter)), w<<5|uint32(c.loose)
			if end++; end == len(text) || x.mayStem[stemSlot(w)] {
				c.loose = 0
				break
			}
			c = x.ascii[text[end]]
		}
		if c.loose == 0 {
			break
		}
		tokens = tokens[:len(tokens)+1]
		tokens[len(tokens)-1] = Token{Pos: int32(i), Hash: hash, Size: uint16(min(end-i, math.MaxUint16)), Marks: marks | first}
		i, marks, window = end+1, c.marks, w
	}
	l.pos, l.marks, l.window = i, marks, window
	return tokens
}

// readWord reads one word or one separator, in any script or escape.
func (l *Lexer) readWord(tokens []Token) []Token {
	t, letters := Token{}, 0
	for !l.Done() {
		g, width := l.peek()
		if g.kind == separator && letters == 0 {
			l.marks = l.marks.with(g.marks)
			l.pos += width
			return tokens
		}
		if g.kind == separator || g.kind == syllable && letters > 0 {
			break
		}
		if g.kind != invisible {
			if letters++; letters == 1 {
				t.Pos, t.Marks = int32(l.pos), l.marks|g.marks
			}
			t.Hash = l.addLetter(t.Hash, g.first, int(t.Pos))
			if g.second != 0 {
				t.Hash = l.addLetter(t.Hash, g.second, int(t.Pos))
			}
		}
		l.pos += width
		if g.kind == syllable {
			break
		}
	}
	if letters == 0 {
		return tokens
	}
	t.Size, l.marks = uint16(min(l.pos-int(t.Pos), math.MaxUint16)), 0
	return append(tokens, t)
}

func (l *Lexer) peek() (g glyph, width int) {
	if c := l.lexicon.ascii[l.text[l.pos]]; c.letter != 0 {
		return glyph{kind: letter, marks: c.marks, first: rune(c.letter)}, 1
	}
	r, width := next(l.text[l.pos:])
	if r >= firstTag && r <= lastTag {
		l.clues.addTag(byte(r-firstTag), l.pos)
	}
	return l.lexicon.alphabet.glyph(r), width
}

func (l *Lexer) addLetter(hash uint32, r rune, wordStart int) uint32 {
	l.window = l.window<<5 | loose(r)
	if stem := l.window & stemMask; l.lexicon.mayStem[stemSlot(stem)] && l.lexicon.stems[stem] {
		l.clues.stems = append(l.clues.stems, stemHit{stem: stem, pos: l.pos, word: wordStart})
	}
	return mix(hash, r)
}
