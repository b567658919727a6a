package tokenizer

import (
	"bytes"
	"hash/maphash"
)

const (
	cacheSlots = 1 << 15
	// maxLongWords and maxLongBytes bound the fields that are kept although they fit no slot.
	maxLongWords, maxLongBytes = 1 << 14, 128
)

// wordCache remembers how fields were split. Waiting for memory is most of its cost, so a field has one slot of one
// cache line, which can be loaded ahead. It takes that slot from whichever field had it.
type wordCache struct {
	seed  maphash.Seed
	slots *[cacheSlots]slot
	long  map[string]word
	// loaded is never read. It keeps the compiler from dropping the loads of prefetch.
	loaded uint8
}

type slot struct {
	fieldLength, pieceCount uint8
	stop                    bool
	saved                   int8
	field                   [28]byte
	pieces                  [16]ID
}

// key is a field with its slot.
type key struct {
	field []byte
	slot  *slot
}

func newWordCache() wordCache {
	return wordCache{seed: maphash.MakeSeed(), slots: new([cacheSlots]slot), long: map[string]word{}}
}

func (c *wordCache) key(field []byte) key {
	return key{field, &c.slots[maphash.Bytes(c.seed, field)%cacheSlots]}
}

// prefetch has the processor wait for many slots at once.
func (c *wordCache) prefetch(keys []key) {
	for _, k := range keys {
		c.loaded += k.slot.fieldLength
	}
}

// get returns a word whose pieces last until the next put.
func (c *wordCache) get(k key) (word, bool) {
	if s := k.slot; bytes.Equal(s.field[:s.fieldLength], k.field) {
		return word{s.pieces[:s.pieceCount], s.stop, int32(s.saved)}, true
	}
	if len(k.field) <= len(k.slot.field) {
		return word{}, false
	}
	w, ok := c.long[string(k.field)]
	return w, ok
}

func (c *wordCache) put(k key, w word) {
	switch s := k.slot; {
	case len(k.field) > maxLongBytes:
	case len(k.field) > len(s.field):
		if len(c.long) == maxLongWords {
			clear(c.long)
		}
		c.long[string(k.field)] = word{append([]ID(nil), w.pieces...), w.stop, w.saved}
	case len(w.pieces) <= len(s.pieces) && w.saved == int32(int8(w.saved)):
		*s = slot{fieldLength: uint8(len(k.field)), pieceCount: uint8(len(w.pieces)), stop: w.stop, saved: int8(w.saved)}
		copy(s.field[:], k.field)
		copy(s.pieces[:], w.pieces)
	}
}
