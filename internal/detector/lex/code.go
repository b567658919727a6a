package lex

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

// proseMargin is how many bytes are kept on each side of a sign of prose.
const proseMargin = 48

// Prose yields the offsets of each stretch of a script or a style sheet that could hold a message:
// three words in a row, text in another script, or a long run of letters, digits, hyphens and
// escapes. Most code has none of those, and is passed over eight bytes at a time.
func Prose(code []byte) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from, to := 0, 0
		var lettersBefore uint64
		var gaps, solid uint32 // a byte and a bit for each of the last four chunks
		for i := 0; i < len(code); i += 8 {
			var chunk uint64
			if i+8 <= len(code) {
				chunk = binary.LittleEndian.Uint64(code[i:])
			} else {
				var tail [8]byte
				copy(tail[:], code[i:])
				chunk = binary.LittleEndian.Uint64(tail[:])
			}
			low, foreign := chunk&(0x7F*ones), chunk&tops
			letters := within(low|0x20*ones, 'a', 'z') | foreign
			spaces := within(low, ' ', ' ') & (letters<<8 | lettersBefore>>56) & tops
			run := letters | within(low, '0', '9') | within(low, '\\', '\\') | within(low, '%', '%') | within(low, '-', '-')
			lettersBefore, gaps = letters, gaps<<8|uint32(bits.OnesCount64(spaces))
			if solid <<= 1; run&tops == tops {
				solid |= 1
			}
			if gaps*0x01010101>>24 < 2 && solid&7 != 7 && foreign != tops {
				continue
			}
			if start := max(i-proseMargin, 0); start > to {
				if to > from && !yield(from, to) {
					return
				}
				from = start
			}
			to = min(i+proseMargin, len(code))
		}
		if to > from {
			yield(from, to)
		}
	}
}
