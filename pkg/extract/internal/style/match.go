package style

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/markup"
)

// matcher holds what matching has worked out so far.
type matcher struct {
	selectors []selector
	places    map[*html.Node]place
	memo      map[memoKey]bool
}

// place is an element's number among its siblings, from the start and from the end.
type place struct{ child, lastChild, ofType, lastOfType int32 }

// memoKey is a :has or a ~ on an element. The result is kept, as descendants or later siblings may need it again.
type memoKey struct {
	part   *part
	node   *html.Node
	change Change
}

// outcome tells a combinator whether other candidates are worth a try, so it seldom backtracks.
type outcome uint8

const (
	matched outcome = iota
	failed
	failedForSiblings
	failedForAncestors
)

// match matches parts from right to left.
func (s *Sheet) match(parts []part, n *html.Node) outcome {
	i := len(parts) - 1
	for i >= 0 && parts[i].op > after {
		i--
	}
	for j := i + 1; j < len(parts); j++ { // as written, since the cheap tests come first
		if !s.chargeWork(1 + (len(parts)-i)/8) {
			return failedForAncestors
		}
		if !s.test(&parts[j], n) {
			return failed
		}
	}
	if i < 0 {
		return matched
	}
	combinator := parts[i].op
	if combinator == after {
		return s.matchEarlier(parts[:i+1], n)
	}
	for {
		if combinator <= childOf {
			n = s.parent(n)
			if n == nil || n.Type != html.ElementNode {
				return failedForAncestors
			}
		} else {
			n = s.sibling(n, false)
			if n == nil {
				return failedForSiblings
			}
		}
		switch result := s.match(parts[:i], n); {
		case result == matched, result == failedForAncestors, combinator == rightAfter:
			return result
		case combinator == childOf:
			return failedForSiblings
		}
	}
}

// matchEarlier matches parts, which end in ~, against the siblings before n. A long search is
// remembered, so that a long list is not searched again for each item.
func (s *Sheet) matchEarlier(parts []part, n *html.Node) outcome {
	const short = 8
	last := len(parts) - 1
	found, steps := false, 0
	for other, known := n, false; !found && !known; steps++ {
		other = s.sibling(other, false)
		if other == nil {
			break
		}
		result := s.match(parts[:last], other)
		found, known = result == matched, result != failed
		if !known && steps >= short {
			found, known = s.memo[memoKey{&parts[last], other, s.change}]
		}
	}
	if steps > short {
		s.work += 10 // for the memory
		put(&s.memo, memoKey{&parts[last], n, s.change}, found)
	}
	if found {
		return matched
	}
	return failedForSiblings
}

func (s *Sheet) matchAny(list []selector, n *html.Node) bool {
	return slices.ContainsFunc(list, func(sel selector) bool { return s.match(sel.parts, n) == matched })
}

func (s *Sheet) test(p *part, n *html.Node) bool {
	if n == s.root { // A host has no features for the rules of its shadow root, but :host.
		return p.op == isHost && s.matchAny(p.list, n.Parent) || p.op == isPseudo
	}
	if p.change&s.change != 0 {
		return s.testChanged(p, n)
	}
	switch p.op {
	case isHost, isTarget:
		return false
	case isPseudo: // the cascade tells an element from its ::before and ::after
		return true
	case isSlotted:
		return s.slot != nil && s.matchAny(p.list, n)
	case hasTag:
		return strings.EqualFold(n.Data, p.name)
	case hasID:
		return s.attribute(n, "id") == p.name
	case hasClass:
		classes := s.attribute(n, "class")
		s.work += len(classes) / 32
		return oneOf(p.name, classes)
	case isAny, isNone:
		return s.matchAny(p.list, n) == (p.op == isAny)
	case contains:
		return s.contains(p, n)
	case isNth:
		return s.isNth(p.arguments, n)
	}
	for _, a := range n.Attr {
		s.work += 1 + len(a.Val)/64
	}
	return p.test.Match(n)
}

func (s *Sheet) attribute(n *html.Node, name string) string {
	s.work += len(n.Attr) / 8
	return markup.Attr(n, name)
}

// sibling returns the element before or after n, or nil.
func (s *Sheet) sibling(n *html.Node, forwards bool) *html.Node {
	for {
		s.work++
		if forwards {
			n = n.NextSibling
		} else {
			n = n.PrevSibling
		}
		if n == nil || n.Type == html.ElementNode {
			return n
		}
	}
}

func (s *Sheet) contains(has *part, n *html.Node) bool {
	answer, known := s.memo[memoKey{has, n, s.change}]
	if known {
		return answer
	}
	answer = slices.ContainsFunc(has.list, func(sel selector) bool { return s.search(sel.parts, n) })
	s.work += 50 // for the memory
	put(&s.memo, memoKey{has, n, s.change}, answer)
	return answer
}

// search follows a relative selector from left to right. Its first part stands for n.
func (s *Sheet) search(parts []part, n *html.Node) bool {
	for ; len(parts) > 0 && parts[0].op > after; parts = parts[1:] {
		if !s.chargeWork(1) || !s.test(&parts[0], n) {
			return false
		}
	}
	if len(parts) == 0 {
		return true
	}
	combinator, next := parts[0].op, n.NextSibling
	if combinator <= childOf {
		next = n.FirstChild
	}
	for ; next != nil && s.chargeWork(1); next = next.NextSibling {
		if next.Type != html.ElementNode {
			continue
		}
		if s.search(parts[1:], next) || combinator == descendantOf && s.search(parts, next) {
			return true
		}
		if combinator == rightAfter {
			break
		}
	}
	return false
}

func (s *Sheet) isNth(nth *arguments, n *html.Node) bool {
	if nth.list != nil {
		return s.matchAny(nth.list, n) && nth.includes(s.numberAmong(nth, n))
	}
	if nth.a == 0 && nth.b == 1 {
		for other := s.sibling(n, nth.fromEnd); other != nil; other = s.sibling(other, nth.fromEnd) {
			if !nth.ofType || other.Data == n.Data {
				return false
			}
		}
		return true
	}
	at, known := s.places[n]
	if !known && n.Parent != nil {
		s.number(n.Parent)
		at = s.places[n]
	}
	number := at.child
	switch {
	case nth.ofType && nth.fromEnd:
		number = at.lastOfType
	case nth.ofType:
		number = at.ofType
	case nth.fromEnd:
		number = at.lastChild
	}
	return nth.includes(int(number))
}

// numberAmong returns n's number among the siblings that match the list of an :nth-child(... of list).
func (s *Sheet) numberAmong(nth *arguments, n *html.Node) int {
	number := 1
	for other := s.sibling(n, nth.fromEnd); other != nil && s.chargeWork(1); other = s.sibling(other, nth.fromEnd) {
		if s.matchAny(nth.list, other) {
			number++
		}
	}
	return number
}

func (nth *arguments) includes(number int) bool {
	steps := number - nth.b
	return steps == 0 || nth.a != 0 && steps%nth.a == 0 && steps/nth.a > 0
}

// number places all children at once, so that a long table is not counted again for each row.
func (s *Sheet) number(parent *html.Node) {
	var total int32
	totals := map[string]int32{}
	for n := range parent.ChildNodes() {
		if n.Type == html.ElementNode {
			total++
			totals[n.Data]++
			put(&s.places, n, place{child: total, ofType: totals[n.Data]})
		}
	}
	for n := range parent.ChildNodes() {
		if at, ok := s.places[n]; ok {
			at.lastChild, at.lastOfType = total+1-at.child, totals[n.Data]+1-at.ofType
			s.places[n] = at
		}
	}
}
