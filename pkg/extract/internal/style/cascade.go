package style

import (
	"strings"

	"golang.org/x/net/html"
)

// A priority packs, from the highest bit down: importance, being inline, the layer, specificity
// and order. See https://www.w3.org/TR/css-cascade-5/#cascade-sort.
const (
	specificityShift = 20
	layerShift       = specificityShift + 24
	inlineBit        = 1 << 60
	importantBit     = 1 << 61
)

// winners holds the winning declarations of the element at hand.
type winners struct {
	set        uint64 // a bit for each longhand that has a winner
	winner     [longhands]*declaration
	priorities [longhands]uint64
	keys       []key
	named      bool   // the element has a class or an id, by which a sheet we never saw may style it
	pseudo     pseudo // the box of the element that is being styled
	generated  pseudo // the boxes to which some rule gives content
}

// cascade finds the winning declarations for n, and adds n to what st knows of ancestors.
func (s *Sheet) cascade(n *html.Node, st *State) {
	s.set, s.named, s.generated = 0, false, 0
	s.keys, s.pending = s.keys[:0], s.pending[:0]
	attributes := n.Attr
	if n == s.root || s.slot != nil { // a shadow root reaches these by :host and ::slotted alone
		attributes = nil
	}
	for i := range attributes {
		name, value := attributes[i].Key, attributes[i].Val
		switch name {
		case "class":
			s.named = true
			s.addClassKeys(value)
		case "id":
			s.named = true
			s.addKey(byID, value)
		case "style":
			if s.pseudo == 0 {
				s.offer(s.inlineBlock(value), inlineBit, 0)
			}
		case "color", "size", "bgcolor", "background", "text":
			if css := presentationalHint(n.Data, name, value); css != "" && s.pseudo == 0 {
				s.offer(s.inlineBlock(css), 0, 0)
			}
		}
		s.addKey(byAttribute, name)
	}
	if len(s.entries) > 0 {
		s.addKey(byTag, n.Data)
		s.matchBucket(0, n, &st.ancestors)
		for _, k := range s.keys {
			s.matchBucket(k, n, &st.ancestors)
		}
		for _, k := range s.keys {
			st.ancestors.add(k)
		}
	}
	s.current = s.enter(st.variables)
	st.variables = s.current
}

// peek runs the cascade for a child or a pseudo-element of the element at hand, whose state is st,
// and returns what ask makes of it. The element at hand stays as it was.
func (s *Sheet) peek(n *html.Node, box pseudo, st *State, ask func() bool) bool {
	defer s.restore(s.winners, s.current)
	inner := *st
	s.pseudo = box
	s.cascade(n, &inner)
	return ask()
}

func (s *Sheet) restore(w winners, variables *scope) { s.winners, s.current = w, variables }

func (s *Sheet) addKey(kind int, name string) {
	if s.keyed[kind] {
		s.keys = append(s.keys, s.key(kind, name))
	}
}

func (s *Sheet) addClassKeys(list string) {
	for i := 0; i < len(list) && s.keyed[byClass]; i++ {
		start := i
		for i < len(list) && class[list[i]] != space {
			i++
		}
		if i > start {
			s.addKey(byClass, list[start:i])
		}
	}
}

// matchBucket offers the rules that match n among those filed under a key.
func (s *Sheet) matchBucket(k key, n *html.Node, ancestors *keyFilter) {
	for link := s.bucket(k); *link != none && s.chargeWork(1); {
		e := &s.entries[*link]
		if e.awaitsAncestor && e.ancestor == k {
			// An ancestor has the key now, so the entry moves to its subject's bucket.
			moved, head := *link, s.bucket(e.subject)
			*link = e.next
			e.awaitsAncestor = false
			e.next = *head
			*head = moved
			continue
		}
		if e.awaitsAncestor || e.subject != k || !ancestors.mayHold(e.ancestor) {
			link = &e.next
			continue
		}
		r := &s.rules[e.rule]
		if e.compiled == none {
			e.compiled = int32(len(s.selectors))
			s.selectors = append(s.selectors, s.compile(r.selectors[e.start:e.end], e.rule, 0))
		}
		sel := &s.selectors[e.compiled]
		if len(sel.parts) == 0 || r.block != nil && r.block.isEmpty() {
			*link = e.next // it can never matter
			continue
		}
		switch {
		case s.slot != nil && !sel.slotted:
		case sel.pseudo == s.pseudo:
			if s.match(sel.parts, n) == matched {
				s.offer(s.blockOf(e.rule), sel.specificity<<specificityShift|uint64(e.rule+1), s.layers.rankOf(r.layer))
			}
		case s.pseudo == 0 && s.blockOf(e.rule).generates && s.match(sel.parts, n) == matched:
			s.generated |= sel.pseudo
		}
		link = &e.next
	}
}

// offer lets each declaration of a block compete for its longhand.
func (s *Sheet) offer(b *block, priority, layer uint64) {
	// Importance turns the order of layers round.
	priorities := [2]uint64{priority | layer<<layerShift, priority | (maxLayers-layer)<<layerShift | importantBit}
	s.work += len(b.declarations) / 4
	for i := range b.declarations {
		d := &b.declarations[i]
		if d.quirk && s.doctype {
			continue
		}
		if p := priorities[level(d.important)]; !s.has(d.longhand) || p >= s.priorities[d.longhand] {
			s.set |= 1 << d.longhand
			s.winner[d.longhand], s.priorities[d.longhand] = d, p
		}
	}
	for i, has := range b.custom {
		if has {
			s.pending = append(s.pending, pendingBlock{b, priorities[i]})
		}
	}
}

func (s *Sheet) inlineBlock(text string) *block {
	b := s.inline[text]
	if b == nil {
		b = s.parseBlock(text)
		put(&s.inline, text, b)
	}
	return b
}

// presentationalHint returns the CSS that a presentational attribute stands for.
func presentationalHint(tag, name, value string) string {
	switch {
	case name == "size" && tag == "font":
		return "font-size:medium" // even size 1 is 10px
	case name == "background" && oneOf(tag, "body table tr td th"):
		return "background-image:url()"
	case name == "color" && tag == "font", name == "text" && tag == "body":
		name = "color:"
	case name == "bgcolor" && oneOf(tag, "body table thead tbody tfoot tr td th marquee"):
		name = "background-color:"
	default:
		return ""
	}
	value = strings.TrimPrefix(normalized(value), "#")
	switch {
	case value == "transparent", nameEnd(value, 0) < len(value):
		return ""
	case strings.Trim(value, "0123456789abcdef") == "":
		return name + "#" + value
	}
	return name + value
}

func (s *Sheet) has(l longhand) bool { return s.set&(1<<l) != 0 }

// value returns the element's own value of a longhand. It is empty if there is none, or if the
// element inherits. It is unresolved if it needs a variable that only an unread sheet can define.
func (s *Sheet) value(l longhand) string {
	if s.set&(1<<l) == 0 {
		return ""
	}
	return s.winningValue(l)
}

// winningValue stands apart so that value is inlined: most calls find nothing.
func (s *Sheet) winningValue(l longhand) string {
	d := s.winner[l]
	v := d.value
	if d.shorthand != nil {
		v = s.resolve(d)
	}
	s.work += len(v)
	if inherits(v) {
		return ""
	}
	return v
}

// isSet reports that a longhand has a value that does something.
func (s *Sheet) isSet(l longhand) bool {
	v := s.value(l)
	return v != "" && v != "none" && v != "initial" && v != "normal" && v != "auto" && v != "0"
}
