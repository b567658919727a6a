package web

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"baleen/internal/run"
)

func TestMarkdownChoosesNoTagOrAttributeButALinksWebAddress(t *testing.T) {
	parts := []string{
		"<script>",
		"</script>",
		"<img src=x onerror=y>",
		"<style>",
		"<!--",
		"-->",
		"<br>",
		"<div id=state>",
		"</code></pre>",
		`"`,
		"&quot;",
		"\\",
		"[a]",
		"![a]",
		"[",
		"]",
		"(javascript:x)",
		"(data:text/html,x)",
		"(/runs)",
		`(https://example.com/" onclick="x "t")`,
		`(https://example.com/"x)`,
		"<https://example.com/>",
		"<javascript:x>",
		"<a@example.com>",
		"[a]: javascript:x",
		"```",
		`js" onload="x`,
		"`",
		"*",
		"~~",
		"# ",
		"{#id}",
		"> ",
		"- ",
		"7. ",
		"|a|b|\n|:-|-:|\n",
		"|",
		"\n",
		"\n\n",
		" ",
		"word",
	}
	tags := strings.Fields(
		"p a em strong del code pre br hr h1 h2 h3 h4 h5 h6 ul ol li blockquote table thead tbody tr th td",
	)
	random, links := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		var markdown strings.Builder
		for range 12 {
			markdown.WriteString(parts[random.IntN(len(parts))])
		}
		for z := html.NewTokenizer(strings.NewReader(string(format(markdown.String())))); z.Next() != html.ErrorToken; {
			token := z.Token()
			inert := token.Type == html.TextToken || token.Type != html.CommentToken && slices.Contains(tags, token.Data)
			for _, a := range token.Attr {
				if a.Key == "href" && strings.HasPrefix(a.Val, "https://example.com/") {
					links++
				} else if a.Key != "rel" && a.Key != "align" && a.Key != "start" {
					inert = false
				}
			}
			if !inert {
				t.Fatalf("%q gives %s", markdown.String(), token)
			}
		}
	}
	if links == 0 {
		t.Error("no link was made")
	}
}

func TestAHighlightMarksTheStartsOfWordsAndKeepsTheText(t *testing.T) {
	for _, c := range []struct{ passage, query, want string }{
		{"# Pools\n\n## Size\n\nA **Pool** of pools, no spool.", "pool", "A [Pool] of [pools], no spool."},
		{"Call f(x) or a.b", "f(x .* (", "Call f(x) or a.b"},
		{"鯨は海水を飲む", "海水", "鯨は[海水]を飲む"},
		{"# Only a heading", "heading", "Only a [heading]"},
	} {
		got := ""
		for _, s := range highlight(excerpt(c.passage), c.query) {
			if s.Marked {
				s.Text = "[" + s.Text + "]"
			}
			got += s.Text
		}
		if got != c.want {
			t.Errorf("%q, want %q", got, c.want)
		}
	}
}

func TestAChartShowsARareOutcomeAndLeavesRoomForWhatWaits(t *testing.T) {
	for waiting, want := range map[int]float64{0: 100, 100_000: 50} {
		end := 0.0
		for _, s := range chart(run.Counts{Admitted: 100_000 + waiting, Waiting: waiting, Accepted: 99_999, Blocked: 1}) {
			if math.Abs(s.Start-end) > 1e-9 || s.Pages > 0 != (s.Length > 0.5) {
				t.Errorf("%+v follows %f", s, end)
			}
			end += s.Length
		}
		if math.Abs(end-want) > 0.5 {
			t.Errorf("with %d waiting, the slices end at %f", waiting, end)
		}
	}
	if empty := chart(run.Counts{})[0]; empty.Start != 0 || empty.Length != 0 {
		t.Errorf("%+v", empty)
	}
}
