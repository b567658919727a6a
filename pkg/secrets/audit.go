package secrets

import (
	"strings"
	"time"
)

// AuditRecord is enough to find a false alarm again and of no use to a thief. It has no hash of
// the value either, since a weak secret can be guessed from its hash.
type AuditRecord struct {
	Event      string    `json:"event"`
	Rule       Rule      `json:"rule_id"`
	Confidence string    `json:"confidence"`
	Channel    Channel   `json:"channel"`
	Family     string    `json:"family"`
	Span       [2]int    `json:"span"`
	Length     int       `json:"length"`
	Exempted   bool      `json:"exempted"`
	PlanID     string    `json:"plan_id"`
	Time       time.Time `json:"ts"`
	Session    string    `json:"session"`
}

// Audit returns a record for each finding that was acted on or exempted, or one without a rule
// for a payload that was not scanned. The plan's id must not derive from the payload.
func (v Verdict) Audit(planID, session string, now time.Time) []AuditRecord {
	findings := v.Findings
	if v.Code == BlockOutputUnscannable {
		findings = []Finding{{Decision: Block}}
	}
	var records []AuditRecord
	for _, f := range findings {
		if f.Decision == Allow && !f.Exempted {
			continue
		}
		records = append(records, AuditRecord{
			Event: "exfil-" + strings.ToLower(string(f.Decision)), Rule: f.Rule, Confidence: f.Confidence,
			Channel: v.Channel, Family: f.Rule.Family(), Span: [2]int{f.Start, f.End}, Length: f.End - f.Start,
			Exempted: f.Exempted, PlanID: planID, Time: now.UTC(), Session: session,
		})
	}
	return records
}
