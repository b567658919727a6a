package style

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
)

// key is the hash of an id, a class, a tag or an attribute's name. Zero is no key.
type key uint32

// The kinds of key, from the least selective to the most.
const (
	byTag = 1 + iota
	byAttribute
	byClass
	byID
)

// entry is one selector of a rule. It holds no pointer, so the collector passes over the index.
type entry struct {
	subject, ancestor key // what the element must have, and what one of its ancestors must
	rule              int32
	start, end        int32 // in the rule's selectors
	compiled          int32 // in matcher.selectors; none before the first use
	next              int32 // in the bucket
	awaitsAncestor    bool  // it is in its ancestor's bucket until an element has that key
}

// index finds the selectors that can match an element, by what their rightmost part asks for.
type index struct {
	entries   []entry
	buckets   []int32
	universal int32 // the bucket of selectors without a key
	linked    int
	keyed     [byID + 1]bool // some selector has a key of this kind
}

// seed is one for the process, as pages share the keys of linked sheets.
var seed = maphash.MakeSeed()

// keyFilter is a Bloom filter of the keys of an element and its ancestors.
type keyFilter [8]uint64

func (f *keyFilter) add(k key) {
	f[k>>6&7] |= 1 << (k & 63)
	f[k>>22&7] |= 1 << (k >> 16 & 63)
}

func (f *keyFilter) mayHold(k key) bool {
	return k == 0 || f[k>>6&7]>>(k&63)&(f[k>>22&7]>>(k>>16&63))&1 != 0
}

func (x *index) key(kind int, name string) key {
	return key(maphash.String(seed, name)>>32) + key(kind)
}

// rawKey is a key as a selector spells it.
type rawKey struct {
	kind int
	name string // without a kind, a list of selectors of which one must match
}

// isAddedByScript reports a class that an element may lack at rest, and have after a Change.
func (k rawKey) isAddedByScript() bool {
	_, added := classChange(k.name)
	return k.kind == byClass && added
}

func (x *index) keyOf(raw rawKey) key {
	if raw.kind == 0 {
		return 0
	}
	x.keyed[raw.kind] = true
	switch {
	case raw.kind < byClass:
		return x.key(raw.kind, normalized(raw.name))
	case strings.IndexByte(raw.name, '\\') >= 0:
		return key(maphash.Bytes(seed, appendPlain(make([]byte, 0, 128), raw.name))>>32) + key(raw.kind)
	}
	return x.key(raw.kind, raw.name)
}

// addSelectors files each selector of a list.
func (s *Sheet) addSelectors(list string, rule int32) {
	s.choices = s.choices || strings.Contains(list, ":checked") || strings.Contains(list, ":target")
	if len(s.entries) >= maxSelectors || len(s.rules) > maxSelectors {
		s.refuse("max-style-rules")
	}
	for start := 0; start < len(list) && len(s.entries) <= maxSelectors; {
		subject, ancestor, end := s.indexKeys(list, start, 0)
		if subject.kind != none {
			e := entry{ancestor: s.keyOf(ancestor), rule: rule, start: int32(start), end: int32(end), compiled: none}
			e.awaitsAncestor = e.ancestor != 0
			s.addEntry(e, subject)
		}
		start = end + 1
	}
	if len(s.entries) > maxSelectors {
		s.refuse("max-style-rules")
	}
}

// addEntry files a selector under its key. One that ends in :is(a, b) or & goes under the key of
// each choice, as a selector without a key is tried on every element.
func (s *Sheet) addEntry(e entry, subject rawKey) {
	if parent := s.rules[e.rule].parent; subject.name == "&" && parent != none {
		subject.name = s.rules[parent].selectors
	}
	const longestList = 1024
	first := len(s.entries)
	for i := 0; subject.kind == 0 && i < len(subject.name) && len(subject.name) <= longestList; {
		choice, _, end := s.indexKeys(subject.name, i, 1)
		s.chargeWork((end - i) / 4)
		if choice.kind <= 0 {
			s.entries = s.entries[:first]
			break
		}
		e.subject = s.keyOf(choice)
		s.entries = append(s.entries, e)
		i = end + 1
	}
	if len(s.entries) == first {
		e.subject = s.keyOf(subject)
		s.entries = append(s.entries, e)
	}
}

