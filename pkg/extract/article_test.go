package extract_test

import (
	"strings"
	"testing"

	"baleen/pkg/extract"
)

const headline = `<h1>Field notes</h1>`

func mainContent(t *testing.T, content string) *extract.Document {
	t.Helper()
	return must(t, page(htmlType, site(content, "1")), extract.Options{})
}

func TestAnArticleKeepsItsSummary(t *testing.T) {
	const summary = "Why the fleet stayed in port for a whole spring"
	for _, lead := range []string{
		`<p class=article-intro>%s</p>`, `<div class=excerpt>%s</div>`, `<h2 class=subtitle>%s</h2>`,
		`<div class=x7><p>%s</p></div>`, `<div class=meta><a href=/t>Sea</a></div><div class=teaser-text>%s</div>`,
	} {
		header := `<header class=article-header>` + headline + strings.Replace(lead, "%s", summary, 1) + `</header>`
		doc := mainContent(t, `<article>`+header+`<div class=article-body>`+paragraphs(12)+`</div></article>`)
		wantWords(t, doc, []string{summary, "day 11"}, nil)
	}
}

func TestAnArticleKeepsItsFactsAndCaptions(t *testing.T) {
	text := `<div class=description>` + paragraphs(4) + `</div>`
	for _, rest := range []string{
		`<div class=event-meta><dl><dt>Date<dd>12 May<dt>Venue<dd>Oban pier</dl></div>`,
		`<div class=event-meta><dl><dt>When<dd>12 May<dt>Where<dd><a href=/map>Oban pier</a></dl></div>`,
		`<aside class=factbox><h3>In brief</h3><p>Sails on 12 May<p>From Oban pier</aside>` + text,
		`<figure class=photo><img src=a.jpg><figcaption>The crew at Oban pier on 12 May</figcaption></figure>` + text,
	} {
		wantWords(t, mainContent(t, `<main>`+headline+text+rest+`</main>`), []string{"12 May", "Oban pier"}, nil)
	}
}

func TestAShortItemComesWithoutWhatIsListedAfterIt(t *testing.T) {
	teasers := numbered(`<div class=item><h3><a href="/n%[1]d">Elsewhere the harbour story %[1]d</a></h3>`+
		`<p>Elsewhere a council met on Tuesday to decide what is to become of the old fish market and its sheds.</div>`, 20)
	links := `<ul>` + numbered(`<li><a href="/a%[1]d">Elsewhere in month %[1]d</a>`, 60) + `</ul>`
	item := headline + `<p class=date>3 May 2024` + paragraphs(2)
	for name, content := range map[string]string{
		"teasers":            `<main><article>` + item + `</article><div class=grid>` + teasers + `</div></main>`,
		"teasers, announced": `<div class=content>` + item + `<h2>More news</h2>` + teasers + `</div>`,
		"a list, announced":  `<main>` + item + `<section><h2>More news</h2>` + links + `</section></main>`,
		"an archive":         `<main><article>` + item + `</article><div><h2>By month</h2>` + links + `</div></main>`,
		"tags":               `<article>` + item + `<div class=tags>` + links + `</div></article>`,
	} {
		t.Run(name, func(t *testing.T) {
			doc := mainContent(t, content)
			wantWords(t, doc, []string{"# Field notes", "day 0", "day 1"}, []string{"Elsewhere", "More news"})
		})
	}
}

func TestTheListsBesideALongArticleAreNoIndex(t *testing.T) {
	links := `<ul>` + numbered(`<li><a href="/a%[1]d">Elsewhere in month %[1]d</a>`, 80) + `</ul>`
	text := `<div class=text>` + paragraphs(20) + `</div>`
	doc := mainContent(t, `<main>`+headline+text+`<div class=rail>`+links+`</div></main>`)
	wantWords(t, doc, []string{"day 0", "day 19"}, []string{"Elsewhere"})
}

