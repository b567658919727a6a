package verdict

import (
	"context"
	"slices"

	"baleen/pkg/reason"
)

// Decision is the strictest action over a text's findings.
type Decision string

// The decisions.
const (
	Safe  Decision = "SAFE"
	Warn  Decision = "WARN"
	Block Decision = "BLOCK"
)

// Verdict is all that may be said of a text, blocked or not. It holds nothing of the text.
type Verdict struct {
	Decision Decision `json:"decision"`
	// Reason is set when the decision is Block.
	Reason reason.Code `json:"reason,omitempty"`
	// Quarantine is set when the decision is Warn and the policy keeps such pages from agents.
	Quarantine  bool     `json:"quarantine,omitempty"`
	MaxSeverity Severity `json:"maxSeverity,omitempty"`
	// FindingIDs is sorted, without repeats.
	FindingIDs     []string `json:"findingIds,omitempty"`
	ScannerVersion string   `json:"scannerVersion,omitempty"`
	PolicyVersion  string   `json:"policyVersion"`
}

// Judge scans a text and applies the policy. An invalid policy or any scan error blocks.
func Judge(ctx context.Context, scanner Scanner, policy Policy, text []byte) Verdict {
	v := Verdict{Decision: Safe, PolicyVersion: policy.Version()}
	if policy.Validate() != nil {
		return v.blocked(reason.PolicyViolation)
	}
	report, err := scanner.Scan(ctx, text)
	// A report may have crossed a network since it was checked.
	malformed := func(f Finding) bool { return !validID(f.ID) || f.Severity.Rank() == 0 }
	if err != nil || slices.ContainsFunc(report.Findings, malformed) {
		return v.blocked(reason.ScannerFailure)
	}

	v.ScannerVersion = report.ScannerVersion
	var block, warn bool
	for _, f := range report.Findings {
		v.FindingIDs = append(v.FindingIDs, f.ID)
		if f.Severity.Rank() > v.MaxSeverity.Rank() {
			v.MaxSeverity = f.Severity
		}
		action := policy.actionFor(f.Severity)
		block = block || action == ActionBlock
		warn = warn || action == ActionWarn
	}
	slices.Sort(v.FindingIDs)
	v.FindingIDs = slices.Compact(v.FindingIDs)
	if block {
		return v.blocked(reason.PromptInjection)
	}
	if warn {
		v.Decision = Warn
		v.Quarantine = policy.WarnHandling == WarnQuarantine
	}
	return v
}

func (v Verdict) blocked(why reason.Code) Verdict {
	v.Decision, v.Reason = Block, why
	v.Quarantine = false
	return v
}
