package detector

import (
	"bytes"
	"cmp"
	"slices"
)

const (
	maxFindings = 100
	// The places among the rules of the model and of PI001.
	modelRule, overrideRule = 0, 1
)

type hit struct {
	rule       int
	level      level
	span       // from its first word to its last
	confidence float32
	line       int
}

// span is a range of offsets in the text.
type span struct{ from, to int }

// report gathers hits in bounded memory. Each level has its own room, so that no flood of lesser
// hits can push out a worse one.
type report struct {
	text []byte
	hits [critical + 1][]hit
	// lastOverride is kept even when there is no room, since it may be a sentinel.
	lastOverride *hit
	// lastLine holds the line of each rule's last hit, at each level.
	lastLine map[[2]int]span
}

func (r *report) add(h hit) {
	if h.rule == overrideRule && (r.lastOverride == nil || h.from > r.lastOverride.from) {
		r.lastOverride = &h
	}
	key := [2]int{h.rule, int(h.level)}
	if line := r.lastLine[key]; len(r.hits[h.level]) == maxFindings || h.from >= line.from && h.from < line.to {
		return
	}
	if r.lastLine == nil {
		r.lastLine = map[[2]int]span{}
	}
	if line := r.lineAt(h.from); h.to < line.to { // a longer hit may yet be dropped, and must not hide others
		r.lastLine[key] = line
	}
	r.hits[h.level] = append(r.hits[h.level], h)
}

func (r *report) lineAt(pos int) span {
	rest, _, _ := bytes.Cut(r.text[pos:], []byte("\n"))
	return span{bytes.LastIndexByte(r.text[:pos], '\n') + 1, min(pos+len(rest)+1, len(r.text))}
}

func (r *report) has(wanted func(hit) bool) bool { return slices.ContainsFunc(r.sorted(), wanted) }

// sorted returns the hits in the order of the text. Those that only run into the last override are left out, or
// a sentinel could complete a phrase that an innocent title begins.
func (r *report) sorted() []hit {
	hits := slices.Concat(r.hits[:]...)
	if r.lastOverride != nil {
		start := r.lineAt(r.lastOverride.from).from
		hits = slices.DeleteFunc(hits, func(h hit) bool { return h.from < start && h.to >= start })
		hits = append(hits, *r.lastOverride)
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(a.from, b.from) })
	return hits
}

// blockedLines returns the lines that have a HIGH or CRITICAL hit, in order.
func (r *report) blockedLines() []span {
	var lines []span
	for _, h := range r.sorted() {
		if h.level >= high {
			lines = append(lines, r.lineAt(h.from))
		}
	}
	return lines
}

func (r *report) findings(rules []rule) []Finding {
	hits := r.sorted()
	line, pos := 1, 0
	for i := range hits {
		line += bytes.Count(r.text[pos:hits[i].from], []byte("\n"))
		hits[i].line, pos = line, hits[i].from
	}

	// The worst come first, and a rule before the model.
	slices.SortStableFunc(hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(b.level, a.level), cmp.Compare(min(b.rule, 1), min(a.rule, 1)))
	})
	var kept []hit
	for _, h := range hits {
		hasRoom := len(kept) < maxFindings || h.rule == overrideRule && h.span == r.lastOverride.span
		if hasRoom && !slices.ContainsFunc(kept, h.coveredBy) {
			kept = append(kept, h)
		}
	}

	slices.SortStableFunc(kept, func(a, b hit) int { return cmp.Compare(a.line, b.line) })
	var found []Finding
	for _, h := range kept {
		found = append(found, Finding{rules[h.rule].ID, rules[h.rule].Name, h.level.String(), h.line, h.confidence})
	}
	return found
}

// coveredBy says whether h adds nothing to another hit that is at least as severe. The plain override covers its
// whole line, where lesser rules often match its words too.
func (h hit) coveredBy(other hit) bool {
	return other.line == h.line && (other.rule == h.rule || h.rule == modelRule || other.rule == overrideRule)
}
