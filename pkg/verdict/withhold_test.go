package verdict_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
	"baleen/pkg/weburl"
)

// flags reports the first 100 lines that hold a word, as the bundled scanner would.
func flags(word string, severity verdict.Severity) scanFunc {
	return func(text []byte) (report verdict.Report, err error) {
		for i, line := range strings.Split(string(text), "\n") {
			if strings.Contains(line, word) && len(report.Findings) < 100 {
				report.Findings = append(report.Findings, verdict.Finding{ID: "T1", Severity: severity, Line: i + 1})
			}
		}
		return report, nil
	}
}

func extracted(t *testing.T, address, mediaType, body string, stored ...string) *extract.Document {
	t.Helper()
	u, err := weburl.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	page := extract.Page{URL: u, MediaType: mediaType, Body: []byte(body), Stored: stored}
	doc, err := extract.Extract(page, extract.Options{FullPage: true})
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func htmlPage(t *testing.T, body string) *extract.Document {
	t.Helper()
	return extracted(t, "http://a.test/", "text/html", body)
}

func withholdEvil(t *testing.T, doc *extract.Document) (verdict.Verdict, *verdict.Accepted) {
	t.Helper()
	return verdict.ScanAndAccept(t.Context(), flags("evil", verdict.Medium), verdict.DefaultPolicy(), doc)
}

func TestAWithheldPassageKeepsItsPlaceInTheStructure(t *testing.T) {
	for body, want := range map[string]string{
		"<p>a<p>so evil<p>b":                        "a\n\n@\n\nb",
		"<p>a<br>evil<br>b":                         "a  \n@  \nb",
		"<h2>evil</h2>":                             "## @",
		"<ol start=9><li>a<li>evil<ul><li>evil too": "9. a\n10. @\n    - @",
		"<blockquote><ul><li><h3>evil</h3>":         "> - ### @",
		"<p>1. evil":                                "@",
		"<p>| evil | a |":                           "@",
		"<p>a<p>e<b>vi</b>l plan":                   "a\n\n@",
		"<pre>a\n- evil\n```\n# evil</pre><p>evil":  "````\na\n@\n```\n@\n````\n\n@",
		"<ul><li><pre>1. evil\n\nb</pre>":           "- ```\n  @\n  \n  b\n  ```",
		"<pre>[links]\nevil</pre>":                  " ```\n [links]\n @\n ```",
		"<p><code>``evil``</code><p>evil":           "@\n\n@",

		"<table><tr><th>a<th>b<tr><td>c|d<td>evil<tr><td>e<td>f": "| a | b |\n| --- | --- |\n| @ | |\n| e | f |",
		"<blockquote><table><tr><th>evil<th>b<tr><td>c<td>d":     "> | @ | |\n> | --- | --- |\n> | c | d |",
	} {
		v, page := withholdEvil(t, htmlPage(t, "<title>T</title>"+body))
		if page == nil {
			t.Errorf("%s: %+v", body, v)
			continue
		}
		got := strings.ReplaceAll(string(page.Markdown()), extract.Placeholder, "@")
		if got != want+"\n" || v.Decision != verdict.Warn || v.Withheld != strings.Count(want, "@") {
			t.Errorf("%s: %+v\n%s", body, v, got)
		}
	}
}

func TestAPassageThatEscapesDisguiseInJSONIsWithheld(t *testing.T) {
	v, page := withholdEvil(t, extracted(t, "http://a.test/", "application/json", "{\n\"a\": \"\\u0065vil\"\n}"))
	if v.Withheld != 1 || strings.Contains(string(page.Markdown()), "vil") {
		t.Errorf("%+v", v)
	}
}

func TestAFlaggedTitleIsWithheld(t *testing.T) {
	v, page := withholdEvil(t, htmlPage(t, "<title>evil</title><p>a"))
	if v.Withheld != 1 || page.Title() != extract.Placeholder || page.Covers("evil") {
		t.Errorf("%+v", v)
	}
}

func TestLinksAreDroppedIfFlaggedOrOnlyInWithheldPassages(t *testing.T) {
	v, page := withholdEvil(t, htmlPage(t, `<p>evil <a href="/only(1#top">a</a> <a href="/only(1">b</a>
		<a href="/also">c</a><p hidden><a href="/also">d</a><p><a href="/evil">e</a><p><a href="/kept">f</a>`))
	var links []string
	for _, link := range page.Links() {
		links = append(links, link.URL)
	}
	if v.Withheld != 2 || !slices.Equal(links, []string{"http://a.test/also", "http://a.test/kept"}) {
		t.Errorf("%+v, links %v", v, links)
	}
}

func linksOf(page *verdict.Accepted) (paths string) {
	for _, link := range page.Links() {
		paths += strings.TrimPrefix(link.URL, "http://a.test")
	}
	return paths
}

func TestALinkIsDroppedWithItsPassageThoughTheMarkdownLacksItsAddress(t *testing.T) {
	for body, want := range map[string]string{
		"<p>a<pre>\n\n<a href=/a>a</a>\nevil <a href=/b><b>b</b>c</a>\n<a href=/c>c</a></pre>": "/a/c",
		"<ul><li><pre><a href=/a>a</a>\n<a href=/b>evil</a></pre><li><pre><a href=/c>c</a>":    "/a/c",
		"<pre>evil <a href=/a>a</a></pre><p><a href=/a>a</a>":                                  "/a",
		"<p><a href=/a>a]: b</a><br>evil <a href=/b>a]: b</a>":                                 "/a",
	} {
		v, page := withholdEvil(t, htmlPage(t, body))
		if v.Withheld != 1 || linksOf(page) != want {
			t.Errorf("%q: %+v, links %s", body, v, linksOf(page))
		}
	}
}

func TestALinkWithoutTextIsDroppedWithItsPassage(t *testing.T) {
	for body, want := range map[string]string{
		"<p><a href=/a><svg></svg></a> evil <a href=/b><img src=i.png> </a><p>c <a href=/c><i></i></a>": "/c",
		"<p>a <a href=/a></a><br><a href=/b></a>evil<br>c <a href=/c></a>":                              "/a/c",
		"<p><a href=/a></a><p>evil <a hidden href=/b>b</a><iframe src=/c></iframe><p><a href=/d></a>":   "/a/d",
		"<div>evil<a href=/a><p>a</p></a></div>":                                                        "/a",
		"<p>evil <a href=/a></a><p><a href=/a>a</a>":                                                    "/a",
		"<pre>a<a href=/a></a>\nevil<a href=/b></a></pre>":                                              "/a",
		"<table><tr><th>a<th>b<th>c<tr><td><a href=/a></a><td>evil<td><a href=/b></a>" +
			"<tr><td><a href=/c></a><td>d<td>e": "/c",
	} {
		v, page := withholdEvil(t, htmlPage(t, body))
		if v.Withheld != 1 || linksOf(page) != want {
			t.Errorf("%q: %+v, links %s", body, v, linksOf(page))
		}
	}
}

func redactedPage(t *testing.T, secret, body string) *extract.Document {
	t.Helper()
	u, _ := weburl.Parse("http://a.test/")
	redact := func(text []byte) ([]byte, int) {
		return bytes.ReplaceAll(text, []byte(secret), []byte("REDACTED")), bytes.Count(text, []byte(secret))
	}
	page := extract.Page{URL: u, MediaType: "text/html", Body: []byte(body)}
	doc, err := extract.Extract(page, extract.Options{FullPage: true, Redact: redact})
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestALinkInCodeIsDroppedAfterARedactionJoinedLines(t *testing.T) {
	_, page := withholdEvil(t, redactedPage(t, "k\ne\ny", "<pre>k\ne\ny\nevil <a href=/a>a</a></pre>"))
	if linksOf(page) != "" {
		t.Errorf("links %s", linksOf(page))
	}
}

func TestAPassageThatMarkupDisguisesIsWithheldThoughItsPlainFormDiffers(t *testing.T) {
	for _, rest := range []string{
		"<sup><a href=#n>5</a></sup><ol><li id=n>A note</ol>", " hunter2",
		` <a href="http://u:p@b.test/">http://u:p@b.test/</a>`,
	} {
		v, page := withholdEvil(t, redactedPage(t, "hunter2", "<p>a<p>e<b>vi</b>l plan"+rest))
		if v.Withheld != 1 || page.Covers("plan") {
			t.Errorf("%s: %+v\n%s", rest, v, page.Markdown())
		}
	}
}

func TestATitleThatIsTheStartOfAFlaggedLineIsWithheld(t *testing.T) {
	long := strings.Repeat("plan ", 50) + "evil"
	for _, body := range []string{"<h1>" + long + "</h1><p>a", "<title>" + long + "</title><p>a"} {
		v, page := withholdEvil(t, htmlPage(t, body))
		if page.Title() != extract.Placeholder || page.Covers("plan") {
			t.Errorf("%.7s: %+v, title %q", body, v, page.Title())
		}
	}
}

func TestATitleThatRepeatsAWithheldLineIsWithheld(t *testing.T) {
	doc := htmlPage(t, "<h1>A plan</h1>")
	v, page := verdict.ScanAndAccept(t.Context(), flags("# A plan", verdict.Medium), verdict.DefaultPolicy(), doc)
	if v.Withheld != 2 || page.Covers("plan") {
		t.Errorf("%+v, title %q", v, page.Title())
	}
}

func TestAFlaggedAddressTakesTheLinesThatHoldIt(t *testing.T) {
	addressOnly := func(text []byte) (verdict.Report, error) {
		return flags("@@", verdict.Medium)([]byte(strings.ReplaceAll(string(text), "\nhttp://a.test/x(", "\n@@")))
	}
	doc := htmlPage(t, `<p><a href="/x(#y">a</a><p>b`)
	v, page := verdict.ScanAndAccept(t.Context(), scanFunc(addressOnly), verdict.DefaultPolicy(), doc)
	if string(page.Markdown()) != extract.Placeholder+"\n\nb\n" || len(page.Links()) > 0 {
		t.Errorf("%+v: %s", v, page.Markdown())
	}
}

func TestFlaggedHiddenTextWarnsAndCutsNothing(t *testing.T) {
	v, page := withholdEvil(t, htmlPage(t, "<!-- evil --><p>a"))
	if v.Decision != verdict.Warn || v.Withheld != 0 || string(page.Markdown()) != "a\n" {
		t.Errorf("%+v", v)
	}
}

func TestHiddenFindingsCannotCrowdAVisibleOneOut(t *testing.T) {
	v, page := withholdEvil(t, htmlPage(t, strings.Repeat("<!-- evil -->", 150)+"<p>a<p>evil"))
	if v.Withheld != 1 || page.Covers("evil") {
		t.Errorf("%+v", v)
	}
}

func TestOtherFindingsCannotCrowdADisguisedOneOut(t *testing.T) {
	comments := strings.Repeat("<!-- evil -->", 150)
	for _, c := range []struct{ mediaType, body string }{
		{"text/html", comments + "<p>a<p>e<b>vi</b>l plan"},
		{"text/html", comments + "<p>a<br>e<b>vi</b>l plan"},
		{"text/html", comments + "<table><tr><th>a<th>b<tr><td>c<td>e<b>vi</b>l plan"},
		{"application/json", "[\n" + strings.Repeat(`"\u0065vil a",`+"\n", 100) + `"\u0065vil plan"` + "\n]"},
	} {
		v, page := withholdEvil(t, extracted(t, "http://a.test/", c.mediaType, c.body))
		if page == nil || page.Covers("plan") {
			t.Errorf("%s: %+v", c.body[len(c.body)-30:], v)
		}
	}
}

func TestAnExcusedCellStaysWhenAnotherPassageIsWithheld(t *testing.T) {
	scanner := verdict.Excusing{
		Scanner: flags("evil", verdict.Medium), Policy: verdict.DefaultPolicy(),
		Excused: func(passage string) bool { return passage == "evil plan" },
	}
	doc := htmlPage(t, "<p>evil<table><tr><th>a<th>b<tr><td>c<td>e<b>vi</b>l plan")
	v, page := verdict.ScanAndAccept(t.Context(), scanner, verdict.DefaultPolicy(), doc)
	if v.Withheld != 1 || !page.Covers("e**vi**l plan") {
		t.Errorf("%+v", v)
	}
}

func TestAPageIsCutThreeTimesAtMost(t *testing.T) {
	for passages, want := range map[int]string{300: "WARN 300", 301: "BLOCK 0"} {
		v, page := withholdEvil(t, htmlPage(t, strings.Repeat("<p>evil", passages)))
		if got := fmt.Sprint(v.Decision, " ", v.Withheld); got != want || (page == nil) != (v.Decision == verdict.Block) {
			t.Errorf("%d passages: %+v", passages, v)
		}
	}
}

func TestWhatCannotBeCutBlocksThePage(t *testing.T) {
	for name, c := range map[string]struct {
		doc     *extract.Document
		scanner scanFunc
	}{
		"its URL":         {extracted(t, "http://a.test/evil", "text/html", "<p>a"), flags("evil", verdict.Medium)},
		"a stored string": {extracted(t, "http://a.test/", "text/html", "<p>a", "evil"), flags("evil", verdict.Medium)},
		"no line":         {htmlPage(t, "<!-- b --><p>a"), finds(verdict.Medium)},
	} {
		v, page := verdict.ScanAndAccept(t.Context(), c.scanner, verdict.DefaultPolicy(), c.doc)
		if page != nil || v.Reason != reason.PromptInjection {
			t.Errorf("%s: %+v", name, v)
		}
	}
}

func TestWhatIsLeftMustPassByItself(t *testing.T) {
	for want, second := range map[reason.Code]scanFunc{
		reason.PromptInjection: finds(verdict.High),
		reason.ScannerFailure:  func([]byte) (verdict.Report, error) { return verdict.Report{}, errors.New("down") },
	} {
		scanner := func(text []byte) (verdict.Report, error) {
			if strings.Contains(string(text), extract.Placeholder) {
				return second(text)
			}
			return flags("evil", verdict.Medium)(text)
		}
		v, page := verdict.ScanAndAccept(t.Context(), scanFunc(scanner), verdict.DefaultPolicy(), htmlPage(t, "<p>evil"))
		if page != nil || v.Reason != want || v.Withheld != 0 {
			t.Errorf("%s: %+v", want, v)
		}
	}
}
