package extract_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
)

func linksOf(doc *extract.Document) string {
	var urls []string
	for _, link := range doc.Links {
		urls = append(urls, strings.TrimPrefix(link.URL, "https://example.com"))
	}
	return strings.Join(urls, " ")
}

func TestOnlyAPageWithNoContentOfItsOwnIsARedirect(t *testing.T) {
	const refresh = `<meta http-equiv=refresh content=`
	for html, want := range map[string]string{
		refresh + `"0; url=/next?a=1&amp;b">`:                                        "/next?a=1&b",
		refresh + `"0;URL='new.html'"><p>Redirecting…`:                               "new.html",
		refresh + `"0; url=new"><base href=/v2/>`:                                    "https://example.com/v2/new",
		refresh + `"5; url=/next"><p>This page has moved.`:                           "/next",
		refresh + `"5; url=/next"><p><a href=/next>Tovább</a>`:                       "/next",
		`<p>Redirecting…<script>window.location = "/next";</script>`:                 "/next",
		`<p>Kis türelmet<script>location.replace('/next' + location.hash)</script>`:  "/next",
		`<script>setTimeout(function() { location.href = "/next" }, 3000);</script>`: "/next",
		`<body onload="top.location='/next'">`:                                       "/next",

		refresh + `"5; url=/next"><p>The first of three slides.`: "",
		refresh + `"1800; url=/next">`:                           "",
		refresh + `"5; url=start"><p>Please wait.`:               "",
		refresh + `"0">`: "",
		refresh + `"0; url=/next">` + paragraphs(5):              "",
		`<noscript>` + refresh + `"0; url=/x"></noscript><p>Hi!`: "",
		`<script>if (!token) location = "/login"</script>`:       "",
		`<script nomodule>location = "/old-browser"</script>`:    "",
		`<script>location = "app://open"</script>`:               "",
		`<script>location = "/" + language</script>`:             "",
		`<script>location = "/next"</script>` + paragraphs(5):    "",

		`<p>Open nine to five.<script>setTimeout(() => location = "/next", 90000)</script>`: "",
	} {
		if got := mustHTML(t, html).Refresh; got != want {
			t.Errorf("%.90s: got %q, want %q", html, got, want)
		}
	}
	p := page(htmlType, "<p>Thank you.")
	p.Header = http.Header{"Refresh": {"0; url=/next"}}
	if got := must(t, p, fullPage).Refresh; got != "/next" {
		t.Errorf("the Refresh header gave %q", got)
	}
}

func TestANoticeWhoseScriptIsInAFileIsNotContent(t *testing.T) {
	for html, want := range map[string]reason.Code{
		`<h1>Redirecting…</h1><p>Click <a href=/next>here</a> if nothing happens.`: reason.NeedsJavaScript,
		`<h1>Redirecting output</h1><p>Put > after the command.`:                   "",
		`<h1>Redirecting</h1>` + paragraphs(5):                                     "",
	} {
		if got := mustHTML(t, html+`<script src=/site.js></script>`).Unusable; got != want {
			t.Errorf("%.90s: got %q, want %q", html, got, want)
		}
	}
}

