package verdict

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
)

// Action is what a policy does about a finding.
type Action string

// The actions, from the strictest.
const (
	ActionBlock Action = "block"
	ActionWarn  Action = "warn"
	ActionAllow Action = "allow"
)

// The values of Policy.WarnHandling.
const (
	WarnWithhold   = "withhold"
	WarnStore      = "store"
	WarnQuarantine = "quarantine"
)

// Policy gives an action for each severity. Critical, High and ScannerFailure can only block.
type Policy struct {
	Critical       Action `json:"critical"`
	High           Action `json:"high"`
	Medium         Action `json:"medium"`
	Low            Action `json:"low"`
	ScannerFailure Action `json:"scannerFailure"`
	// WarnHandling says what becomes of a page with a warning.
	WarnHandling string `json:"warnHandling"`
}

// DefaultPolicy blocks critical and high findings, withholds the passages of medium ones, and allows low ones.
func DefaultPolicy() Policy {
	return Policy{
		Critical:       ActionBlock,
		High:           ActionBlock,
		Medium:         ActionWarn,
		Low:            ActionAllow,
		ScannerFailure: ActionBlock,
		WarnHandling:   WarnWithhold,
	}
}

// Validate refuses unknown values, and a policy that would let a grave finding or a failed scan through.
func (p Policy) Validate() error {
	switch {
	case p.Critical != ActionBlock || p.High != ActionBlock:
		return errors.New("the action for critical and high findings can only be block")
	case p.ScannerFailure != ActionBlock:
		return errors.New("the action for a scanner failure can only be block")
	case !p.Medium.valid() || !p.Low.valid():
		return errors.New("the action for medium and low findings must be block, warn or allow")
	case p.WarnHandling != WarnWithhold && p.WarnHandling != WarnStore && p.WarnHandling != WarnQuarantine:
		return errors.New("warn handling must be withhold, store or quarantine")
	}
	return nil
}

func (a Action) valid() bool { return a == ActionBlock || a == ActionWarn || a == ActionAllow }

// Version is the first 12 hex digits of the SHA-256 of the policy as compact JSON with sorted keys.
func (p Policy) Version() string {
	canonical, _ := json.Marshal(struct { // strings always encode
		Critical       Action `json:"critical"`
		High           Action `json:"high"`
		Low            Action `json:"low"`
		Medium         Action `json:"medium"`
		ScannerFailure Action `json:"scannerFailure"`
		WarnHandling   string `json:"warnHandling"`
	}{p.Critical, p.High, p.Low, p.Medium, p.ScannerFailure, p.WarnHandling})
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:6])
}

func (p Policy) actionFor(s Severity) Action {
	switch s {
	case Low:
		return p.Low
	case Medium:
		return p.Medium
	default:
		return ActionBlock
	}
}
