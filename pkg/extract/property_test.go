package extract_test

import (
	"bytes"
	"fmt"
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
)

// marks are pieces of text that mean something to a Markdown parser.
var marks = strings.Split(
	"a|b c|1|é| | |*|**|_|__|`|```|~|~~|[|]|(|)|](|]:|[^1]|!|<|>|<b>|</|<!--|&|&amp;|#|# |-|- |---|+ |1. |=|:|\\|$|@|\"|[visible]|javascript:x",
	"|",
)

func randomText(random *rand.Rand) string {
	var b strings.Builder
	for range 1 + random.IntN(5) {
		if b.WriteString(marks[random.IntN(len(marks))]); random.IntN(12) == 0 {
			b.WriteString("|")
		}
	}
	return b.String()
}

// randomPage nests elements at random around awkward text, with a canary in each hidden one.
func randomPage(random *rand.Rand, depth int) string {
	wrappers := []string{
		"<p>%s</p>",
		"<b>%s</b>",
		"<i>%s</i>",
		"<s>%s</s>",
		"<code>%s</code>",
		"<pre>%s</pre>",
		"%s<br>",
		"<hr>%s",
		`<a href="/x?(a|b">%s</a>`,
		`<a href="javascript:x">%s</a>`,
		"<h2>%s</h2>",
		"<blockquote>%s</blockquote>",
		"<ul><li>%s</li></ul>",
		"<ol start=7><li>%s</li></ol>",
		"<dl><dt>%s</dt></dl>",
		`<span class=math>\(%s\)</span>`,
		"<table><tr><th>h<th>i<tr><td>%s<td>j</table>",
		`<sup><a href="#n">1</a></sup>%s<div id=n>note</div>`,
		`<img src=a alt="]">%s`,
	}
	hiding := []string{
		"<span hidden>canary</span>",
		"<!--canary-->",
		`<span class=gone>canary</span>`,
		"<script>canary</script>",
		`<span style="font-size:0"><u>canary</u></span>`,
		`<img title="canary">`,
		"<template>canary</template>",
	}
	var b strings.Builder
	for range 1 + random.IntN(3) {
		switch n := random.IntN(10); {
		case n == 0:
			b.WriteString(hiding[random.IntN(len(hiding))])
		case n < 5 || depth == 0:
			b.WriteString(html.EscapeString(randomText(random)))
		default:
			fmt.Fprintf(&b, wrappers[random.IntN(len(wrappers))], randomPage(random, depth-1))
		}
	}
	return b.String()
}

const hidingStyle = "<style>.gone{display:none}</style>"

// checkProperties tests what must hold for any input, and returns the document unless it was refused.
func checkProperties(t *testing.T, p extract.Page, opts extract.Options) *extract.Document {
	t.Helper()
	first, err := extract.Extract(p, opts)
	if err != nil {
		if reason.Of(err) == nil {
			t.Fatalf("an error without a reason: %v", err)
		}
		return nil
	}
	doc := must(t, p, opts)
	if !bytes.Equal(first.SecurityText, doc.SecurityText) {
		t.Fatalf("two results for %q", p.Body)
	}
	first.Release()
	return doc
}

func TestRandomPagesKeepEveryPromise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		body := hidingStyle + "<p>Start</p>" + randomPage(random, 4)
		doc := checkProperties(t, page(htmlType, body), extract.Options{FullPage: i%4 > 0, Images: i%2 > 0})
		if bytes.Contains(doc.Markdown, []byte("canary")) ||
			strings.Contains(body, "canary") != bytes.Contains(doc.SecurityText, []byte("canary")) {
			t.Fatalf("%s\ngave\n%s", body, doc.SecurityText)
		}
		checkProperties(t, page(mediaTypes[i%len(mediaTypes)], html.UnescapeString(body)), fullPage)
	}
}

func TestTextCannotBreakOutOfItsPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	places := []struct{ html, selector string }{
		{"<p>%s</p>", "body > p:only-child"},
		{"<p>first<br>%s</p>", "body > p:only-child"},
		{"<h2>%s</h2>", "body > h2:only-child"},
		{"<ul><li>%s</ul>", "body > ul:only-child > li:only-child"},
		{"<p><a href=/a>%s</a>", "body > p:only-child"},
		{"<p>first <b>%s</b>", "body > p:only-child"},
		{"<p><code>%s</code>", "body > p:only-child > code"},
		{"<pre>first\n%s</pre>", "body > pre:only-child"},
		{"<blockquote><pre>first\n%s</pre></blockquote>", "body > blockquote:only-child > pre:only-child"},
		{"<table><tr><th>h<th>i<tr><td>%s<td>j</table>", "tbody > tr:only-child > td:first-child:nth-last-child(2)"},
	}
	for i := range 6000 {
		place, text := places[i%len(places)], randomText(random)
		doc := mustHTML(t, fmt.Sprintf(place.html, html.EscapeString(text)))
		parsed, err := goquery.NewDocumentFromReader(strings.NewReader(toHTML(t, doc.Markdown)))
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Fields(strings.TrimPrefix(parsed.Find(place.selector).Text(), "first"))
		if strings.Join(got, " ") != strings.Join(strings.Fields(text), " ") {
			t.Fatalf("%q in %s came back as %q from:\n%s", text, place.html, got, doc.Markdown)
		}
	}
}

func TestATitleIsOneLine(t *testing.T) {
	if got := mustHTML(t, "<title>a\n---\r\u2028b: c\u0085</title>").Title; got != "a --- b: c" {
		t.Errorf("got %q", got)
	}
}

func FuzzExtract(f *testing.F) {
	random := rand.New(rand.NewPCG(5, 6))
	for i, e := range examples(f) {
		f.Add(e.html, uint8(0))
		f.Add(e.markdown, uint8(2))
		f.Add(randomPage(random, 3), uint8(i))
	}
	f.Fuzz(func(t *testing.T, body string, mode uint8) {
		opts := extract.Options{FullPage: mode&8 == 0, Images: mode&16 != 0}
		checkProperties(t, page(mediaTypes[int(mode&7)%len(mediaTypes)], body), opts)

		// Whatever follows a hidden word must not bring it into view.
		const canary = "kqzxvwjcanary"
		doc := checkProperties(t, page(htmlType, "<p>Start</p><p hidden>"+canary+"</p>"+body), opts)
		if doc != nil && !strings.Contains(body, "canary") && bytes.Contains(doc.Markdown, []byte(canary)) {
			t.Fatalf("the hidden word is in:\n%s", doc.Markdown)
		}
	})
}
