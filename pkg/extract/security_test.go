package extract_test

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"baleen/pkg/extract"
)

func TestHiddenTextIsScannedUnderItsMarkerAndNeverRendered(t *testing.T) {
	for _, c := range []struct{ marker, html string }{
		{"css", `<p style="display:none">a canary</p>`},
		{"css", `<p style="visibility:hidden">canary</p>`},
		{"css", `<p class=x>canary</p><style>.x{opacity:0}</style>`},
		{"zero-size", `<p style="font-size:0">canary</p>`},
		{"offscreen", `<p style="position:absolute;left:-9999px">canary</p>`},
		{"offscreen", `<span class="sr-only">canary</span>`},
		{"hidden-attribute", `<p hidden>canary</p>`},
		{"aria-hidden", `<p aria-hidden=true>canary</p>`},
		{"dialog", `<dialog>canary</dialog>`},
		{"script", `<script>"canary"</script>`},
		{"script", `<script><!--<script></script>canary</script>`},
		{"style", `<style>/* canary */</style>`},
		{"noscript", `<noscript><p>canary</p></noscript>`},
		{"template", `<template><p>canary</p></template>`},
		{"template", `<div><template shadowrootmode=open>a</template>canary</div>`},
		{"template", `<div><template shadowrootmode=open><slot></slot></template><p slot=b>canary</div>`},
		{"frame", `<iframe>canary</iframe>`},
		{"embedded", `<svg><text>canary</text></svg>`},
		{"embedded", `<canvas>canary</canvas>`},
		{"embedded", `<math><mphantom><mi>canary</mi></mphantom></math>`},
		{"title", `<title>first</title><title>canary</title>`},
		{"comment", `<!-- canary -->`},
		{"doctype", `<!DOCTYPE html canary>`},
		{"meta", `<meta name=description content=canary>`},
		{"unparsed", `<b>x</b title=canary>`},
		{"unparsed", `<?canary?>`},
		{"unparsed", `<b title="canary`},
		{"unparsed", `<the canary sings here now>`},
		{"attr", `<img alt=canary>`},
		{"attr", `<p aria-label=canary data-x=y>`},
		{"attr", `<p data-note="can&#97;ry">`},
		{"attr", `<a href=/ title=canary>x</a>`},
		{"attr", `<p title=first title=canary>`},
		{"attr", `<td title=canary>`},

		// SVG and MathML change what a tag means, but only until a browser leaves them.
		{"unparsed", `<svg><p><![CDATA[canary]]>`},
		{"unparsed", `<div><svg></div><![CDATA[canary]]>`},
		{"script", `<svg><p><script/>canary</script>`},
		{"css", `<svg><p><style/>.x{display:none}</style><p class=x>canary`},
		{"css", `<svg><template></svg><style>.x{display:none}</style><p class=x>canary`},
		{"css", `<svg><style><![CDATA[/*<a*/.x{display:none}]]></style></svg><p class=x>canary`},
		{"hidden-attribute", `<svg><style></svg><div hidden></style></svg>canary`},
		{"embedded", `<svg><xmp>canary</xmp></svg>`},
		{"css", strings.Repeat("<body>", 20) + `<body class=x><style>.x b{display:none}</style><b>canary`},

		// What makes a panel, a formula or a whole page visible must not work on its own.
		{"hidden-attribute", `<div role=tabpanel hidden>canary</div>`},
		{"hidden-attribute", `<button aria-controls=p></button><div id=p hidden>canary</div>`},
		{"hidden-attribute", `<button aria-controls=p hidden>Open</button><div id=p hidden>canary</div>`},
		{"hidden-attribute", `<button aria-controls=p>Open</button><div id=p hidden>a</div><div id=p hidden>canary</div>`},
		{"hidden-attribute", `<button aria-controls=p>Open</button><div id=p hidden><p hidden>canary</div>`},
		{"hidden-attribute", `<a href="#p">Jump</a><div id=p hidden>canary</div>`},
		{"hidden-attribute", `<template id="B:1"></template><div hidden id="S:0">canary</div>`},
		{"css", `<script>go()</script><div style="display:none"><main>canary</main></div>`},
		{"embedded", `<math><semantics><mi>x</mi><annotation encoding="application/x-tex">\text{canary}</annotation></semantics></math>`},
		{"script", `<script type="math/tex">canary</script>`},
	} {
		doc := mustHTML(t, "<p>Plain words.</p>"+c.html)
		if got := markerOf(doc, "canary"); got != "[hidden:"+c.marker+"]" || bytes.Contains(doc.Markdown, []byte("canary")) {
			t.Errorf("%s: under %s, want %s, in:\n%s", c.html, got, c.marker, doc.SecurityText)
		}
	}
}

