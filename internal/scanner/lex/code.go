package lex

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

// So many bytes are kept before and after a sign of prose.
const proseBefore, proseAfter = 48, 32

// Prose yields the offsets of each stretch of code that could hold a message: three words in a row,
// text in another script, or a long run of letters, digits and escapes, which with slugs may also have
// hyphens and underscores. Most code has none of those, and is passed over eight bytes at a time.
func Prose(code []byte, slugs bool) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for pos := 0; ; {
			from, to := nextProse(code, pos, slugs)
			if from == to || !yield(from, to) {
				return
			}
			pos = to
		}
	}
}

func nextProse(code []byte, pos int, slugs bool) (from, to int) {
	var lettersBefore, spacesBefore uint64
	var gaps, solid uint32 // a byte and a bit for each of the last chunks
	for i := pos; i < len(code) && (to == 0 || i < to+proseBefore); i += 8 {
		chunk := load(code[i:])
		low, foreign := chunk&^tops, chunk&tops
		letters := (within(low|lower, 'a', 'z') | foreign) & tops
		spaces := within(low, ' ', ' ') & (letters<<8 | lettersBefore>>56) & tops
		gaps = gaps<<8 | uint32(bits.OnesCount64((spaces<<8|spacesBefore>>56)&letters))
		lettersBefore, spacesBefore = letters, spaces

		run := letters | within(low, '0', '9') | within(low, '\\', '\\') | within(low, '%', '%')
		if slugs {
			run |= within(low, '-', '-') | within(low, '_', '_') | within(low, '+', '+')
		}
		var full uint32
		if run&tops == tops {
			full = 1
		}
		solid = solid<<1 | full
		if gaps*0x01010101>>24 >= 2 || solid&7 == 7 || foreign == tops {
			if to == 0 {
				from = max(i-proseBefore, pos)
			}
			to = min(i+proseAfter, len(code))
		}
	}
	return from, to
}

func load(text []byte) uint64 {
	if len(text) >= 8 {
		return binary.LittleEndian.Uint64(text)
	}
	var padded [8]byte
	copy(padded[:], text)
	return binary.LittleEndian.Uint64(padded[:])
}
