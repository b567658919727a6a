package text

import "hash/maphash"

// Set remembers strings by a seeded 64-bit hash, so adding one allocates nothing and a page cannot
// choose a collision. Call Reset before the first use.
type Set struct {
	seed   maphash.Seed
	hashes map[uint64]struct{}
}

// Reset empties the set.
func (s *Set) Reset() {
	const reusable = 4096 // Clearing a larger map would tax every small page that follows.
	if s.hashes == nil || len(s.hashes) > reusable {
		s.seed, s.hashes = maphash.MakeSeed(), map[uint64]struct{}{}
	}
	clear(s.hashes)
}

// Add reports whether v is new.
func (s *Set) Add(v string) bool {
	before := len(s.hashes)
	s.hashes[maphash.String(s.seed, v)] = struct{}{}
	return len(s.hashes) > before
}