func TestAnArticleComesWithoutItsReadersComments(t *testing.T) {
	said := strings.Repeat("I remember those winters well, and my father always said the same about the herring. ", 5)
	comment := `<li class=comment><div class=author>reader%d</div><div class=text><p>` + said + `</p></div>`
	comments := `<ol>` + numbered(comment, 15) + `</ol>`
	item := headline + paragraphs(3)
	for name, content := range map[string]string{
		"in a folder of files": `<link rel=stylesheet href=a.css>` + strings.Repeat(`<a href=a.html></a>`, 50) +
			item + `<div id=comments>` + comments + `</div>`,
		"after it":      `<main><article>` + item + `</article><section id=comments>` + comments + `</section></main>`,
		"inside it":     `<article>` + item + `<div class=comments-area>` + comments + `</div></article>`,
		"no landmarks":  `<div class=post>` + item + `</div><div class=commentlist>` + comments + `</div>`,
		"with its code": `<main>` + item + `<pre>make all</pre><div id=comments>` + comments + `</div></main>`,
		"only a heading names them": `<main><article>` + item + `</article><section><h2>15 Comments</h2>` +
			numbered(`<div class=c1><b>reader%d</b><p>`+said+`</p></div>`, 15) + `</section></main>`,
	} {
		t.Run(name, func(t *testing.T) {
			wantWords(t, mainContent(t, content), []string{"day 0", "day 2"}, []string{"herring", "reader3"})
		})
	}
}

func TestAThreadKeepsEveryPost(t *testing.T) {
	for _, class := range []string{"post", "comment", "message"} {
		post := `<article class=` + class + `><div class=author>member</div><div class=body><p>Post %d: mine has worked ` +
			`well for two seasons, though the cable wore through where it passes over the rail of the boat.</p></div></article>`
		doc := mainContent(t, `<main>`+headline+numbered(post, 8)+`</main>`)
		wantWords(t, doc, strings.Split(numbered("Post %d:|", 8), "|"), nil)
	}
}

func TestNoNameDropsAPartOfAManual(t *testing.T) {
	for _, name := range []string{
		"latest", "pagination", "deprecation-comment", "related", "sidebar", "menu", "share", "cookies",
		"footer-notes", "popup",
	} {
		part := `<div class="` + name + `"><h2>Limits</h2><p>This call is kept for old programs, and will go.</p></div>`
		doc := mainContent(t, `<main>`+headline+paragraphs(5)+`<pre>make all</pre>`+paragraphs(2)+part+`</main>`)
		wantWords(t, doc, []string{"## Limits", "old programs"}, nil)
	}
}

func TestAChaptersTableOfContentsIsItsContent(t *testing.T) {
	chapter := `<div class=navheader><a href=a.html>Prev</a></div><div class=chapter>` + headline +
		`<div class=toc><dl>` + numbered(`<dt><a href="s%[1]d.html">Part %[1]d</a>`, 5) + `</dl></div></div>`
	wantWords(t, must(t, page(htmlType, chapter), extract.Options{}), []string{"Part 0", "Part 4"}, []string{"Prev"})
}

func TestALanguageBarGoesAndAListOfLanguagesInTheTextStays(t *testing.T) {
	links := `<a href=/de>Deutsch</a> | <a href=/fr>Français</a>`
	doc := mainContent(t, `<main>`+headline+`<p>Also in: `+links+paragraphs(3)+`</main>`)
	wantWords(t, doc, []string{"day 0"}, []string{"Deutsch"})
	doc = mainContent(t, `<main>`+headline+paragraphs(3)+`<pre>make all</pre><p>`+links+paragraphs(3)+`</main>`)
	wantWords(t, doc, []string{"Deutsch"}, nil)
}

func TestAMenuUnderATitleAloneIsTheContent(t *testing.T) {
	parts := numbered(`<li><a href="s%[1]d.html">Part %[1]d</a>`, 5)
	index := `<main>` + headline + `<nav><ul>` + parts + `</ul></nav></main>`
	wantWords(t, must(t, page(htmlType, index), extract.Options{}), []string{"Part 0", "Part 4"}, nil)
}

func TestWhatStandsBeforeAManualsFirstHeadingStays(t *testing.T) {
	module := `<title>Tide.Gauge</title><div id=top><a href=index.html>Index</a></div><div id=content>` +
		`<table class=info><tr><th>Stability<td>experimental</table><p class=caption>Tide.Gauge` +
		`<div id=interface><h1>Documentation</h1>` + paragraphs(6) + `</div></div>`
	doc := must(t, page(htmlType, module), extract.Options{})
	wantWords(t, doc, []string{"Stability", "experimental", "Tide.Gauge", "day 5"}, []string{"Index"})
}

func TestADocumentWithoutATemplateKeepsChaptersOfAnyName(t *testing.T) {
	works := `<ul>` + numbered(`<li><a href="/w%[1]d">Work %[1]d</a>`, 4) + `</ul>`
	paper := headline + paragraphs(8) + `<h2>Related work</h2>` + works + `<h2>Comments</h2><p>None so far.`
	wantWords(t, must(t, page(htmlType, paper), extract.Options{}), []string{"Work 3", "None so far"}, nil)
}
