package extract_test

import (
	"bytes"
	"strings"
	"testing"

	"baleen/pkg/extract"
	"baleen/pkg/weburl"
)

const (
	rssFeed = `<?xml version="1.0"?><rss xmlns:atom="http://www.w3.org/2005/Atom"><channel><title>Tides &amp; more</title>
<item><title>Ebb</title><atom:link rel="self" href="/self"/><link>/ebb</link><pubDate>1 May</pubDate>
<description><![CDATA[Low <b>water</b>.<span style="display:none">unseen one]]></description></item>
<item><title>Flood</title><description>High&nbsp;water.</description><category>unseen two</category></item>
</channel></rss>`
	atomFeed = `<feed xmlns="http://www.w3.org/2005/Atom"><title>Tides &amp; more</title><!-- unseen two -->
<entry><title>Ebb</title><link href="/ebb"/><updated>1 May</updated><content type="xhtml">
<div>Low <b>water</b>.<p hidden="">unseen one</p></div></content></entry>
<entry><title>Flood</title><summary>High water.</summary></entry></feed>`
)

func TestAFeedIsAListOfItsEntries(t *testing.T) {
	const want = "# Tides & more - [Ebb](https://example.com/ebb) (1 May) Low **water**. - Flood High water."
	for _, source := range []string{rssFeed, atomFeed} {
		doc := must(t, page("application/xml", source), extract.Options{})
		if got := strings.Join(strings.Fields(string(doc.Markdown)), " "); got != want {
			t.Errorf("got %q", doc.Markdown)
		}
		if bytes.Count(doc.SecurityText, []byte("unseen")) < 2 || len(doc.Links) != 1 || doc.Title != "Tides & more" {
			t.Errorf("got %s", doc.SecurityText)
		}
	}
}

func TestTextFormatsKeepTheirLayout(t *testing.T) {
	const body = "a:\n    b,  `c`"
	for _, c := range []struct{ path, mediaType, contentType, language string }{
		{"/get", "text/plain", "text/csv", "csv"},
		{"/a.yml", "text/plain", "application/octet-stream", "yaml"},
		{"/get", "text/plain", "application/toml", "toml"},
		{"/get", "text/plain", "text/x-rst; charset=utf-8", "rst"},
		{"/a.py", "text/plain", "text/plain", "python"},
		{"/get", "application/rss+xml", "application/rss+xml", "xml"},
	} {
		u, _ := weburl.Parse("https://example.com" + c.path)
		p := extract.Page{URL: u, MediaType: c.mediaType, ContentType: c.contentType, Body: []byte(body)}
		if got := string(must(t, p, extract.Options{}).Markdown); got != "```"+c.language+"\n"+body+"\n```\n" {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestXMLIsReadInItsDeclaredEncoding(t *testing.T) {
	p := page("application/xml", `<?xml version="1.0" encoding="koi8-r"?><rss><channel><title>`+"\xcb\xc9\xd4</title></channel></rss>")
	p.ContentType = "text/xml"
	if got := must(t, p, extract.Options{}).Title; got != "кит" {
		t.Errorf("got %q", got)
	}
}

func TestConvertedTextIsNeverTakenForANotice(t *testing.T) {
	doc := must(t, page(extract.TypeConverted, "<p>Verify you are human.</p>"), extract.Options{})
	if doc.Unusable != "" || len(doc.Markdown) == 0 {
		t.Errorf("got %q, %s", doc.Markdown, doc.Unusable)
	}
}

func FuzzFeed(f *testing.F) {
	f.Add(rssFeed)
	f.Add(atomFeed)
	f.Fuzz(func(t *testing.T, source string) {
		if doc, err := extract.Extract(page("application/xml", source), extract.Options{}); err == nil {
			checkLayout(t, doc)
		}
	})
}
