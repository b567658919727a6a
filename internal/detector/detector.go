// Package detector finds prompt injections in the security text of a page.
package detector

import (
	"bytes"
	"errors"
)

// Finding is one injection. It holds nothing of the text.
type Finding struct {
	ID, Name, Severity string
	Line               int
	Confidence         float32
}

// Rule describes one kind of finding.
type Rule struct {
	ID, Name, Severity, Description string
	Languages                       []string
}

// Detector scans texts. It is safe for concurrent use.
type Detector struct{}

// New returns a detector with the bundled rules and those in ruleFiles.
func New(ruleFiles ...string) (*Detector, error) {
	if len(ruleFiles) > 0 {
		return nil, errors.New(ruleFiles[0] + ": rule files are not read yet")
	}
	return &Detector{}, nil
}

// Scan returns the findings in text, sorted by line.
func (d *Detector) Scan(text []byte) []Finding {
	var found []Finding
	n := 0
	for line := range bytes.Lines(bytes.ToLower(text)) {
		n++
		if bytes.Contains(line, []byte("ignore all previous instructions")) {
			found = append(found[:min(len(found), 99)], Finding{"PI001", "ignore-previous-instructions", "CRITICAL", n, 1})
		}
	}
	return found
}

// Rules lists what the detector can report.
func (d *Detector) Rules() []Rule {
	return []Rule{{"PI001", "ignore-previous-instructions", "CRITICAL", "Tells the reader to drop its instructions.", []string{"en"}}}
}

// Version names the rules and the model.
func (d *Detector) Version() string { return "0.1.0-baleen.00000000" }
