package search

import (
	"slices"
	"strings"
	"testing"
)

func TestSpansMarkWhatTheIndexMatchesAndKeepCodeAsItIs(t *testing.T) {
	for _, c := range []struct{ before, passage, query, want string }{
		{"", "# Pools\n\n## Size\n\nA **Pool** of pools, no spool.", "pool", "A [Pool] of [pools], no spool."},
		{"", "Do read the document.", "do", "[Do] read the document."},
		{"", "How a café runs", "how is cafe running", "How a [café] [runs]"},
		{"", "Call `f(x)` or KeepAlive", "alive", "Call <f(x)> or [KeepAlive]"},
		{"", "鯨は海水を飲む", "海水", "鯨は[海水]を飲む"},
		{"", "# Only a heading", "heading", "Only a [heading]"},
		{"```py\nclass A:\n", "# Set up\ndef __init__():\n```\n\n*Done*", "init", "<# Set up def __><[init]><__(): > Done"},
	} {
		var got strings.Builder
		hit := Hit{Text: c.passage, fence: fenceAt(c.before)}
		for _, s := range slices.Concat(hit.Blocks(c.query)...) {
			if s.Asked {
				s.Text = "[" + s.Text + "]"
			}
			if s.Code {
				s.Text = "<" + s.Text + ">"
			}
			got.WriteString(s.Text)
		}
		if got := strings.Join(strings.Fields(got.String()), " "); got != c.want {
			t.Errorf("%q, want %q", got, c.want)
		}
	}
}
