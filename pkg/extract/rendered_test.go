package extract_test

import (
	"slices"
	"strings"
	"testing"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
)

func mustRendered(t *testing.T, source, rendered string) *extract.Document {
	t.Helper()
	p := page(htmlType, source)
	p.Rendered = []byte(rendered)
	return must(t, p, fullPage)
}

func linkFragments(doc *extract.Document) (fragments []string) {
	for _, link := range doc.Links {
		_, fragment, _ := strings.Cut(link.URL, "#")
		fragments = append(fragments, fragment)
	}
	return fragments
}

func TestARenderedPagesSourceIsScannedButNotTwice(t *testing.T) {
	doc := mustRendered(t, `<p>kept words<p>replaced words<script>scripted()</script>`, `<p>kept words<p>added words`)
	wantWords(t, doc, []string{"kept", "added"}, []string{"replaced"})
	for word, want := range map[string]string{
		"kept": "[visible]", "replaced": "[hidden:source]", "scripted": "[hidden:script]",
	} {
		if got := markerOf(doc, word); got != want {
			t.Errorf("%q is under %s, want %s", word, got, want)
		}
	}
}

func TestAPageThatRendersOnlyANoticeStillNeedsJavaScript(t *testing.T) {
	if doc := mustRendered(t, `<div id=app>`, `<nav>Home</nav><p>Loading…`); doc.Unusable != reason.NeedsJavaScript {
		t.Errorf("got %q", doc.Unusable)
	}
}

func TestOnlyARenderedPageLinksToRoutes(t *testing.T) {
	const links = `<a href="#/a">a</a> <a href="#/b?id=1">b</a> <a href="#/">home</a> <a href="#part">part</a>`
	for source, want := range map[string][]string{
		"": {"/a", "/b?id=1"}, "<script src=docsify.js></script>": {"/a", "/b"},
	} {
		if got := linkFragments(mustRendered(t, source, links)); !slices.Equal(got, want) {
			t.Errorf("with %q: got %q, want %q", source, got, want)
		}
	}
	if doc := mustHTML(t, links); len(doc.Links) > 0 {
		t.Errorf("a page that was not rendered has the links %v", doc.Links)
	}
}

func TestARouteInAWithheldPassageIsNotFollowed(t *testing.T) {
	doc := mustRendered(t, "", `<p>Flagged <a href="#/a">one</a><p>Harmless <a href="#/b">two</a>`)
	number := slices.IndexFunc(strings.Split(string(doc.SecurityText), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "Flagged [one]")
	})
	if rest, _ := doc.Withhold(doc.Lines([]int{number + 1})); !slices.Equal(linkFragments(rest), []string{"/b"}) {
		t.Errorf("the links left are %v", rest.Links)
	}
}

func TestAPageAwaitsAScriptOnlyIfItPlainlyLacksItsContent(t *testing.T) {
	const script = `<script src="app.js"></script>`
	article := "<p>" + strings.Repeat("A sentence of the article. ", 20)
	for html, want := range map[string]bool{
		script + `<nav>` + strings.Repeat(`<a href="/a">A link</a> `, 99) + `</nav>`: true,
		script + `<h1>Prices</h1><div id="root"></div>`:                              true,
		script + `<h1>Prices</h1><p>Loading prices…`:                                 true,
		script + `<h1>Prices</h1><p>{{ price }}`:                                     true,
		script + `<h1>Prices</h1><p>All is free.`:                                    false,
		script + `<div id="root"></div>` + article:                                   false,
		`<h1>Prices</h1><div id="root"></div>`:                                       false,
	} {
		if got := mustHTML(t, html).AwaitsScript; got != want {
			t.Errorf("got %v for %s", got, html)
		}
	}
}

func TestARenderedAPIReferenceKeepsItsShortLabelsAndNoHiddenText(t *testing.T) {
	p := page(htmlType, `<div id="app"></div>`)
	for _, class := range []string{"swagger-ui", "sc-abc api-content"} {
		p.Rendered = []byte(`<nav><a href="/">Menu</a></nav><div class="` + class + `"><article><h1>Tides</h1><p>` +
			strings.Repeat("A sentence of the description. ", 30) + `</article><div class="sidebar">` +
			`<div><a href="#/pets">GET</a></div><div><a href="#/pets">/gauges</a></div><div hidden>unseen</div></div></div>`)
		wantWords(t, must(t, p, extract.Options{}), []string{"/gauges"}, []string{"Menu", "unseen"})
	}
}
