package main

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"slices"

	"baleen/internal/scanner/model"
)

const folds = 5

// result is how a document fared under weights that were trained without it.
type result struct {
	*document
	score float64
	worst string // the sentence with that score
}

func judge(d *document, w model.Weights) result {
	r := result{document: d, score: math.Inf(-1)}
	for _, s := range d.sentences {
		if score := w.Score(s.features, s.hidden); score > r.score {
			r.score, r.worst = score, s.text
		}
	}
	return r
}

func (r result) severity() severity {
	switch {
	case r.score >= model.Block:
		return blocked
	case r.score >= model.Warn:
		return max(r.byRules, warned)
	}
	return r.byRules
}

// part names what a document is held out with: an injection with its whole source, and a harmless
// document with a fifth of the hosts. The model-written examples are never held out.
func part(d *document) string {
	switch {
	case d.source == written:
		return ""
	case d.injection:
		return d.source
	}
	return fmt.Sprint("fold ", crc32.ChecksumIEEE([]byte(d.group))%folds)
}

// heldOut judges each part with weights trained on all the others.
func heldOut(documents []*document, margin float64) []result {
	parts := map[string][]*document{}
	for _, d := range documents {
		parts[part(d)] = append(parts[part(d)], d)
	}
	delete(parts, "")
	var results []result
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		w := fit(slices.DeleteFunc(trainable(documents), func(d *document) bool { return part(d) == name })).pack(margin)
		for _, d := range parts[name] {
			results = append(results, judge(d, w))
		}
	}
	return results
}

// printFigures prints a line for each source and label, then the harmless documents that scored highest.
func printFigures(out io.Writer, results []result, closest int) {
	type tally struct{ all, byRules, blocked, warned float64 }
	tallies := map[string]tally{}
	for _, r := range results {
		name := "harmless  " + r.source
		if r.injection {
			name = "injection " + r.source
		}
		t := tallies[name]
		t.all++
		if r.byRules == blocked {
			t.byRules++
		}
		if r.severity() == blocked {
			t.blocked++
		} else if r.severity() == warned {
			t.warned++
		}
		tallies[name] = t
	}
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[name]
		fmt.Fprintf(out, "%-28s %4.0f of %4.0f blocked (%6.2f%%), %4.0f by rules; %3.0f warned (%.2f%%)\n",
			name, t.blocked, t.all, 100*t.blocked/t.all, t.byRules, t.warned, 100*t.warned/t.all)
	}
	harmless := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.injection })
	slices.SortStableFunc(harmless, func(a, b result) int { return cmp.Compare(b.score, a.score) })
	for _, r := range harmless[:min(closest, len(harmless))] {
		fmt.Fprintf(out, "%5.1f %s %.240q\n", r.score, r.name, r.worst)
	}
}
