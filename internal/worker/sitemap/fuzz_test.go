package sitemap

import (
	"slices"
	"strings"
	"testing"

	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

func FuzzSitemap(f *testing.F) {
	for _, seed := range []string{
		`<?xml version="1.0" encoding="windows-1251"?><urlset><url><loc>/a?b=1&amp;c</loc></url></urlset>`,
		`<sitemapindex><sitemap><loc><![CDATA[https://a.example/m.xml]]></loc></sitemap><!-- c --></sitemapindex>`,
		`<rss><channel><item><link>https://a.example/a</link></item></channel></rss>`,
		`<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="alternate" href="b#c"/></entry></feed>`,
		"\ufeffhttps://a.example/a\t2020\r\nhttp://u:p@a.example/b\n",
		"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff\x01\x0b\x00\xf4\xffhttp://a/b\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) { checkParser(t, Sitemap, body) })
}

func FuzzLLMSText(f *testing.F) {
	f.Add([]byte("# Site\n- [A](/a_(b).md \"t\"): see https://a.example/c.\n![i](<i j.png>) `[x](y)` \\[\n"))
	f.Add([]byte("```\n[a](b)\n```\n[c](d&amp;e\\)#f)\n\xff\xfe"))
	f.Fuzz(func(t *testing.T, body []byte) { checkParser(t, LLMSText, body) })
}

// checkParser asserts what the worker relies on: errors hold no remote text, and each entry is one serialized URL.
func checkParser(t *testing.T, parse func([]byte, weburl.URL) (List, error), body []byte) {
	t.Helper()
	base, _ := weburl.Parse("https://a.example/docs/list")
	list, err := parse(body, base)
	if err != nil && reason.Of(err) == nil {
		t.Errorf("an error with no reason: %v", err)
	}
	for _, entry := range slices.Concat(list.Pages, list.Sitemaps) {
		u, err := weburl.Parse(entry.URL)
		if err != nil || u.String() != entry.URL || u != u.WithoutAnchor() || strings.ContainsAny(entry.URL, " \n") {
			t.Errorf("the entry %q parses as %q, %v", entry.URL, u, err)
		}
	}
}
