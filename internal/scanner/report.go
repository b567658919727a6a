package scanner

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"baleen/internal/scanner/detector"
	"baleen/pkg/verdict"
)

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
	return r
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
		fmt.Fprintf(w, "Findings: %d critical, %d high, %d medium, %d low.\n",
			r.CriticalCount, r.HighCount, r.MediumCount, r.LowCount)
	}
	return w.Flush()
}
