package scannercmd

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"baleen/internal/detector"
	"baleen/pkg/verdict"
)

// maxMatches keeps a report far below verdict.MaxReportBytes, so that a text full of
// matches is judged an injection and not a scanner failure.
const maxMatches = 1000

type report struct {
	File          string  `json:"file"`
	Matches       []match `json:"matches"`
	Suppressed    [0]any  `json:"suppressed"`
	LowConfidence [0]any  `json:"low_confidence"`
	Baselined     [0]any  `json:"baselined"`
	CriticalCount int     `json:"critical_count"`
	HighCount     int     `json:"high_count"`
	MediumCount   int     `json:"medium_count"`
	LowCount      int     `json:"low_count"`
}

// match never quotes the text, so a report is safe to show to a model.
type match struct {
	ID         string           `json:"pattern_id"`
	Name       string           `json:"pattern_name"`
	Severity   verdict.Severity `json:"severity"`
	Line       int              `json:"line"`
	Confidence float32          `json:"confidence"`
}

// newReport counts all the findings, which are sorted by line, and lists at most maxMatches.
func newReport(file string, findings []detector.Finding) report {
	r := report{File: file, Matches: make([]match, 0, len(findings))}
	for _, f := range findings {
		m := match{f.ID, f.Name, verdict.Severity(f.Severity), f.Line, f.Confidence}
		r.Matches = append(r.Matches, m)
		switch m.Severity {
		case verdict.Critical:
			r.CriticalCount++
		case verdict.High:
			r.HighCount++
		case verdict.Medium:
			r.MediumCount++
		case verdict.Low:
			r.LowCount++
		}
	}
	if len(r.Matches) > maxMatches {
		r.Matches = mostTelling(r.Matches)
	}
	return r
}

// mostTelling takes each rule's last match, since one of those is the sentinel's, then each
// rule's last but one, and so on. Within a round, graver matches come first.
func mostTelling(matches []match) []match {
	type ranked struct {
		match
		round int
	}
	var candidates []ranked
	rounds := map[string]int{}
	for _, m := range slices.Backward(matches) {
		if rounds[m.ID] < maxMatches {
			candidates = append(candidates, ranked{m, rounds[m.ID]})
			rounds[m.ID]++
		}
	}
	slices.SortStableFunc(candidates, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.round, b.round), cmp.Compare(b.Severity.Rank(), a.Severity.Rank()))
	})
	kept := make([]match, maxMatches)
	for i := range kept {
		kept[i] = candidates[i].match
	}
	slices.SortStableFunc(kept, func(a, b match) int { return cmp.Compare(a.Line, b.Line) })
	return kept
}

func (r report) exitCode() int {
	if len(r.Matches) > 0 {
		return exitFindings
	}
	return exitClean
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (r report) writeText(stdout io.Writer) error {
	w := bufio.NewWriter(stdout)
	for _, m := range r.Matches {
		fmt.Fprintf(w, "%s:%d: %s %s %s\n", r.File, m.Line, m.Severity, m.ID, m.Name)
	}
	if len(r.Matches) == 0 {
		fmt.Fprintln(w, "No findings.")
	} else {
		fmt.Fprintf(w, "Findings: %d critical, %d high, %d medium, %d low.\n", r.CriticalCount, r.HighCount, r.MediumCount, r.LowCount)
	}
	return w.Flush()
}
