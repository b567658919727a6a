package web

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/net/html"

	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/internal/server/markdownhtml"
)

func TestMarkdownChoosesNoTagOrAttributeButALinksWebAddress(t *testing.T) {
	parts := []string{
		"<script>", "</script>", "<img src=x onerror=y>", "<style>", "<!--", "-->", "<br>",
		"<div id=state>", "</code></pre>", `"`, "&quot;", "\\", "[a]", "![a]", "[", "]", "(javascript:x)",
		"(data:text/html,x)", "(/runs)", `(https://example.com/" onclick="x "t")`,
		`(https://example.com/"x)`, "<https://example.com/>", "<javascript:x>", "<a@example.com>",
		"[a]: javascript:x", "```", `js" onload="x`, "`", "*", "~~", "# ", "{#id}", "> ", "- ", "7. ",
		"|a|b|\n|:-|-:|\n", "|", "\n", "\n\n", " ", "word",
	}
	tags := strings.Fields(
		"p a em strong del code pre br hr h1 h2 h3 h4 h5 h6 ul ol li blockquote table thead tbody tr th td mark",
	)
	attributes := strings.Fields("rel align start dir tabindex")
	random, links := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		var markdown strings.Builder
		for range 12 {
			markdown.WriteString(parts[random.IntN(len(parts))])
		}
		start := random.IntN(markdown.Len())
		page := markdownhtml.ForReader(markdown.String(), markdownhtml.Passage{Start: start, End: start + random.IntN(20)})
		for z := html.NewTokenizer(strings.NewReader(page)); z.Next() != html.ErrorToken; {
			token := z.Token()
			inert := token.Type == html.TextToken || token.Type != html.CommentToken && slices.Contains(tags, token.Data)
			for _, a := range token.Attr {
				if a.Key == "href" && strings.HasPrefix(a.Val, "https://example.com/") {
					links++
				} else if !slices.Contains(attributes, a.Key) && (a.Key != "id" || a.Val != "passage") {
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

func TestAnAddressShowsItsLettersAndKeepsOtherEscapes(t *testing.T) {
	for path, want := range map[string]string{
		"%D7%93%D7%A3/caf%c3%a9": "דף/café", "%E9%AF%A8%2Fa%20b": "鯨%2Fa%20b",
		"a%E2%80%AEb": "a%E2%80%AEb", "a%E3%85%A4b": "a%E3%85%A4b", "a%EF%BC%8Fb": "a%EF%BC%8Fb", "caf%E9": "caf%E9",
	} {
		if got := bare("https://example.com/" + path); got != "example.com/"+want {
			t.Errorf("%s is shown as %s", path, got)
		}
	}
}

func TestEachReasonHasAdvice(t *testing.T) {
	for _, code := range explain.Reasons() {
		if advice(run.Record{Reason: code}) == "" {
			t.Errorf("%s has none", code)
		}
	}
}

func TestABlockTakesTheDirectionOfItsWordsAndNotOfItsCode(t *testing.T) {
	for markdown, want := range map[string]string{
		"`foo(a, b, c, d)` מחזירה ערך": `<p dir="rtl"><code>`,
		"Python היא שפת תכנות":         `<p dir="rtl">`,
		"את foo() ואת C++ כאן":         `foo<span class="suffix">()</span> ואת C<span class="suffix">++</span>`,
		"שלום is how people greet":     `<p dir="ltr">`,
		"- مرحبا بالعالم\n- 42":        "<ul dir=\"rtl\">\n<li dir=\"rtl\">مرحبا بالعالم</li>\n<li>42",
	} {
		if got := markdownhtml.ForReader(markdown, markdownhtml.Passage{}); !strings.Contains(got, want) {
			t.Errorf("%q gives %s", markdown, got)
		}
	}
}

func TestALineOfStoredMarkdownTakesTheDirectionOfItsWords(t *testing.T) {
	const fenced = "````\n```\n# שלום עולם\n````\n"
	got := markdownhtml.Source(fenced+"`a < b;` היא בדיקה\nA test.", markdownhtml.Passage{})
	if got != fenced+"<span dir=\"rtl\"><code>`a &lt; b;`</code> היא בדיקה\n</span>A test." {
		t.Error(got)
	}
}

func TestAMarkChangesNoneOfAPagesText(t *testing.T) {
	const markdown = "# A\\_b\n\nOne `x | y` &amp; *two*  \nthree\n\n- item\n\n  ```\n  def __init__():\n  ```\n\n" +
		"| a | b |\n|---|---|\n| `c\\|d` | e<br>f |\n\n<div>\nraw\n</div>\n\n    indented\n"
	added := regexp.MustCompile(`</?mark[^>]*>| (dir|tabindex)="\w+"`)
	for start := range markdown {
		if start > 0 && !unicode.IsSpace(rune(markdown[start-1])) { // a search cuts passages at white space
			continue
		}
		marked := markdownhtml.ForReader(markdown, markdownhtml.Passage{Start: start, End: len(markdown)})
		if got, want := added.ReplaceAllString(marked, ""), markdownhtml.Render(markdown, false); got != want {
			t.Fatalf("from %d:\n%s\nwant\n%s", start, got, want)
		}
		if strings.Count(marked, `id="passage"`) != 1 {
			t.Errorf("from %d there is not one anchor: %s", start, marked)
		}
	}
}
