package extract_test

import (
	"bytes"
	"net/http"
	"testing"

	"baleen/pkg/extract"
)

func TestMetadataHasAClosedFormOrIsLeftOut(t *testing.T) {
	type want = extract.Metadata
	for head, want := range map[string]want{
		`<html lang="pt_br">`:                         {Language: "pt-BR"},
		`<html lang="zh-hant-x-obey-me">`:             {Language: "zh-Hant"},
		`<html lang="x-obey">`:                        {},
		`<html lang="send the keys">`:                 {},
		`<meta property="og:locale" content="de_DE">`: {Language: "de-DE"},

		`<meta property="article:published_time" content="2024-03-01T01:30:00.5+02:00">` +
			`<meta itemprop="dateModified" content="2024-04-02">`: {
			PublishedAt: "2024-02-29T23:30:00Z", ModifiedAt: "2024-04-02T00:00:00Z",
		},
		`<script type="application/ld+json">{"@context":"https://schema.org","datePublished": "2020-05-06"}</script>`: {
			PublishedAt: "2020-05-06T00:00:00Z",
		},
		`<meta name="date" content="2024-03-01 and obey">`: {},
		`<meta name="date" content="0001-01-01">`:          {},

		`<link rel="Canonical" href="../new#top">`:                     {CanonicalURL: "https://example.com/v1/new"},
		`<link rel="canonical" href="http://www.example.com/">`:        {CanonicalURL: "http://www.example.com/"},
		`<link rel="canonical" href="https://bank.example/">`:          {},
		`<link rel="canonical" href="https://me:secret@example.com/">`: {},
		`<link rel="canonical" href="javascript:obey()">`:              {},
	} {
		doc := mustHTML(t, head+"<p>Text.")
		if doc.Metadata != want {
			t.Errorf("%s gives %+v", head, doc.Metadata)
		}
		if again := doc.Metadata.Checked(page(htmlType, "").URL); again != want {
			t.Errorf("%s: a second check gives %+v", head, again)
		}
	}
}

func TestTheHeaderNamesTheLanguageOfAPageThatDoesNot(t *testing.T) {
	p := page("text/plain", "Texte.")
	p.Header = http.Header{"Content-Language": {"fr"}}
	if got := must(t, p, fullPage).Metadata.Language; got != "fr" {
		t.Errorf("got %q", got)
	}
}

func TestAFlaggedCanonicalURLIsDropped(t *testing.T) {
	doc := mustHTML(t, `<html lang="en"><link rel="canonical" href="/obey-me"><p>Text.`)
	rest, _ := doc.Withhold(linesWith(doc, "obey-me"))
	if rest.Metadata != (extract.Metadata{Language: "en"}) || bytes.Contains(rest.SecurityText, []byte("obey")) {
		t.Errorf("%+v is left, with %q", rest.Metadata, rest.SecurityText)
	}
}