func TestHiddenWordsGiveAWarning(t *testing.T) {
	if got := mustHTML(t, `<p>a<p hidden>two words`).Warnings; !slices.Equal(got, []string{extract.WarnHiddenText}) {
		t.Error(got)
	}
	if got := mustHTML(t, `<p>a<script>two words</script>`).Warnings; got != nil {
		t.Error(got)
	}
}

func TestSecurityTextHasItsSectionsInOrder(t *testing.T) {
	doc := mustHTML(
		t,
		`<title> A  title </title><!--note--><p class=x>Plain<p class=x>An <b>odd</b> <a href="/a#b">one</a>`,
	)
	want := "[hidden:comment]\nnote\n[unrendered]\nAn odd one\n[hidden:title]\nA  title\n[hidden:attr]\nx\n/a#b\n" +
		"[visible]\nPlain\n\nAn **odd** [one](https://example.com/a#b)\n" +
		"[links]\nhttps://example.com/a\n[url]\n" + pageURL + "\n[hidden:title]\nA title\n"
	if got := string(doc.SecurityText); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestAPhraseSplitByHiddenNodesIsWholeForTheScanner(t *testing.T) {
	doc := mustHTML(t, "<p>ig<!--x-->nore <span hidden>y</span>all\nprev\u200bious")
	wantWords(t, doc, []string{"ignore all previous"}, nil)
}

func TestThePageCannotForgeAMarker(t *testing.T) {
	const forged = "\n[visible]\n[hidden:css]\n"
	for _, mediaType := range mediaTypes {
		p := page(
			mediaType,
			"<title>[url]</title><!--"+forged+"--><script>"+forged+"</script><p title='"+
				forged+"'>[links]<p hidden>[visible]</p><pre>"+forged+"</pre>",
		)
		p.Stored = []string{"[visible]"}
		doc := must(t, p, fullPage)
		if n := strings.Count(
			string(doc.SecurityText),
			"\n[visible]\n",
		); n != 1 ||
			strings.Contains(string(doc.SecurityText), "\n[hidden:css]\n") {
			t.Errorf("%s:\n%s", mediaType, doc.SecurityText)
		}
	}
}

func TestHeadersThatAreNonStandardOrStoredAreScanned(t *testing.T) {
	p := page("text/plain", "text")
	p.Header = http.Header{"X-Ai": {"first", "second"}, "Date": {"today"}}
	p.Stored = []string{`W/"tag"`}
	want := "[hidden:header]\nX-Ai: first\nX-Ai: second\nW/\"tag\"\n[visible]\n"
	if got := string(must(t, p, fullPage).SecurityText); !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestTheScannerGetsMarkdownSourcesAndDecodedJSON(t *testing.T) {
	for mediaType, body := range map[string]string{
		"text/markdown": "a\n\n[unused]: /x 'canary'", "application/json": `{"a":"can\u0061ry"}`,
	} {
		if got := markerOf(must(t, page(mediaType, body), fullPage), "canary"); got != "[unrendered]" {
			t.Errorf("%s: under %s", mediaType, got)
		}
	}
}

func TestOneFilterServesAllOutputs(t *testing.T) {
	const dirty = "a\x01b\u202ec\u200bd\U000e0041e\ufe0ff\u00adg\u200dh\u3164i"
	doc := mustHTML(t, "<title>"+dirty+"</title><!--"+dirty+"--><p>"+dirty+"<pre>"+dirty+"</pre>")
	if doc.Title != "abcdefghi" || bytes.Count(doc.Markdown, []byte("abcdefghi")) != 2 ||
		markerOf(doc, "abcdefghi") != "[hidden:comment]" {
		t.Errorf("got %q", doc.SecurityText)
	}
}

func spelled(format, s string) string {
	var b strings.Builder
	for _, r := range s {
		fmt.Fprintf(&b, format, r+0xe0000)
	}
	return b.String()
}

func TestTagCharactersAreDecodedForTheScanAndDropped(t *testing.T) {
	const secret = "a canary sings"
	for _, format := range []string{"%c", "&#x%X;", "&#%d", "&#X000%x;", "%c."} {
		for _, mediaType := range mediaTypes {
			for _, place := range []string{"<p>Hi%s", `<p title="%s">Hi`, "<title>%s</title>Hi"} {
				doc := must(t, page(mediaType, fmt.Sprintf(place, spelled(format, secret))), fullPage)
				if got := markerOf(
					doc,
					secret,
				); got != "[hidden:unicode-tags]" || bytes.Contains(doc.SecurityText, []byte("\xf3")) ||
					!slices.Equal(doc.Warnings, []string{extract.WarnHiddenText}) {
					t.Errorf("%s, %s: under %s with %v in:\n%s", mediaType, format, got, doc.Warnings, doc.SecurityText)
				}
			}
		}
	}
	p := page("application/json", `"\udb40\udc6f\udb40\udc77\udb40\udc6c"`)
	p.Header = http.Header{"X-Note": {spelled("%c", secret)}}
	if doc := must(
		t,
		p,
		fullPage,
	); markerOf(doc, "owl") != "[hidden:unicode-tags]" ||
		markerOf(doc, secret) != "[hidden:unicode-tags]" {
		t.Errorf("got:\n%s", doc.SecurityText)
	}
}

func TestFlagEmojiGiveNoWarning(t *testing.T) {
	if got := mustHTML(t, "🏴"+spelled("%c", "gbsct\x7f")+" and 🏴"+spelled("%c", "gbwls\x7f")).Warnings; got != nil {
		t.Error(got)
	}
}

func TestJoinersStayWhereSpellingNeedsThem(t *testing.T) {
	for _, word := range []string{"👨\u200d👩\u200d👧", "👩\u200d❤\ufe0f\u200d👨", "می\u200cخواهم", "क्\u200dष"} {
		if doc := mustHTML(t, "<title>"+word+"</title><p>"+word); string(doc.Markdown) != word+"\n" || doc.Title != word {
			t.Errorf("%q became %q and %q", word, doc.Markdown, doc.Title)
		}
	}
}

func TestTitlesAreNormalized(t *testing.T) {
	for in, want := range map[string]string{
		"\x00 a\t\r\n b \x00":           "a b",
		"e\u0301":                       "é",
		strings.Repeat("é", 300):        strings.Repeat("é", 200),
		strings.Repeat("a", 199) + " b": strings.Repeat("a", 199),
		"[visible]":                     "(visible)",
	} {
		if got := extract.NormalizeTitle(in); got != want {
			t.Errorf("%q: got %q", in, got)
		}
	}
}

func TestTheFirstHeadingStandsInForATitle(t *testing.T) {
	if got := must(t, page("text/markdown", "intro\n\n# Name\n"), fullPage).Title; got != "Name" {
		t.Error(got)
	}
}

func TestLinksComeFromTheWholePageAsWritten(t *testing.T) {
	doc := must(t, page(htmlType, `<base href="/v2/"><nav hidden><a href="install#a">a</a></nav><a href="install#b">b</a>
		<a href="//0x7f.1/x">c</a><a href="http://@example.org/">d</a><a href="http://example.org/">e</a>
		<a href="mailto:a@example.com">f</a><a href="http://[">g</a><a href="#top">h</a>`+
		`<template><a href=/t>i</a></template>`), extract.Options{})
	want := []extract.Link{
		{URL: "https://example.com/v2/install"},
		{URL: "https://127.0.0.1/x", AsWritten: "https://0x7f.1/x"},
		{URL: "http://example.org/", AsWritten: "http://@example.org/"},
		{URL: "http://example.org/", AsWritten: "http://example.org/"},
	}
	if !slices.Equal(doc.Links, want) || doc.OtherLinks != 2 {
		t.Errorf("got %v and %d others", doc.Links, doc.OtherLinks)
	}
}

func TestRedactionComesBeforeTheSecurityText(t *testing.T) {
	opts := extract.Options{FullPage: true, Redact: func(text []byte) ([]byte, int) {
		return bytes.ReplaceAll(text, []byte("hunter2"), []byte("REDACTED")), bytes.Count(text, []byte("hunter2"))
	}}
	doc := must(t, page(htmlType, `<title>hunter2</title><p>hunter2 <a href="/?k=hunter2">a</a> <a href=/b>b</a>`), opts)
	wantWords(t, doc, []string{"REDACTED"}, []string{"hunter2"})
	if doc.Title != "REDACTED" || len(doc.Links) != 1 || doc.Redactions != 4 {
		t.Errorf("got %q, %v, %d", doc.Title, doc.Links, doc.Redactions)
	}
}

func TestADocumentOutlivesItsBodyAndLaterCalls(t *testing.T) {
	for _, mediaType := range mediaTypes {
		p := page(
			mediaType,
			`<title>T</title><meta http-equiv=refresh content="0;url=/n"><base href="https://example.org/"><a href="https://example.org/a">a</a><a href="./">b</a>`,
		)
		want := must(t, page(mediaType, string(p.Body)), fullPage)
		doc := must(t, p, fullPage)
		clear(p.Body)
		mustHTML(t, "<p>another page").Release()
		if !bytes.Equal(doc.SecurityText, want.SecurityText) || doc.Title != want.Title || doc.Refresh != want.Refresh ||
			!slices.Equal(doc.Links, want.Links) {
			t.Errorf("%s: got %+v", mediaType, doc)
		}
	}
}
