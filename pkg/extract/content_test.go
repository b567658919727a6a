package extract_test

import (
	"bytes"
	"strings"
	"testing"

	"baleen/pkg/extract"
	"baleen/pkg/weburl"
)

func paragraphs(n int) string {
	return numbered(
		"<p>On day %d the whales moved north along the shelf, feeding where the cold water rose, and the crew logged each dive until dark.</p>",
		n,
	)
}

// site puts content between a site's usual header and footer.
func site(content, stamp string) string {
	return `<title>Field notes</title><header><nav><ul>` + numbered(
		`<li><a href="/s%[1]d">Section %[1]d</a>`,
		8,
	) + `</ul></nav></header>` +
		content + `<footer><a href=/privacy>Privacy policy</a><p>© Example. All rights reserved. Build ` + stamp + `</footer>`
}

func TestMainContentIsKeptAndItsSurroundingsAreNot(t *testing.T) {
	consent := strings.Repeat(
		"<p>We and our partners use cookies to store and access information on your device, and to measure advertising.</p>",
		12,
	)
	for _, c := range []struct {
		name, html      string
		present, absent []string
	}{
		{"an article", `<article><h1>Field notes</h1>` + paragraphs(6) + `</article>`, []string{"# Field notes", "day 0", "day 5"}, nil},
		{"a short article under a consent dialog", `<div role=dialog aria-modal=true>` + consent + `</div><main aria-hidden=true><h1>Brief</h1>` + paragraphs(1) + `</main>`, []string{"Brief", "day 0"}, []string{"partners"}},
		{"a short article under a consent banner", `<div id=cookie-consent>` + consent + `<button>Accept all</button></div><article><h1>Brief</h1>` + paragraphs(1) + `</article>`, []string{"Brief", "day 0"}, []string{"partners"}},
		{"a docs page about cookies", `<main><section id=cookies><h1>Cookies</h1><p>A cookie is stored by the browser, which sends it back with each request.<section id=cookie-consent><h2>Cookie consent</h2><p>Ask for consent before you set cookies. Accept all is not a default.<pre>Set-Cookie: a=b</pre></section></section></main>`, []string{"# Cookies", "stored by", "## Cookie consent", "Accept all", "Set-Cookie"}, nil},
		{"a body in a widget", `<div class="widget sidebar-widget"><h1>Field notes</h1>` + paragraphs(4) + `</div>`, []string{"day 0", "day 3"}, nil},
		{"sibling sections", `<h1>Field notes</h1>` + numbered(`<section><h2>Leg %d</h2>`+paragraphs(2)+`</section>`, 3), []string{"Leg 0", "Leg 1", "Leg 2"}, nil},
		{"a thread", `<h1>Which hydrophone?</h1>` + numbered(`<div class="comment"><div class=author>user%[1]d</div><div class=body><p>Reply %[1]d: mine has worked well for two seasons.</p></div></div>`, 5), []string{"Reply 0", "Reply 1", "Reply 2", "Reply 3", "Reply 4"}, nil},
		{"a thread under a linked title", `<h2><a href=/t/1>Field notes</a></h2><p>Print</p><div class=post>` + paragraphs(6) + `</div>`, []string{"[Field notes]", "day 5"}, nil},
		{"a sale", `<h1>Field notes</h1>` + numbered(`<div class=product><h3>Kettle %[1]d</h3>`+paragraphs(1)+`<div class=was><s>$9%[1]d</s></div><div class=now>$5%[1]d</div></div>`, 5), []string{"$50", "$54"}, nil},
		{"a manual whose chapters sound like a template's parts", `<main><h1>Field notes</h1>` + paragraphs(2) + `<section id=related-functions><h2>Related functions</h2><dl><dt id=thread_key><code>thread_key</code><dd>Makes a key.</dl></section><section id=share-data><h2>Share data</h2><p>Like so:<pre>import config</pre></section></main>`, []string{"## Related functions", "thread_key", "Makes a key.", "Like so:", "import config"}, nil},
		{"an index", `<main><h1>Index</h1>` + paragraphs(1) + `<ul>` + numbered(`<li><a href="/e%[1]d">Entry %[1]d</a>`, 60) + `</ul></main>`, []string{"day 0", "Entry 0", "Entry 59"}, nil},
		{"an index without landmarks", `<h1>Index</h1><ul>` + numbered(`<li><a href="/e%[1]d">Entry %[1]d</a>`, 9) + `</ul>`,
			[]string{"Entry 0", "Entry 8"}, nil},
		{"a few words", `<p>Back soon.`, []string{"Back soon."}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			doc := must(t, page(htmlType, site(c.html, "1")), extract.Options{})
			wantWords(t, doc, c.present, append(c.absent, "Section 3", "Privacy"))
			if markerOf(doc, "Section 3") != "[unrendered]" || len(doc.Links) < 9 {
				t.Errorf("the menu is under %s, with %d links", markerOf(doc, "Section 3"), len(doc.Links))
			}
		})
	}
}

