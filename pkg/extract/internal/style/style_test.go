package style_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/style"
	"baleen/pkg/reason"
)

func parse(t testing.TB, page string) *html.Node {
	t.Helper()
	doc, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func load(doc *html.Node) *style.Sheet {
	sheet := style.New()
	for n := range doc.Descendants() {
		if n.Data == "style" && n.FirstChild != nil {
			_ = sheet.Add(n.FirstChild.Data, markup.Attr(n, "media")) // Err repeats it
		}
		if n.Data == "link" && markup.Attr(n, "rel") != "icon" {
			_ = sheet.Link(markup.Attr(n, "href"), "")
		}
	}
	return sheet
}

// walk visits each text with the state of its element.
func walk(sheet *style.Sheet, n *html.Node, st style.State, visit func(string, style.State)) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.TextNode {
			visit(c.Data, st)
		} else if c.Type == html.ElementNode && c.Data != "style" && c.Data != "script" {
			own := st
			sheet.Compute(c, &own)
			walk(sheet, c, own, visit)
		}
	}
}

func computeAll(t testing.TB, page string, visit func(string, style.State)) error {
	t.Helper()
	doc := parse(t, page)
	sheet := load(doc)
	walk(sheet, doc, style.Root(), visit)
	return sheet.Err()
}

type ruleCases struct {
	name  string
	pages []string
}

func readCases(t testing.TB) (rules []ruleCases) {
	t.Helper()
	data, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "= "):
			rules = append(rules, ruleCases{name: line[2:]})
		case strings.HasPrefix(line, "<"):
			rules[len(rules)-1].pages = append(rules[len(rules)-1].pages, line)
		}
	}
	return rules
}

func TestRules(t *testing.T) {
	words := map[style.Kind]string{"": "SEEN", style.CSS: "CSS", style.ZeroSize: "ZERO", style.Offscreen: "OFF"}
	for _, rule := range readCases(t) {
		t.Run(rule.name, func(t *testing.T) {
			for _, page := range rule.pages {
				var got, want string
				err := computeAll(t, page, func(text string, st style.State) {
					got, want = got+" "+words[st.Hidden()], want+" "+text
				})
				if err != nil || got != want || got == "" {
					t.Errorf("%s\n got%s, error %v\nwant%s", page, got, err, want)
				}
			}
		})
	}
}

func TestOnlyWhatNoChildCanUndoHidesTheSubtree(t *testing.T) {
	for css, want := range map[string]bool{
		"display:none": true, "opacity:0": true, "clip-path:inset(50%)": true, "margin-left:-9999px": true,
		"visibility:hidden": false, "font-size:0": false, "color:#fff": false, "text-indent:-9999px": false,
	} {
		_ = computeAll(t, `<p style="`+css+`">x`, func(_ string, st style.State) {
			if st.HidesSubtree() != want || st.Hidden() == "" {
				t.Errorf("%s: subtree hidden %v, hidden %q", css, st.HidesSubtree(), st.Hidden())
			}
			if st.Reveal(); st.Hidden() != "" {
				t.Errorf("%s: still hidden when revealed", css)
			}
		})
		_ = computeAll(t, `<div style="`+css+`"><p style="display:none">x`, func(_ string, st style.State) {
			if st.Reveal(); st.Hidden() == "" {
				t.Errorf("%s: revealing a child undid its parent's hiding", css)
			}
		})
	}
}

func TestRulesStillHideInsideARevealedElement(t *testing.T) {
	doc := parse(t, `<style>html{display:none;--v:hidden}html .a{visibility:var(--v)}</style><p>seen<p class=a>hidden`)
	sheet, root := load(doc), doc.FirstChild
	var seen string
	revealed := style.Root()
	sheet.Compute(root, &revealed)
	revealed.Reveal()
	walk(sheet, root, revealed, func(text string, st style.State) {
		if st.Hidden() == "" {
			seen += text
		}
	})
	if seen != "seen" {
		t.Errorf("visible text is %q", seen)
	}
}

func TestPastALimitAllIsHiddenAndRefused(t *testing.T) {
	doubling := "p{--v0:0 0;"
	for i := range 30 {
		doubling += fmt.Sprintf("--v%d:var(--v%d) var(--v%[2]d);", i+1, i)
	}
	for _, c := range []struct{ rule, css, body string }{
		{"max-style-rules", strings.Repeat("a,", 500_001) + "a{}", ""},
		{"max-style-depth", strings.Repeat("@media all{", 100), ""},
		{"max-style-depth", "p" + strings.Repeat(":not(", 100) + "a" + strings.Repeat(")", 100) + "{}", ""},
		{"max-style-layers", strings.Repeat("@layer{}", 1001), ""},
		{"max-style-work", doubling + "display:var(--v30)}", ""},
		{"max-style-work", strings.Repeat("i{top:0}", 10_000), strings.Repeat("<i></i>", 5000)},
	} {
		err := computeAll(t, "<style>"+c.css+"</style>"+c.body+"<p>x", func(_ string, st style.State) {
			if st.Hidden() == "" {
				t.Errorf("%s: text is visible", c.rule)
			}
		})
		if e := reason.Of(err); e == nil || e.Code != reason.ContentTooLarge || e.Rule != c.rule {
			t.Errorf("got %v, want %s", err, c.rule)
		}
	}
}

func TestLongTablesAndDeepTreesStayWithinTheLimits(t *testing.T) {
	page := "<style>tr:nth-child(odd),.a~*,body:has(nav) td,a div div div div div div div{color:red}</style>" +
		strings.Repeat("<div>", 400) + "<table>" + strings.Repeat("<tr><td>x", 10_000)
	if err := computeAll(t, page, func(string, style.State) {}); err != nil {
		t.Error(err)
	}
}

func TestAnEmbeddedPictureOnManyElementsStaysWithinTheLimits(t *testing.T) {
	page := "<style>p{background:url(data:image/png;base64," + strings.Repeat(
		"A",
		200_000,
	) + ")}</style>" + strings.Repeat(
		"<p>x",
		2000,
	)
	if err := computeAll(t, page, func(string, style.State) {}); err != nil {
		t.Error(err)
	}
}

func TestComputeAllocatesNothingOnceWarm(t *testing.T) {
	doc := parse(t, styledPage(50))
	sheet := load(doc)
	if n := testing.AllocsPerRun(3, func() { walk(sheet, doc, style.Root(), func(string, style.State) {}) }); n > 0 {
		t.Errorf("%v allocations a walk", n)
	}
}

func styledPage(cards int) string {
	var b strings.Builder
	b.WriteString("<style>:root{--ink:#222}*{margin:0}")
	for i := range cards * 10 {
		fmt.Fprintf(
			&b,
			".card-%d>h2,.list .card-%[1]d a:hover{color:var(--ink);font:600 1.2rem/1.4 serif;padding:4px 8px;border:1px solid #ddd}",
			i,
		)
	}
	b.WriteString("</style><div class=list>")
	for i := range cards {
		fmt.Fprintf(&b, `<div class="card card-%d" style="width:50%%"><h2>Title</h2><p>Text <a href=/x>link</a></div>`, i)
	}
	return b.String()
}

func BenchmarkPage(b *testing.B) {
	for name, page := range map[string]string{
		"styled": styledPage(100), "plain": strings.Repeat(`<p class="a b">Text <a href=/x>link</a>`, 200),
	} {
		doc := parse(b, page)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(page)))
			b.ReportAllocs()
			for b.Loop() {
				walk(load(doc), doc, style.Root(), func(string, style.State) {})
			}
		})
	}
}