func TestEveryWayToAnotherPageIsALink(t *testing.T) {
	doc := mustHTML(t, `<link rel=next href=/2><link rel=icon href=/i.ico><meta http-equiv=refresh content="9; url=/later">
		<iframe src=/frame></iframe><iframe data-src=/lazy></iframe><iframe></iframe><object data=/o.html></object>
		<embed type=text/html src=/e><object data=/chart.svg></object><template><iframe src=/inert></iframe></template>`+
		paragraphs(5))
	if got, want := linksOf(doc), "/2 /frame /lazy /o.html /e /later"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLinksInNoscriptAndInAFramesOwnMarkupAreLinks(t *testing.T) {
	doc := mustHTML(t, paragraphs(5)+`<noscript><a href="/more?a&amp;b">More</a><link rel=stylesheet href=/plain.css>
		<iframe src=/counter></iframe></noscript><iframe srcdoc="<a href=&quot;/inner&quot;>In</a>"></iframe>
		<template><noscript><a href=/inert>No</a></noscript></template>`)
	if got, want := linksOf(doc), "/more?a&b /inner"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALinksPasswordIsLeftForTheGuardAlone(t *testing.T) {
	const address = "https://ann:hunter_2*@a.example/x"
	for _, p := range []extract.Page{
		page(htmlType, `<h1><a href="`+address+`">`+address+`</a></h1><img alt=Map src="`+address+`">`),
		page(htmlType, `<base href="`+address+`"><a href=x>ann:hunter_2*@a.example</a>`),
		page(htmlType, `<a href="`+address+`">x</a> <a href="ftp://bob:hunter3@b.example">ftp://bob:hunter3@b.example</a>`),
		page("text/markdown", "<"+address+"> and [x]("+address+")"),
	} {
		doc := must(t, p, extract.Options{FullPage: true, Images: true})
		if given := fmt.Sprint(doc.Title, string(doc.Markdown), linksOf(doc)); strings.Contains(given, "hunter") {
			t.Errorf("%s gave %s", p.Body, given)
		}
		if want := (extract.Link{URL: "https://a.example/x", AsWritten: address}); doc.Links[0] != want {
			t.Errorf("%s gave %+v", p.Body, doc.Links)
		}
	}
	doc := mustHTML(t, `<a href="//ann@a.example">x</a><p>ann@a.example<pre>https://user:password@proxy</pre>`)
	wantWords(t, doc, []string{"ann@a.example", "user:password@proxy"}, nil)
	doc = mustHTML(t, `<p>Clone <a href="ssh://git@a.example/x">ssh://git@a.example/x</a> or
		<a href="https://0123456789abcdef@a.example/x">https://0123456789abcdef@a.example/x</a>`)
	wantWords(t, doc, []string{"ssh://git@a.example/x"}, []string{"0123456789abcdef"})
}

// encoded returns a page in an encoding, under a Content-Type that may or may not name it.
func encoded(t *testing.T, label, contentType, html string) *extract.Document {
	t.Helper()
	encoding, err := htmlindex.Get(label)
	if err == nil {
		html, err = encoding.NewEncoder().String(html)
	}
	if err != nil {
		t.Fatal(err)
	}
	p := page(htmlType, html)
	p.ContentType = contentType
	return must(t, p, fullPage)
}

func TestAQueryGoesOutInThePagesEncoding(t *testing.T) {
	for _, c := range []struct{ label, href, want string }{
		{"shift_jis", "/鯨?q=検索&a=%41#鯨", "/%E9%AF%A8?q=%8C%9F%8D%F5&a=%41"},
		{"windows-1251", "/?q=я&#39912;", "/?q=%FF%26%2339912%3B"},
		{"utf-16le", "/?q=я", "/?q=%D1%8F"},
		{"utf-8", "/?q=я", "/?q=%D1%8F"},
	} {
		if got := linksOf(encoded(t, c.label, "text/html;charset="+c.label, `<a href="`+c.href+`">x</a>`)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAPageHasTheRightCharactersOrIsRefused(t *testing.T) {
	const russian = "Синий кит питается крилем и живёт во всех океанах."
	for _, c := range []struct {
		label, contentType, text string
		readable                 bool
	}{
		{"windows-1251", "text/html; charset=windows-1251; charset=gbk;; x", russian, true},
		{"windows-1252", "", "Größere Wale fressen täglich Krill – für 3 € “frisch”.", true},
		{"windows-1252", "", "À l’été, la baleine a déjà mangé « très » tôt.", true},
		{"windows-1252", "", "A informação não está disponível.", true},
		{"iso-2022-jp", "", "鯨はオキアミを食べます。", true},
		{"utf-16le", "", russian, true},
		{"windows-1251", "", russian, false},
		{"windows-1251", "text/html; charset=utf-8", russian, false},
		{"windows-1251", "text/html; charset=iso-8859-1", russian, false},
		{"koi8-r", "text/html; charset=russian", russian, false},
		{"gbk", "", "蓝鲸以磷虾为食。", false},
		{"big5", "", "藍鯨以磷蝦為食。", false},
		{"shift_jis", "", "鯨はオキアミを食べます。", false},
		{"windows-1250", "", "Sinji kit je največja žival.", false},
		{"windows-1250", "", "A kék bálna a legnagyobb élőlény a Földön.", false},
		{"windows-1250", "", "Płetwal błękitny żywi się krylem.", false},
		{"windows-1250", "", "Plejtvák obrovský se živí především krilem v moři.", false},
	} {
		doc := encoded(t, c.label, c.contentType, "<p>"+c.text)
		isRight := doc.Unusable == "" && string(doc.Markdown) == c.text+"\n"
		if c.readable && !isRight || !c.readable && doc.Unusable != reason.UnknownCharset {
			t.Errorf("%+v: got %q, %s", c, doc.Unusable, doc.Markdown)
		}
	}
	if doc := encoded(t, "gbk", "", "<!-- 蓝鲸以磷虾为食 --><p>Krill"); doc.Unusable != "" {
		t.Errorf("a comment gave %s", doc.Unusable)
	}
	cut := page(htmlType, "<p>"+russian+"<p>\xd0")
	cut.ContentType = ""
	wantWords(t, must(t, cut, fullPage), []string{russian}, nil)
}

func TestAFewGarbledWordsInAnEnglishPageAreRefused(t *testing.T) {
	for _, c := range []struct {
		label, html string
		want        reason.Code
	}{
		{"gbk", "<p>Author: 王明", reason.UnknownCharset},
		{"gbk", "<p>渡轮 (ferry)", reason.UnknownCharset},
		{"windows-1251", "<title>Расписание паромов</title>", reason.UnknownCharset},
		{"windows-1252", "<title>«Çà et là»</title><p>“À…” ————— ½×¾÷¼", ""},
		{"windows-1252", "<p>„Þá“, sagði Æðey.", ""},
	} {
		if got := encoded(t, c.label, "", c.html+paragraphs(12)).Unusable; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestATeaserDoesNotPassForAnArticleThatIsOnlyInJSON(t *testing.T) {
	const lead = "The harbour reopened on Monday, after a winter in which no ferry could leave the island."
	const teaser = `<h1>The harbour reopens</h1><p>` + lead + `</p><div id=story></div>`
	article := lead + paragraphs(8)
	body, _ := json.Marshal(article)
	script := func(kind, format string) string {
		return `<script type="application/` + kind + `">` + strings.ReplaceAll(format, "BODY", string(body)) + `</script>`
	}
	for html, want := range map[string]reason.Code{
		teaser + script("ld+json", `{"@type":"NewsArticle","articleBody":BODY}`):              reason.NeedsJavaScript,
		teaser + script("ld+json", `{"@graph":[{"name":"a`+"\n"+`b"},{"articleBody":BODY}]}`): reason.NeedsJavaScript,
		teaser + script("json", `{"props":{"title":"The harbour reopens","content":BODY}}`):   reason.NeedsJavaScript,

		teaser + article + script("ld+json", `{"articleBody":BODY}`):                                       "",
		teaser + script("ld+json", `{"articleBody":"`+lead+`"}`):                                           "",
		teaser + script("json", `{"title":"Terms of service","content":BODY}`):                             "",
		teaser + script("ld+json", `[{"articleBody":BODY},{"articleBody":"`+strings.Repeat(lead, 9)+`"}]`): "",
	} {
		if got := must(t, page(htmlType, html), extract.Options{}).Unusable; got != want {
			t.Errorf("%.260s: got %q, want %q", html, got, want)
		}
	}
}
