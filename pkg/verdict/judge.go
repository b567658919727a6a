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
	Quarantine bool `json:"quarantine,omitempty"`
	// Withheld counts the passages that ScanAndAccept replaced by extract.Placeholder.
	Withheld    int      `json:"withheld,omitempty"`
	MaxSeverity Severity `json:"maxSeverity,omitempty"`
	// FindingIDs is sorted, without repeats.
	FindingIDs     []string `json:"findingIds,omitempty"`
	ScannerVersion string   `json:"scannerVersion,omitempty"`
	PolicyVersion  string   `json:"policyVersion"`
}

// Judge scans a text and applies the policy. An invalid policy or any scan error blocks.
func Judge(ctx context.Context, scanner Scanner, policy Policy, text []byte) Verdict {
	v, _ := judge(ctx, scanner, policy, text)
	return v
}

// judge also returns the lines of the findings that the policy does not allow.
func judge(ctx context.Context, scanner Scanner, policy Policy, text []byte) (v Verdict, flagged []int) {
	v = Verdict{Decision: Safe, PolicyVersion: policy.Version()}
	if policy.Validate() != nil {
		return v.blocked(reason.PolicyViolation), nil
	}
	report, err := scanner.Scan(ctx, text)
	// A report may have crossed a network since it was checked.
	if err != nil || slices.ContainsFunc(report.Findings, Finding.malformed) {
		return v.blocked(reason.ScannerFailure), nil
	}

	v.ScannerVersion = report.ScannerVersion
	block := false
	for _, f := range report.Findings {
		v.addFindings(f.Severity, f.ID)
		action := policy.actionFor(f.Severity)
		block = block || action == ActionBlock
		if action != ActionAllow {
			flagged = append(flagged, f.Line)
		}
	}
	if block {
		return v.blocked(reason.PromptInjection), flagged
	}
	if len(flagged) > 0 {
		v.Decision = Warn
		v.Quarantine = policy.WarnHandling == WarnQuarantine
	}
	return v, flagged
}

func (f Finding) malformed() bool { return !validID(f.ID) || f.Severity.Rank() == 0 }

func (v Verdict) blocked(why reason.Code) Verdict {
	v.Decision, v.Reason = Block, why
	v.Quarantine, v.Withheld = false, 0
	return v
}

// addFindings notes findings, of which the gravest has the given severity.
func (v *Verdict) addFindings(severity Severity, ids ...string) {
	if severity.Rank() > v.MaxSeverity.Rank() {
		v.MaxSeverity = severity
	}
	for _, id := range ids {
		if at, found := slices.BinarySearch(v.FindingIDs, id); !found {
			v.FindingIDs = slices.Insert(v.FindingIDs, at, id)
		}
	}
}
