package secrets

import (
	"bytes"
	"cmp"
	"slices"
)

// Decision is what may be done with a payload.
type Decision string

// The decisions, from the weakest to the strongest.
const (
	Allow    Decision = "ALLOW"    // emit it
	Sanitize Decision = "SANITIZE" // apply the plan, then emit it
	Ask      Decision = "ASK"      // a person must allow this one emission
	Block    Decision = "BLOCK"    // do not emit it
)

// Rank orders decisions. A payload gets the highest of its findings.
func (d Decision) Rank() int {
	switch d {
	case Allow:
		return 0
	case Sanitize:
		return 1
	case Ask:
		return 3
	}
	return 4
}

// Code is the reason for a decision.
type Code string

// The reason codes.
const (
	AllowSecretPlaceholder Code = "ALLOW_SECRET_PLACEHOLDER"
	AllowPathInWorkspace   Code = "ALLOW_PATH_IN_WORKSPACE"
	SanitizeSecretRedact   Code = "SANITIZE_SECRET_REDACT"
	SanitizePathRewrite    Code = "SANITIZE_PATH_REWRITE"
	AskSecretEmission      Code = "ASK_SECRET_EMISSION"
	AskPathEmission        Code = "ASK_PATH_EMISSION"
	BlockSecretEmission    Code = "BLOCK_SECRET_EMISSION"
	BlockPathEmission      Code = "BLOCK_PATH_EMISSION"
	BlockSecretSourceDump  Code = "BLOCK_SECRET_SOURCE_DUMP"
	BlockOutputUnscannable Code = "BLOCK_OUTPUT_UNSCANNABLE"
)

// Channel is the way by which a payload leaves.
type Channel string

// decision returns what the channel does with a certain match.
func (c Channel) decision() (d Decision, known bool) {
	switch c {
	case "llm-request", "file-write", "forge-comment", "issue-body", "pr-description":
		return Sanitize, true
	case "git-commit-message", "git-push-payload":
		return Block, true
	case "shell-stdout", "shell-file-redirect", "process-argv", "archive-upload":
		return Ask, true
	}
	return Block, false
}

// DefaultMaxBytes is the largest payload that a Guard scans unless told otherwise.
const DefaultMaxBytes = 4 << 20

// Guard judges payloads. It is safe for concurrent use.
type Guard struct {
	Host       Host
	Exemptions Exemptions
	// MaxBytes is the largest payload to scan; a larger one is blocked. Zero means DefaultMaxBytes.
	MaxBytes int
	// Restricted rewrites any absolute path on a channel that allows it, and does not ask.
	Restricted bool
}

// Finding is one match. Start and End are byte offsets, End exclusive.
type Finding struct {
	Start int  `json:"start"`
	End   int  `json:"end"`
	Rule  Rule `json:"rule"`
	// Confidence is "deterministic" or "contextual".
	Confidence string   `json:"confidence"`
	Decision   Decision `json:"decision"`
	Code       Code     `json:"code,omitempty"`
	// Exempted says that the allow file let the match through.
	Exempted bool `json:"exempted,omitempty"`
}

// Verdict is the judgement of a payload.
type Verdict struct {
	Decision Decision `json:"decision"`
	// Code is empty when nothing matched, or only what is exempt.
	Code Code `json:"code,omitempty"`
	// Cause says why a payload was not scanned.
	Cause string `json:"cause,omitempty"`
	// Channel is empty for an unknown one, whose name is the caller's text.
	Channel  Channel   `json:"channel,omitempty"`
	Findings []Finding `json:"findings"`
	// Plan has an edit for each finding whose decision is Sanitize.
	Plan []Edit `json:"plan"`
}

// Unscannable returns the verdict on a payload that could not be scanned.
func Unscannable(cause string) Verdict {
	return Verdict{Decision: Block, Code: BlockOutputUnscannable, Cause: cause, Findings: []Finding{}, Plan: []Edit{}}
}

// Check judges a payload that is about to leave by a channel. Target is the file that it will be
// written to, if any, as an absolute path or one relative to the workspace.
func (g Guard) Check(payload []byte, channel Channel, target string) Verdict {
	limit := cmp.Or(g.MaxBytes, DefaultMaxBytes)
	onCertainMatch, known := channel.decision()
	if !known {
		channel = ""
	}
	v := Verdict{Decision: Allow, Channel: channel, Findings: []Finding{}}
	var spans, edits []span
	if len(payload) <= limit {
		spans = g.spans(payload)
	}
	ignored := g.Exemptions.ignores(target, g.Host.Workspace)
	for _, s := range spans {
		f := g.decide(s, onCertainMatch)
		if f.Decision != Allow && (ignored || g.Exemptions.exempts(s.rule, payload[s.start:s.end])) {
			f.Decision, f.Code = Allow, ""
			f.Exempted = true
		}
		if f.Decision == Sanitize {
			edits = append(edits, s)
		}
		v.Findings = append(v.Findings, f)
		if f.outranks(v) {
			v.Decision, v.Code = f.Decision, f.Code
		}
	}
	v.Plan = planOf(edits)
	switch {
	case v.Code == BlockSecretSourceDump:
		return v
	case !known:
		v = Unscannable("unknown channel")
	case len(payload) > limit:
		v = Unscannable("payload is over the size limit")
	case bytes.IndexByte(payload, 0) >= 0:
		v = Unscannable("payload has NUL bytes, so it is binary or UTF-16")
	}
	v.Channel = channel
	return v
}

// spans finds every match, less those that lie inside a credential.
func (g Guard) spans(payload []byte) []span {
	all := slices.Concat(credentials(payload, true), markers(payload), sourceReferences(payload), g.Host.paths(payload))
	slices.SortStableFunc(all, func(a, b span) int { return a.start - b.start })
	covered := 0
	return slices.DeleteFunc(all, func(s span) bool {
		inside := s.end <= covered && s.evidence != dump
		if s.evidence == certain && s.rule.Family() == "secret" {
			covered = max(covered, s.end)
		}
		return inside
	})
}

// decide is the rule table. The first row that fits decides.
func (g Guard) decide(s span, channel Decision) Finding {
	f := Finding{Start: s.start, End: s.end, Rule: s.rule, Confidence: "deterministic"}
	if s.rule == SourceReference || s.rule == GenericPath {
		f.Confidence = "contextual"
	}
	isPath := s.rule.Family() == "path"
	code := func(secret, path Code) Code {
		if isPath {
			return path
		}
		return secret
	}
	switch {
	case s.evidence == dump:
		f.Decision, f.Code = Block, BlockSecretSourceDump
	case s.evidence == benign:
		f.Decision, f.Code = Allow, code(AllowSecretPlaceholder, AllowPathInWorkspace)
	case channel == Block:
		f.Decision, f.Code = Block, code(BlockSecretEmission, BlockPathEmission)
	case channel == Ask, s.evidence == suggested && (!isPath || !g.Restricted):
		f.Decision, f.Code = Ask, code(AskSecretEmission, AskPathEmission)
	default:
		f.Decision, f.Code = Sanitize, code(SanitizeSecretRedact, SanitizePathRewrite)
	}
	return f
}

// outranks prefers the stronger decision; then a dump to a secret, and a secret to a path.
func (f Finding) outranks(v Verdict) bool {
	if f.Decision != v.Decision {
		return f.Decision.Rank() > v.Decision.Rank()
	}
	return f.Code != "" && v.Code != BlockSecretSourceDump && (v.Code == "" || f.Rule.Family() == "secret")
}
