// Package lex splits text into words, seeing through case, look-alike letters, invisible characters
// and escapes, and finds the stretches that are encoded or spelled in disguise.
package lex

import (
	"encoding/binary"
	"math"
	"math/bits"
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
		tokens = l.splitASCII(tokens)
		if !l.Done() && len(tokens) < cap(tokens) {
			tokens = l.readWord(tokens)
		}
	}
	return tokens
}

// splitASCII is the fast path, which reads eight bytes at a time. It stops before the first word that
// holds or touches anything that needs decoding.
func (l *Lexer) splitASCII(tokens []Token) []Token {
	x, text := l.lexicon, l.text
	i, marks, window := l.pos, l.marks, l.window
	for i+8 < len(text) && len(tokens) < cap(tokens) {
		c := x.ascii[text[i]]
		if c.letter == 0 {
			if c.loose == 0 {
				break
			}
			marks = marks.with(c.marks)
			i++
			continue
		}
		end, sum, w := i, uint64(0), window
		for {
			chunk := binary.LittleEndian.Uint64(text[end:])
			n := leadingLetters(chunk)
			if n == 0 {
				break
			}
			chunk = (chunk | 0x20*ones) << ((64 - 8*n) & 63)
			sum, w = mix(sum, chunk), w>>8>>((8*n-8)&63)|chunk
			if end += int(n); n < 8 || end+8 >= len(text) {
				break
			}
		}
		after := x.ascii[text[end]]
		if after.loose == 0 || after.letter != 0 {
			break
		}
		if x.mayStem(w) {
			l.noteStem(w, i, end)
		}
		tokens = tokens[:len(tokens)+1]
		t := &tokens[len(tokens)-1]
		t.Pos, t.Hash, t.Size, t.Marks = int32(i), uint32(sum>>32), uint16(min(end-i, math.MaxUint16)), marks|c.marks
		i, marks, window = end+1, after.marks, w
	}
	l.pos, l.marks, l.window = i, marks, window
	return tokens
}

const (
	ones   = 0x0101010101010101
	tops   = 0x80 * ones
	golden = 0x9E3779B97F4A7C15
)

// within sets the top bit of each of eight 7-bit bytes that is from first to last. The other bits mean nothing.
func within(low uint64, first, last byte) uint64 {
	return (low + uint64(0x80-first)*ones) &^ (low + uint64(0x7F-last)*ones)
}

// leadingLetters counts the ASCII letters and digits that eight bytes start with.
func leadingLetters(chunk uint64) uint {
	low := chunk &^ tops
	return uint(bits.TrailingZeros64((^(within(low|0x20*ones, 'a', 'z')|within(low, '0', '9'))|chunk)&tops)) / 8
}

func mix(sum, chunk uint64) uint64 {
	sum ^= chunk
	return (sum ^ sum>>32) * golden
}

// hasher hashes a word letter by letter, to the value that splitASCII gives it.
type hasher struct {
	sum, chunk uint64
	n          int
}

func (h *hasher) add(r rune) {
	for ; r != 0; r >>= 8 {
		h.chunk = h.chunk>>8 | uint64(byte(r))<<56
		if h.n++; h.n == 8 {
			*h = hasher{sum: mix(h.sum, h.chunk)}
		}
	}
}

func (h *hasher) hash() uint32 {
	if h.n > 0 {
		return uint32(mix(h.sum, h.chunk) >> 32)
	}
	return uint32(h.sum >> 32)
}

// readWord reads one word or one separator, in any script or escape.
func (l *Lexer) readWord(tokens []Token) []Token {
	t, h, letters := Token{}, hasher{}, 0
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
			for _, r := range [2]rune{g.first, g.second} {
				if r != 0 {
					h.add(r)
					l.window = l.window>>8 | uint64(min(r, utf8.RuneSelf))<<56
				}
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
	if l.lexicon.mayStem(l.window) {
		l.noteStem(l.window, int(t.Pos), l.pos)
	}
	t.Hash, t.Size, l.marks = h.hash(), uint16(min(l.pos-int(t.Pos), math.MaxUint16)), 0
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