func TestAPlainPageIsKeptWhole(t *testing.T) {
	p := page(
		htmlType,
		`<h1>Home</h1><p>Welcome.<p><a href=/a>First</a> <a href=/b>Second</a>`+paragraphs(
			2,
		)+`<ul><li><a href=/c>Third</a></ul>`,
	)
	if got, want := must(t, p, extract.Options{}).Markdown, must(t, p, fullPage).Markdown; !bytes.Equal(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestFullPageKeepsTheSurroundings(t *testing.T) {
	wantWords(t, mustHTML(t, site(paragraphs(3), "1")), []string{"Section 3", "day 2", "Privacy"}, nil)
}

func TestTheTitleStandsOnce(t *testing.T) {
	doc := must(
		t,
		page(htmlType, site(`<main><h1>Field notes</h1><h1>Field notes</h1>`+paragraphs(3)+`</main>`, "1")),
		extract.Options{},
	)
	if n := bytes.Count(doc.Markdown, []byte("Field notes")); n != 1 {
		t.Errorf("%d times in:\n%s", n, doc.Markdown)
	}
}

func TestMarkdownIgnoresBuildStampsAndThePagesOwnName(t *testing.T) {
	content := `<h1>Field notes</h1><p>See <a href="#end">the end</a> and <a href="more">more</a>.` + paragraphs(2)
	a, b := page(htmlType, site(content, "1a2b")), page(htmlType, site(content, "99f0 on a Tuesday"))
	b.URL, _ = weburl.Parse("https://example.com/v1/guide/index.html")
	if first, second := must(
		t,
		a,
		extract.Options{},
	).Markdown, must(
		t,
		b,
		extract.Options{},
	).Markdown; !bytes.Equal(
		first,
		second,
	) {
		t.Errorf("%s\ndiffers from\n%s", first, second)
	}
}

func BenchmarkExtract(b *testing.B) {
	p := page(
		htmlType,
		site("<main>"+strings.Repeat(`<h2>Part</h2>`+paragraphs(5)+`<pre><span>make</span> all</pre>`, 50)+"</main>", "1"),
	)
	b.SetBytes(int64(len(p.Body)))
	for b.Loop() {
		doc, err := extract.Extract(p, extract.Options{})
		if err != nil {
			b.Fatal(err)
		}
		doc.Release()
	}
}

func TestEachPostKeepsItsAuthor(t *testing.T) {
	const post = `<div class="message"><div class="message-user"><img src=a.png><div><a class="username" href="/u">member%d</a></div>` +
		`<div class="message-extras"><div>Joined May 2020</div><div>Posts 12</div></div></div><div class="message-body">`
	body := `<div class="thread"><h1>Field notes</h1>` + numbered(post+paragraphs(3)+`</div></div>`, 5) + `</div>`
	wantWords(
		t,
		must(t, page(htmlType, site(body, "1")), extract.Options{}),
		strings.Fields(numbered("member%d ", 5)),
		nil,
	)
}
