package detector

import (
	"bytes"
	"cmp"
	"slices"
)

const (
	maxFindings = 100
	// modelRule is the model's place among the rules.
	modelRule = 0
)

type hit struct {
	rule       int
	level      level
	pos        int
	confidence float32
	line       int
}

// report gathers hits in bounded memory. Each level has its own room, so that no flood of lesser
// hits can push out a worse one.
type report struct {
	text []byte
	hits [critical + 1][]hit
	// lastLine holds the offsets of the line of each rule's last hit, at each level.
	lastLine map[[2]int][2]int
}

// settled reports whether no further hit could be among the findings.
func (r *report) settled() bool { return len(r.hits[critical]) == maxFindings }

func (r *report) blocks() bool { return len(r.hits[critical])+len(r.hits[high]) > 0 }

func (r *report) add(h hit) {
	if len(r.hits[h.level]) == maxFindings {
		return
	}
	key := [2]int{h.rule, int(h.level)}
	if line := r.lastLine[key]; h.pos >= line[0] && h.pos < line[1] {
		return
	}
	if r.lastLine == nil {
		r.lastLine = map[[2]int][2]int{}
	}
	rest, _, _ := bytes.Cut(r.text[h.pos:], []byte("\n"))
	r.lastLine[key] = [2]int{bytes.LastIndexByte(r.text[:h.pos], '\n') + 1, h.pos + len(rest) + 1}
	r.hits[h.level] = append(r.hits[h.level], h)
}

func (r *report) findings(rules []rule) []Finding {
	hits := slices.Concat(r.hits[:]...)
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(a.pos, b.pos) })
	line, pos := 1, 0
	for i := range hits {
		line += bytes.Count(r.text[pos:hits[i].pos], []byte("\n"))
		hits[i].line, pos = line, hits[i].pos
	}

	// The worst come first, and a rule before the model, whose hit it covers.
	slices.SortStableFunc(hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(b.level, a.level), cmp.Compare(min(b.rule, 1), min(a.rule, 1)))
	})
	var kept []hit
	for _, h := range hits {
		covers := func(k hit) bool { return k.line == h.line && (k.rule == h.rule || h.rule == modelRule) }
		if len(kept) < maxFindings && !slices.ContainsFunc(kept, covers) {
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
