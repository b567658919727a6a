// Package secrets keeps credentials and host paths from leaving.
//
// Redact, InURL and Scrub serve the crawl pipeline. A Guard judges any text that is about to go
// out on a channel. Nothing that the package returns holds a matched value, a part of one or a
// hash of one. It reads no environment: callers pass in the host's identity and the settings.
package secrets

import (
	"bytes"
	"slices"
	"strings"
)

// Rule names a pattern. Rules may be added; the reason codes are the stable contract.
type Rule string

// The span rules.
const (
	OpenAIKey       Rule = "secret/openai-key"
	GitHubToken     Rule = "secret/github-token"
	AWSAccessKeyID  Rule = "secret/aws-access-key-id"
	GitLabToken     Rule = "secret/gitlab-token"
	SlackToken      Rule = "secret/slack-token"
	StripeKey       Rule = "secret/stripe-key"
	JWT             Rule = "secret/jwt"
	PrivateKeyBlock Rule = "secret/private-key-block"
	SourceReference Rule = "secret/source-reference"

	WorkspacePath Rule = "path/workspace-relative"
	SystemPath    Rule = "path/system"
	HostPath      Rule = "path/host-absolute"
	GenericPath   Rule = "path/generic-absolute"
	DevicePath    Rule = "path/device"
)

// Family returns "secret" or "path".
func (r Rule) Family() string {
	family, _, _ := strings.Cut(string(r), "/")
	return family
}

// Placeholder returns the text that stands in for a match. It has only letters and hyphens, so it
// means nothing to Markdown, JSON, a URL or a shell.
func (r Rule) Placeholder() string {
	family, name, _ := strings.Cut(string(r), "/")
	if family == "path" {
		name = family
	}
	return "REDACTED-" + name
}

// evidence is how much a match proves.
type evidence uint8

const (
	certain    evidence = iota // the format or the host's identity proves it
	contextual                 // the context proves it
	suggested                  // only the shape suggests it
	benign                     // provably harmless
	dump                       // a command that prints secrets which we cannot see
)

type span struct {
	start, end int
	rule       Rule
	evidence   evidence
}

// Redact replaces each credential of a fixed format in Markdown or plain text, and counts them.
// Clean text is returned as it is. The time is linear.
func Redact(text []byte) (out []byte, count int) {
	spans := credentials(text, false)
	if len(spans) == 0 {
		return text, 0
	}
	return Apply(text, planOf(spans)), len(spans)
}

// Edit is one step of a redaction plan. Start and End are byte offsets, End exclusive.
type Edit struct {
	Start       int    `json:"start"`
	End         int    `json:"end"`
	Rule        Rule   `json:"rule"`
	Placeholder string `json:"placeholder"`
}

// Apply returns a copy of text with the plan carried out. The plan must have been made for text.
func Apply(text []byte, plan []Edit) []byte {
	out, done := make([]byte, 0, len(text)), 0
	for _, e := range plan {
		out = append(append(out, text[done:e.Start]...), e.Placeholder...)
		done = e.End
	}
	return append(out, text[done:]...)
}

// planOf orders spans and joins those that overlap, so that no part of either is left.
func planOf(spans []span) []Edit {
	slices.SortStableFunc(spans, func(a, b span) int { return a.start - b.start })
	plan := make([]Edit, 0, len(spans))
	for _, s := range spans {
		if last := len(plan) - 1; last >= 0 && s.start < plan[last].End {
			plan[last].End = max(plan[last].End, s.end)
			continue
		}
		plan = append(plan, Edit{s.start, s.end, s.rule, s.rule.Placeholder()})
	}
	return plan
}

// credentials finds the fixed-format secrets in order, and samples of them too if asked.
func credentials(text []byte, samples bool) []span {
	var spans []span
	done := 0
	for _, block := range privateKeys(text) {
		spans = append(appendTokens(spans, text[:block.start], done, samples), block)
		done = block.end
	}
	return appendTokens(spans, text, done, samples)
}

func hasPrefix(text []byte, prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
