// Package verdict checks what a scanner says of a text, applies the policy to it, and is the
// only source of an Accepted page. Its errors carry kinds and numbers, never scanned text
// or a scanner's words.
package verdict

import (
	"context"
	"regexp"
	"slices"
	"strconv"
)

// Severity is how grave a finding is.
type Severity string

// The severities, from the least grave.
const (
	Low      Severity = "LOW"
	Medium   Severity = "MEDIUM"
	High     Severity = "HIGH"
	Critical Severity = "CRITICAL"
)

// Rank is 1 for Low up to 4 for Critical, and 0 for anything else.
func (s Severity) Rank() int { return slices.Index([]Severity{Low, Medium, High, Critical}, s) + 1 }

// Finding is one match of a scanner's rule. It holds none of the matched text.
type Finding struct {
	ID       string   `json:"id"`
	Detector string   `json:"detector"`
	Severity Severity `json:"severity"`
	// Line counts from 1, by line feeds alone.
	Line int `json:"line"`
	// Confidence plays no part in the decision.
	Confidence float32 `json:"confidence"`
}

// Report is a checked scan of one text.
type Report struct {
	Findings []Finding `json:"findings,omitempty"`
	// LowConfidence counts matches below the scanner's own threshold. They decide nothing.
	LowConfidence  int    `json:"lowConfidence,omitempty"`
	ScannerVersion string `json:"scannerVersion"`
}

// Scanner scans a whole text, or fails.
type Scanner interface {
	Scan(ctx context.Context, text []byte) (Report, error)
}

// Fault is a way in which a scan fails.
type Fault string

// Faults of a scanner's process.
const (
	InputTooLarge  Fault = "the text is larger than the limit"
	StartFailed    Fault = "the process did not start"
	TimedOut       Fault = "it did not answer in time"
	Crashed        Fault = "it was ended by a signal"
	UnexpectedExit Fault = "its exit code is neither 0 nor 1"
	BrokenPipe     Fault = "it stopped before the exchange was over"
	OutputTooLarge Fault = "its output is larger than the limit"
	StderrTooLarge Fault = "its standard error is larger than the limit"
	WrongNonce     Fault = "its reply is not for this text"
)

// Faults of a scanner's output.
const (
	InvalidJSON      Fault = "its report is not JSON"
	DuplicateKey     Fault = "its report repeats a key"
	InvalidShape     Fault = "its report is not one object for <stdin> with exactly the nine fields"
	InvalidFinding   Fault = "a finding has a missing or malformed field"
	ExitMismatch     Fault = "its exit code contradicts its report"
	SentinelMismatch Fault = "it did not report PI001 on the sentinel's line"
	LineOutOfRange   Fault = "a finding lies past the last line"
	InvalidVersion   Fault = `its version line is not "injection-scanner X.Y.Z"`
)

// ScanError is a failed scan.
type ScanError struct {
	Fault Fault
	// Number is the exit code, line or limit that the fault concerns, if it is not 0.
	Number int
}

func (e *ScanError) Error() string {
	if e.Number == 0 {
		return string(e.Fault)
	}
	return string(e.Fault) + " (" + strconv.Itoa(e.Number) + ")"
}

// What a scanner may call itself and its rules. Records store these names, so they must not be able to carry a text.
var (
	versionPattern  = regexp.MustCompile(`^` + VersionPrefix + `\d{1,10}\.\d{1,10}\.\d{1,10}(-[a-zA-Z0-9.]{1,64})?$`)
	idPattern       = regexp.MustCompile(`^[A-Z]{1,8}\d{1,6}$`)
	detectorPattern = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
)

func validID(id string) bool { return idPattern.MatchString(id) }

func validDetector(name string) bool { return len(name) <= 64 && detectorPattern.MatchString(name) }
