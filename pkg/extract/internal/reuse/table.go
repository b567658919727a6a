package reuse

import "hash/maphash"

// Table is a map for the keys of one page. Emptying it costs as much as that page put in, where clearing a Go map
// costs as much as the largest page ever did. On manuals that saves 2 to 7% of an extraction.
type Table[K comparable, V any] struct {
	entries []entry[K, V]
	// slots hold numbers of entries, from 1, by open addressing. At least half of them are 0.
	slots []int32
}

type entry[K comparable, V any] struct {
	key   K
	hash  uint32
	value V
}

// firstSlots is enough for most pages. It is a power of two.
const firstSlots = 1024

// seed keeps a page from choosing keys that collide.
var seed = maphash.MakeSeed()

// Reset empties the table.
func (t *Table[K, V]) Reset() {
	clear(t.entries)
	t.entries, t.slots = t.entries[:0], t.slots[:0]
}

// Len returns the number of keys.
func (t *Table[K, V]) Len() int { return len(t.entries) }

// At returns the value of a key, which it adds with the zero value if it is new. The pointer is valid until the
// next call.
func (t *Table[K, V]) At(key K) *V {
	if 2*len(t.entries) >= len(t.slots) {
		t.grow()
	}
	hash := uint32(maphash.Comparable(seed, key))
	mask := uint32(len(t.slots) - 1)
	i := hash & mask
	for ; t.slots[i] != 0; i = (i + 1) & mask {
		if e := &t.entries[t.slots[i]-1]; e.hash == hash && e.key == key {
			return &e.value
		}
	}
	t.entries = append(t.entries, entry[K, V]{key: key, hash: hash})
	t.slots[i] = int32(len(t.entries))
	return &t.entries[len(t.entries)-1].value
}

func (t *Table[K, V]) grow() {
	t.slots = Zeroed(t.slots, max(4*len(t.slots), firstSlots))
	mask := uint32(len(t.slots) - 1)
	for n := range t.entries {
		i := t.entries[n].hash & mask
		for t.slots[i] != 0 {
			i = (i + 1) & mask
		}
		t.slots[i] = int32(n + 1)
	}
}
