package text

import "hash/maphash"

// Set remembers strings by a seeded 64-bit hash, so adding one allocates nothing and a page cannot
// choose a collision. Unlike a map, it is as cheap to empty after a large page as after a small one.
// Call Reset before the first use.
type Set struct {
	seed  maphash.Seed
	slots []uint64 // a power of two of them, at most half in use; 0 is a free one
	used  int
}

// Reset empties the set.
func (s *Set) Reset() {
	const firstSlots = 1024
	if len(s.slots) != firstSlots {
		s.seed, s.slots = maphash.MakeSeed(), make([]uint64, firstSlots)
	}
	clear(s.slots)
	s.used = 0
}

// Add reports whether v is new.
func (s *Set) Add(v string) bool {
	if !s.insert(max(maphash.String(s.seed, v), 1)) {
		return false
	}
	if s.used++; 2*s.used > len(s.slots) {
		old := s.slots
		s.slots = make([]uint64, 4*len(old))
		for _, hash := range old {
			if hash != 0 {
				s.insert(hash)
			}
		}
	}
	return true
}

func (s *Set) insert(hash uint64) (isNew bool) {
	for at := hash; ; at++ {
		if slot := &s.slots[at&uint64(len(s.slots)-1)]; *slot == 0 || *slot == hash {
			isNew, *slot = *slot == 0, hash
			return isNew
		}
	}
}
