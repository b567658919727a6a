package lex

import (
	"encoding/binary"
	"math"
	"math/bits"
)

const (
	ones   = 0x0101010101010101
	tops   = 0x80 * ones
	lower  = 0x20 * ones // makes letters small, and leaves digits alone
	golden = 0x9E3779B97F4A7C15
	// stride is how many bytes one mask covers, and slack how far past them a load may reach.
	stride = 64
	slack  = 8
)

// splitASCII is the fast path. It finds the edges of words in a bit mask, and builds each token
// without a branch that depends on the text, since those are what costs time here. It stops before
// the first word that holds or touches anything that needs decoding.
func (l *Lexer) splitASCII(tokens []Token) []Token {
	x, text := l.lexicon, l.text
	pos := l.pos
	window := l.window
	carried := l.marks
	for cap(tokens)-len(tokens) >= stride/2 {
		base := pos
		block := l.blockAt(base)
		letters, special := classify(block)
		ends := letters << 1 &^ letters & (special&-special - 1)
		if ends == 0 {
			break
		}
		fresh := tokens[len(tokens):][:bits.OnesCount64(ends)]
		starts, gap := letters&^(letters<<1), 0
		for i := range fresh {
			start, end := bits.TrailingZeros64(starts)&63, bits.TrailingZeros64(ends)&63
			starts, ends = starts&(starts-1), ends&(ends-1)

			// Up to two separators are read blind. Where there are fewer, a letter is read, which has no marks.
			marks := carried.with(x.marks[block[gap&63]]).with(x.marks[block[min(gap+1, start)&63]])
			for at := gap + 2; at < start; at++ {
				marks = marks.with(x.marks[block[at&63]])
			}

			size := min(end-start, 8)
			unused := uint(64-8*size) & 63
			head := (binary.LittleEndian.Uint64(block[start:]) | lower) << unused
			tail := (binary.LittleEndian.Uint64(block[(end-size)&63:]) | lower) << unused
			window = window>>8>>(56-unused&63) | tail
			t := &fresh[i]
			t.Pos = int32(base + start)
			t.Size = uint16(end - start)
			t.Hash = wordHash(head, tail, end-start)
			t.Marks = marks | x.ascii[block[start]].marks
			if x.mayStem(window) {
				l.noteStem(window, base+start, base+end)
			}
			gap, carried = end, 0
		}
		tokens, pos = tokens[:len(tokens)+len(fresh)], base+gap
		if special != 0 || base+stride > len(text) {
			break
		}
	}
	l.pos = pos
	l.window = window
	l.marks = carried
	return tokens
}

// blockAt returns the bytes from pos, with spaces after the text's end.
func (l *Lexer) blockAt(pos int) *[stride + slack]byte {
	rest := l.text[pos:]
	if len(rest) >= stride+slack {
		return (*[stride + slack]byte)(rest)
	}
	for i := 0; i < len(l.tail); i += 8 {
		binary.LittleEndian.PutUint64(l.tail[i:], ' '*ones)
	}
	copy(l.tail[:], rest)
	return &l.tail
}

// classify returns a bit for each letter or digit of a block, and one for its first byte that needs
// decoding, after which it reads no further.
func classify(block *[stride + slack]byte) (letters, special uint64) {
	for i := 0; i < stride; i += 8 {
		chunk := binary.LittleEndian.Uint64(block[i:])
		low := chunk &^ tops
		letters |= gather(within(low|lower, 'a', 'z')|within(low, '0', '9')) << (i & 63)
		unprintable := chunk | ^(within(low, ' ', '~') | within(low, '\t', '\n'))
		signs := within(low, '%', '&') | within(low, '\\', '\\')
		if (unprintable|signs)&tops == 0 {
			continue
		}
		// Before a space, a quotation mark or punctuation up to a slash, a sign only parts words.
		after := binary.LittleEndian.Uint64(block[i+1:])
		harmless := (within(after&^tops, ' ', '"') | within(after&^tops, '\'', '/')) &^ after
		if odd := (unprintable | signs&^harmless) & tops; odd != 0 {
			return letters, gather(odd) << (i & 63)
		}
	}
	return letters, 0
}

// within sets the top bit of each of eight 7-bit bytes that is from first to last. The other bits
// mean nothing.
func within(low uint64, first, last byte) uint64 {
	return (low + uint64(0x80-first)*ones) &^ (low + uint64(0x7F-last)*ones)
}

// gather packs the top bits of eight bytes into one byte.
func gather(flags uint64) uint64 { return flags & tops * 0x02040810204081 >> 56 }

// wordHash hashes a word by its length and its first and last eight letters.
func wordHash(head, tail uint64, size int) uint32 {
	high, low := bits.Mul64(head^golden, bits.RotateLeft64(tail, 29)^math.MaxUint64/3+uint64(size))
	return uint32((high ^ low) * golden >> 32)
}

// hasher hashes a word letter by letter. For ASCII it gives the value that splitASCII does.
type hasher struct {
	head, tail uint64
	foreign    uint32 // a hash of the letters that are not ASCII
	size       int
}

func (h *hasher) add(r rune) {
	h.tail = h.tail>>8 | uint64(byte(r))<<56
	if h.size < 8 {
		h.head = h.tail
	}
	h.size++
	if r > math.MaxInt8 {
		h.foreign = (h.foreign + uint32(r)) * (golden >> 32)
	}
}

func (h *hasher) hash() uint32 { return wordHash(h.head, h.tail, h.size) ^ h.foreign }
