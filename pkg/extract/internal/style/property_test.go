package style_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/style"
)

func pick(r *rand.Rand, from ...string) string { return from[r.IntN(len(from))] }

func randomTree(r *rand.Rand, depth int) (page string) {
	for range r.IntN(depth + 1) {
		tag := pick(r, "div", "span", "section")
		page += "<" + tag + pick(
			r,
			"",
			" class=a",
			" class='b a'",
			" id=i",
			" data-x=1 class=b",
		) + ">x" + randomTree(
			r,
			depth-1,
		) + "</" + tag + ">"
	}
	return page
}

func randomSelector(r *rand.Rand) (sel string) {
	for i := range 1 + r.IntN(4) {
		if i > 0 {
			sel += pick(r, " ", " ", ">", " + ", "~")
		}
		sel += pick(r, "div", "span", "*", ".a", ".b", "#i", "div.a", "[data-x]") +
			pick(
				r,
				"",
				"",
				"",
				".b",
				":not(.a)",
				":first-child",
				":last-of-type",
				":nth-child(2n)",
				":nth-last-child(-n+2)",
				":has(#i)",
			)
	}
	return sel
}

// The oracle tries each rule on each element with cascadia: no index, no filter and no short cut.
func TestTheCascadeAgreesWithAPlainOne(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	type rule struct {
		cascadia.Sel
		value string
	}
	for range 1500 {
		var rules []rule
		css := ""
		for range 1 + r.IntN(8) {
			text, value := randomSelector(r), pick(r, "hidden", "visible")
			sel, err := cascadia.Parse(text)
			if err != nil {
				t.Fatal(err)
			}
			rules, css = append(rules, rule{sel, value}), css+text+"{visibility:"+value+"}"
		}
		page := "<style>" + css + "</style>" + randomTree(r, 4)
		doc := parse(t, page)
		sheet := load(doc)
		var check func(*html.Node, style.State, string)
		check = func(parent *html.Node, above style.State, inherited string) {
			for n := range parent.ChildNodes() {
				if n.Type != html.ElementNode {
					continue
				}
				want, best := inherited, cascadia.Specificity{}
				for _, rule := range rules {
					if rule.Match(n) && !rule.Specificity().Less(best) {
						want, best = rule.value, rule.Specificity()
					}
				}
				st := above
				sheet.Compute(n, &st)
				if (st.Hidden() != "") != (want == "hidden") {
					t.Fatalf("a %s should be %s in %s", n.Data, want, page)
				}
				check(n, st, want)
			}
		}
		check(doc, style.Root(), "visible")
	}
}

// checkAnyCSS asserts that no CSS undoes an important inline rule, or gives two results.
func checkAnyCSS(t *testing.T, css string) {
	doc := parse(t, `<div class="a b" id=i>x<p class=a>x<b>x</b></p><p style="display:none!important">hidden`)
	div := doc.FirstChild.LastChild.FirstChild
	div.Attr = append(div.Attr, html.Attribute{Key: "style", Val: css})
	var runs [2][]style.Kind
	for i := range runs {
		sheet := style.New()
		_, _ = sheet.Add(css, ""), sheet.Add("b{top:0}", css) // an error hides everything
		walk(sheet, doc, style.Root(), func(text string, st style.State) {
			runs[i] = append(runs[i], st.Hidden())
			if text == "hidden" && st.Hidden() == "" {
				t.Fatalf("%q revealed hidden text", css)
			}
		})
	}
	if !slices.Equal(runs[0], runs[1]) {
		t.Fatalf("%q gave %v", css, runs)
	}
}

func samples(t testing.TB) (css []string) {
	for _, rule := range readCases(t) {
		for _, page := range rule.pages {
			for n := range parse(t, page).Descendants() {
				if n.Data == "style" && n.FirstChild != nil {
					css = append(css, n.FirstChild.Data)
				}
				if len(n.Attr) > 0 && n.Attr[0].Key == "style" {
					css = append(css, n.Attr[0].Val)
				}
			}
		}
	}
	return css
}

func TestBrokenCSSRevealsNothing(t *testing.T) {
	r, all := rand.New(rand.NewPCG(3, 4)), samples(t)
	for range 5000 {
		var css strings.Builder
		for range 1 + r.IntN(3) {
			s := pick(r, all...)
			css.WriteString(s[:r.IntN(len(s)+1)] + pick(r, "", `\`, `"`, "(", ")", "{", "}", "/*", ";", "[", "@", ":", "&"))
		}
		checkAnyCSS(t, css.String())
	}
}

func FuzzCSS(f *testing.F) {
	for _, css := range samples(f) {
		f.Add(css)
	}
	f.Fuzz(checkAnyCSS)
}