// indexKeys finds the keys of the selector at list[i:] without parsing it. The subject's kind is none
// if the selector is for a state such as :hover, or for a pseudo-element other than ::before and ::after.
func (s *Sheet) indexKeys(list string, i, depth int) (subject, ancestor rawKey, end int) {
	neverMatches := false
	for i < len(list) && list[i] != ',' {
		var found rawKey
		switch c := list[i]; {
		case c == '.', c == '#':
			end = nameEnd(list, i+1)
			found = rawKey{byClass, list[i+1 : end]}
			if c == '#' {
				found.kind = byID
			}
			if subject.kind != 0 && found.isAddedByScript() {
				found = rawKey{}
			}
		case class[c] == nameByte, c == '\\':
			end = nameEnd(list, i)
			found = rawKey{byTag, list[i:end]}
		case c == '[':
			start := skipSpace(list, i+1)
			found, end = rawKey{byAttribute, list[start:nameEnd(list, start)]}, skip(list, i)
		case c == '&':
			found.name, end = "&", i+1
		case c == ':':
			if strings.HasPrefix(list[i:], "::slotted(") { // its subject is another element
				subject, ancestor = rawKey{}, rawKey{}
			}
			found, end = s.pseudoKey(list, i, depth)
			neverMatches = neverMatches || found.kind == none
		case class[c] == space, c == '>', c == '+', c == '~':
			end = skipSpace(list, i)
			if end < len(list) && strings.IndexByte(">+~", list[end]) >= 0 {
				c, end = list[end], skipSpace(list, end+1)
			}
			if end < len(list) && list[end] != ',' {
				if c != '+' && c != '~' && subject.kind >= min(ancestor.kind, byClass) && !subject.isAddedByScript() {
					ancestor = subject
				}
				subject = rawKey{}
			}
		default:
			end = skip(list, i)
		}
		if found.kind >= subject.kind && found.name != "" {
			subject = found
		}
		i = end
	}
	switch {
	case neverMatches:
		subject.kind = none
	case depth == 0 && ancestor.kind != 0 && subject.isAddedByScript():
		subject = rawKey{} // as in ".tabs > .active", which must be tried on a tab that lacks the class
	}
	return subject, ancestor, i
}

func (s *Sheet) pseudoKey(list string, i, depth int) (found rawKey, end int) {
	start := i + 1
	if strings.HasPrefix(list[start:], ":") {
		start, found.kind = start+1, none
	}
	end = nameEnd(list, start)
	name, args := list[start:end], ""
	if strings.HasPrefix(list[end:], "(") {
		start, end = end, skip(list, end)
		_, args = splitCall(list[start:end])
	}
	switch name {
	case "before", "after":
		found.kind = 0
	case "hover", "focus", "active", "visited", "focus-visible", "focus-within":
		found.kind = none
	case "slotted":
		found.kind = 0
	case "root":
		found = rawKey{byTag, "html"}
	case "is", "where":
		if found.kind == 0 && depth < 2 {
			if subject, _, n := s.indexKeys(args, 0, depth+1); n == len(args) {
				return subject, end
			}
			found.name = args
		}
	}
	return found, end
}

// link puts new entries in their buckets.
func (x *index) link() {
	if len(x.entries) > len(x.buckets) {
		size := 1 << bits.Len(uint(len(x.entries)))
		x.buckets = slices.Grow(x.buckets[:0], size)[:size]
		for i := range x.buckets {
			x.buckets[i] = none
		}
		x.universal, x.linked = none, 0
	}
	for ; x.linked < len(x.entries); x.linked++ {
		e := &x.entries[x.linked]
		head := x.bucket(e.subject)
		if e.awaitsAncestor {
			head = x.bucket(e.ancestor)
		}
		e.next = *head
		*head = int32(x.linked)
	}
}

func (x *index) bucket(k key) *int32 {
	if k == 0 {
		return &x.universal
	}
	return &x.buckets[int(k>>1)&(len(x.buckets)-1)]
}
