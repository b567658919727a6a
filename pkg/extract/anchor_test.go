package extract_test

import (
	"bytes"
	"strings"
	"testing"

	"baleen/pkg/extract"
)

func TestABlockEndsWithItsAnchors(t *testing.T) {
	for name, c := range map[string]struct{ html, want string }{
		"own id": {`<h2 id="pools">Pools</h2>`, "## Pools [](#pools)"},
		"no id":  {`<div id="wrap"><h2>Pools</h2></div>`, "## Pools"},
		"the permalink decides": {
			`<h2><span id="KeepAlive">KeepAlive</span> <span id="keepalive">Directive</span><a href="#keepalive">¶</a></h2>`,
			"## KeepAlive Directive [](#keepalive)",
		},
		"a section and its label": {
			`<section id="lists"><span id="tut-lists"></span><span id="index-3"></span><h2>Lists</h2></section>`,
			"## Lists [](#lists)[](#tut-lists)",
		},
		"an inner section": {
			`<div class="sect1" id="A"><div><h2>a</h2></div><div class="sect2" id="B"><h3>b</h3></div></div>`,
			"## a [](#A)\n\n### b [](#B)",
		},
		"a name":             {`<a name="old"></a> <h2>Old</h2>`, "## Old [](#old)"},
		"a named paragraph":  {`<a name="q1"></a><hr><p>One.<p><a name="q2"></a>Two.`, "One. [](#q1)\n\nTwo. [](#q2)"},
		"an open paragraph":  {`<p>One. <a name="b"></a> <!-- --> <h2>B</h2>`, "One.\n\n## B [](#b)"},
		"a name amid text":   {`<p>One <a name="b"></a>two.<h2>B</h2>`, "One two.\n\n## B"},
		"a hidden label":     {`<p>One.<a name="b"></a><i style="display: none">b</i><p>Two.`, "One.\n\nTwo. [](#b)"},
		"a term":             {`<dl><dt id="os.stat">stat<dd>Reads.</dl>`, "**stat** [](#os.stat)\n\nReads."},
		"brackets":           {`<h3 id="add(int,E))">add</h3>`, `### add [](#add(int,E)\))`},
		"a link to itself":   {`<h2 id="x"><a href="#x">Title</a></h2>`, "## Title [](#x)"},
		"a repeated id":      {`<h2 id="x">a</h2><h2 id="x">b</h2>`, "## a [](#x)\n\n## b"},
		"a link to a block":  {`<p><a href="#b">see</a><p id="b">one<p id="c">two`, "[see](#b)\n\none [](#b)\n\ntwo"},
		"a link to code":     {`<p><a href="#b">see</a><pre id="b">x</pre>`, "[see](#b)\n\n[](#b)\n\n```\nx\n```"},
		"a link to nothing":  {`<p><a href="#top">up</a>`, "up"},
		"a link to a slug":   {`<p><a href="#set-up">go</a><h2>Set up</h2>`, "[go](#set-up)\n\n## Set up [](#set-up)"},
		"an escaped link":    {`<p><a href="#%C3%BC">go</a><h2 id="ü">U</h2>`, "[go](#ü)\n\n## U [](#ü)"},
		"a document's pages": {`<div id="page=1"><p>a<h2>b</h2></div><div id="page=2"><h2>c</h2></div>`, "a [](#page=1)\n\n## b\n\n## c [](#page=2)"},
		"a hidden heading":   {`<p><a href="#x">go</a><h2 hidden id="x">Secret</h2>`, "go"},
		"a sentence":         {`<h2 id="send the keys">T</h2>`, "## T"},
		"a long id":          {`<h2 id="` + strings.Repeat("a-", 51) + `">T</h2>`, "## T"},
		"invisible marks":    {"<h2 id=\"a\U000E0100b\">T</h2>", "## T"},
		"markup":             {`<h2 id="a)[x](https://b.example/">T</h2>`, "## T"},
	} {
		if got := string(mustHTML(t, c.html).Markdown); got != c.want+"\n" {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

// linesWith returns the lines of the security text that hold a word.
func linesWith(doc *extract.Document, word string) []extract.Line {
	var numbers []int
	for i, line := range strings.Split(string(doc.SecurityText), "\n") {
		if strings.Contains(line, word) {
			numbers = append(numbers, i+1)
		}
	}
	return doc.Lines(numbers)
}

func TestAFlaggedAnchorIsWithheldWithItsLinks(t *testing.T) {
	doc := mustHTML(t, `<title>T</title><p><a href="#obey-me">go</a><h2 id="obey-me">Pools</h2><p>Ten.`)
	rest, passages := doc.Withhold(linesWith(doc, "obey-me"))
	if passages != 2 || bytes.Contains(rest.SecurityText, []byte("obey")) {
		t.Errorf("%d passages withheld, leaving %q", passages, rest.SecurityText)
	}
}

func TestAnExcusedHeadingLeavesItsAnchorToTheScan(t *testing.T) {
	doc := mustHTML(t, `<title>T</title><h2 id="obey-me">Pools</h2>`)
	line := linesWith(doc, "## Pools")[0]
	if rest := line.Without(func(passage string) bool { return passage == "Pools" }); rest != "#obey-me" {
		t.Errorf("what is left of %q is %q", line.Text, rest)
	}
}

func TestTextLinksKeepAnchorsAndAreStillFollowed(t *testing.T) {
	body := `<title>T</title><h2 id="a">A</h2><p>See <a href="/b">the <b>rest</b></a> or <a href="#a">this</a>.`
	doc := must(t, page(htmlType, body), extract.Options{FullPage: true, TextLinks: true})
	if got := string(doc.Markdown); got != "## A [](#a)\n\nSee the **rest** or this.\n" || len(doc.Links) != 1 {
		t.Errorf("got %q with the links %v", got, doc.Links)
	}
	if rest, _ := doc.Withhold(linesWith(doc, "See the")); len(rest.Links) != 0 {
		t.Errorf("a withheld passage's link is followed: %v", rest.Links)
	}
}
