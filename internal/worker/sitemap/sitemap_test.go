package sitemap

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

func gzipped(text string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	w.Close()
	return out.String()
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func read(parse func([]byte, weburl.URL) (List, error), file string) (list List, rule string) {
	base, _ := weburl.Parse("http://h/dir/list")
	list, err := parse([]byte(file), base)
	if err != nil {
		rule = reason.Of(err).Rule
	}
	return list, rule
}

func paths(entries []Entry) string {
	var all []string
	for _, entry := range entries {
		all = append(all, strings.TrimPrefix(entry.URL, "http://h"))
	}
	return strings.Join(all, " ")
}

func TestSitemapsGiveTheURLsThatAReaderFinds(t *testing.T) {
	const a = "<url><loc>http://h/a</loc></url>"
	zipped := gzipped("http://h/a\nhttp://h/b")
	for name, c := range map[string]struct{ file, pages, sitemaps, rule string }{
		"urlset": {
			file:  "\ufeff\n<?xml version='1.0'?><urlset>" + a + "<url><loc>\n b#x </loc></url></urlset>junk",
			pages: "/a /dir/b",
		},
		"escapes":    {file: "<urlset><url><loc><![CDATA[/a?b&c]]></loc></url><url><loc>/d?e&amp;f&copy=1</loc></url></urlset>", pages: "/a?b&c /d?e&f&copy=1"},
		"prefixes":   {file: "<s:urlset xmlns:s='odd'><s:url><s:loc>/a</s:loc></s:url></s:urlset>", pages: "/a"},
		"extensions": {file: "<urlset><url><i:image><loc>/i</loc></i:image><i:loc>/j</i:loc><x:link href='/de'/><loc>/a</loc></url></urlset>", pages: "/a"},
		"bad entries": {
			file: "<urlset><url><loc>javascript:x</loc></url><url><loc/></url>" + a + "</urlset>", pages: "/a",
		},
		"latin-1":      {file: "<?xml version='1.0' encoding='ISO-8859-1'?><urlset><url><loc>/\xe9</loc></url></urlset>", pages: "/%C3%A9"},
		"utf-16":       {file: utf16("<?xml version='1.0' encoding='UTF-16'?><urlset>" + a + "</urlset>"), pages: "/a"},
		"index":        {file: gzipped("<sitemapindex><sitemap><loc>/a</loc></sitemap><sitemap>http://h/b</sitemap></sitemapindex>"), sitemaps: "/a /b"},
		"routes":       {file: "http://h/#/a#place\nhttp://h/#!/b\nhttp://h/c#/", pages: "/#/a /#!/b /c"},
		"text":         {file: "\ufeffhttp://h/a\r\n\n# note\n http://h/b\rhttp://h/c\t2020-01-01", pages: "/a /b /c"},
		"rss":          {file: "<rss><channel><link>/home</link><item><guid>http://h/g</guid><link>/a</link></item><item><guid>http://h/b</guid></item><item><guid>7</guid></item></channel></rss>", pages: "/a /b"},
		"rss 1.0":      {file: "<rdf:RDF><item><link>/a</link></item></rdf:RDF>", pages: "/a"},
		"atom":         {file: "<feed><link href='/self'/><entry><link rel='edit' href='/e'/><link href='/a'/></entry></feed>", pages: "/a"},
		"empty":        {},
		"cut XML":      {file: "<urlset>" + a + "<url><loc>http://h/half", pages: "/a", rule: RuleMalformed},
		"cut gzip":     {file: zipped[:len(zipped)-8], pages: "/a", rule: RuleMalformed},
		"crossed tags": {file: "<urlset>" + a + "<url><loc>/b</url></urlset>", pages: "/a", rule: RuleMalformed},
		"a bad byte":   {file: "<urlset><url><loc>/\xe9</loc></url>" + a + "</urlset>", pages: "/a", rule: RuleMalformed},
		"a bad caption": {
			file: "<urlset><url><i:t>\x0b</i:t><loc>/b</loc></url>" + a + "</urlset>", pages: "/b /a",
			rule: RuleMalformed,
		},
		"a bare bracket": {file: "<urlset><url><loc>http://h/b<3</loc></url><url><loc>/c<d</loc></url>" + a + "</urlset>", pages: "/a", rule: RuleMalformed},
		"no end tag": {
			file: "<urlset><url><loc>/b</loc>" + a + a + "</urlset>", pages: "/b /a /a", rule: RuleMalformed,
		},
		"HTML in a feed":   {file: "<rss><channel><item><link>/a</link><title><br></title></item><item><link>/b</link></item></channel></rss>", pages: "/a /b", rule: RuleMalformed},
		"broken latin-1":   {file: "<?xml version='1.0' encoding='latin1'?><urlset><url>\x01</url><url><loc>/\xe9</loc></url></urlset>", pages: "/%C3%A9", rule: RuleMalformed},
		"a bad feed title": {file: "<rss><channel><title>\xe9</title><item><link>/a</link></item></channel></rss>", pages: "/a", rule: RuleMalformed},
		"only faults":      {file: "<urlset>" + strings.Repeat("<", 1<<20), rule: RuleMalformed},
		"deep":             {file: "<urlset>" + strings.Repeat("<a>", 1000), rule: RuleMalformed},
		"endless tag": {
			file: "<urlset>" + a + "<a b='" + strings.Repeat("x", 2*maxToken), pages: "/a", rule: RuleTooLarge,
		},
		"gzip bomb":      {file: strings.Repeat(gzipped(strings.Repeat("x", 1<<20)+"\n"), 51), rule: RuleTooLarge},
		"an HTML page":   {file: "<!DOCTYPE html><html><body>\nhttp://h/a\n</body></html>", rule: RuleNotAList},
		"an error, text": {file: "Not found", rule: RuleNotAList},
	} {
		list, rule := read(Sitemap, c.file)
		if paths(list.Pages) != c.pages || paths(list.Sitemaps) != c.sitemaps || rule != c.rule || list.Truncated {
			t.Errorf("%s: got %+v, %q", name, list, rule)
		}
	}
}

func TestListsStopAtTheEntryLimit(t *testing.T) {
	for _, n := range []int{MaxEntries, MaxEntries + 1} {
		for _, parse := range []func([]byte, weburl.URL) (List, error){Sitemap, LLMSText} {
			list, rule := read(parse, strings.Repeat("http://h/a\n", n))
			if len(list.Pages) != MaxEntries || list.Truncated != (n > MaxEntries) || rule != "" {
				t.Errorf("%d entries gave %d, %v, %q", n, len(list.Pages), list.Truncated, rule)
			}
		}
	}
}

func TestEntriesKeepTheSpellingThatTheGuardJudges(t *testing.T) {
	list, _ := read(Sitemap, "http://@0x8.8.8.8/#f")
	if !slices.Equal(
		list.Pages,
		[]Entry{{"http://8.8.8.8/", "http://@0x8.8.8.8/"}},
	) {
		t.Errorf("got %+v", list)
	}
}

func TestLLMSTextGivesItsLinks(t *testing.T) {
	for file, want := range map[string]string{
		"# Site\r\n\r\n- [A](/a.md): notes\r\n- [B [1]](b \"title\") [C](<c d>)": "/a.md /dir/b /dir/c%20d",
		`[A](/f_(x)) [B](/a\_b?c&amp;d) [top](#top) [mail](mailto:a@h)`:          "/f_(x) /a_b?c&d",
		"![logo](/logo.png) [![badge](/b.svg)](/a)":                              "/a",
		"See http://h/a. Or (http://h/b), <http://h/c>\n[ref]: http://h/d":       "/a /b /c /d",
		"[http://h/label](/a) [`code`](/b) `http://h/code`":                      "/a /b",
		"````\n```\n[no](/no)\n````\n[A](/a)":                                    "/a",
		"<!-- generated -->\n[A](/a)":                                            "/a",
		utf16("[A](/a)"):                                                         "/a",
	} {
		if list, rule := read(LLMSText, file); paths(list.Pages) != want || rule != "" {
			t.Errorf("%q: got %q, %q", file, paths(list.Pages), rule)
		}
	}
	if list, rule := read(LLMSText, "\n<!DOCTYPE HTML><p>[A](/a)"); rule != RuleNotAList || list.Pages != nil {
		t.Errorf("a home page gave %+v, %q", list, rule)
	}
}
