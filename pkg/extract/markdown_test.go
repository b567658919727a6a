package extract_test

import (
	"os"
	"strings"
	"testing"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
)

type example struct{ name, html, markdown string }

func examples(t testing.TB) []example {
	data, err := os.ReadFile("testdata/markdown.txt")
	if err != nil {
		t.Fatal(err)
	}
	var all []example
	for _, entry := range strings.Split("\n"+strings.ReplaceAll(string(data), "\r\n", "\n"), "\n=== ")[1:] {
		name, rest, _ := strings.Cut(entry, "\n")
		html, markdown, _ := strings.Cut(rest, "\n---\n")
		all = append(all, example{name, html, strings.TrimSuffix(markdown, "\n") + "\n"})
	}
	return all
}

func TestMarkdownIsFaithful(t *testing.T) {
	for _, e := range examples(t) {
		t.Run(e.name, func(t *testing.T) {
			if got := string(mustHTML(t, e.html).Markdown); got != e.markdown {
				t.Errorf("got:\n%s\nwant:\n%s", got, e.markdown)
			}
		})
	}
}

func TestListDepthAndNumbersSurviveAParser(t *testing.T) {
	doc := mustHTML(t, `<ol start=9><li>a<ol start=3><li>b</ol><li>c<pre>x</pre></li><ul><li>d</ul></ol>`)
	got := strings.NewReplacer("\n", "", "<p>", "", "</p>", "").Replace(toHTML(t, doc.Markdown))
	want := `<ol start="9"><li>a<ol start="3"><li>b</li></ol></li><li>c<pre><code>x</code></pre><ul><li>d</li></ul></li></ol>`
	if got != want {
		t.Errorf("got %s from:\n%s", got, doc.Markdown)
	}
}

func TestEveryTypeKeepsItsStructure(t *testing.T) {
	for _, c := range []struct{ mediaType, body, want string }{
		{"text/plain", "a  b\r\n\t<i>c</i>\r\n", "```text\na  b\n\t<i>c</i>\n```\n"},
		{"application/json", "\ufeff{\n  \"a\": \"```\"\n}", "````json\n{\n  \"a\": \"```\"\n}\n````\n"},
		{"application/xhtml+xml", `<html><head><title/><script src="a"/></head><body><div hidden="hidden"/><p><![CDATA[a < b]]></p></body></html>`, "a < b\n"},
		{"text/markdown", "Title\r\n===\r\n\r\n* [x] [a][1]\r\n\r\n<b onclick=x>b</b><span hidden>c</span>\r\n\r\n[1]: ../a\r\n", "# Title\n\n- [x] [a](https://example.com/v1/a)\n\n**b**\n"},
		{"text/markdown", "---\ntitle: T\n---\n```go\nx\n```\n", "```yaml\ntitle: T\n```\n\n```go\nx\n```\n"},
	} {
		if got := string(must(t, page(c.mediaType, c.body), extract.Options{}).Markdown); got != c.want {
			t.Errorf("%s: got %q, want %q", c.mediaType, got, c.want)
		}
	}
}

func TestOtherTypesAreRefused(t *testing.T) {
	if _, err := extract.Extract(
		page("application/pdf", "%PDF"),
		fullPage,
	); reason.Of(
		err,
	).Code != reason.UnsupportedContentType {
		t.Error(err)
	}
}

func TestTextIsDecodedBeforeTheScan(t *testing.T) {
	for _, c := range []struct{ name, contentType, body, want string }{
		{"meta only", htmlType, "<meta charset=Shift_JIS><p>\x93\xfa\x96\x7b", "日本\n"},
		{"header only", "text/html; charset=GBK", "<p>\xd6\xd0\xce\xc4", "中文\n"},
		{"byte-order mark", htmlType, "\xff\xfeh\x00i\x00", "hi\n"},
		{"undeclared UTF-8 after a long head", htmlType, strings.Repeat(" ", 2000) + "café", "café\n"},
		{"meta after a long head", htmlType, strings.Repeat(" ", 2000) + "<META charset=iso-8859-2><p>\xb1", "ą\n"},
		{"undeclared Latin-1", htmlType, "caf\xe9 noir", "café noir\n"},
		{"bad bytes", "text/html; charset=utf-8", "a\xffb", "a\ufffdb\n"},
	} {
		p := page(htmlType, c.body)
		p.ContentType = c.contentType
		if got := string(must(t, p, fullPage).Markdown); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestImagesAreOptIn(t *testing.T) {
	p := page(
		htmlType,
		`<p>A <a href=/big><img src=a.png alt="a [cat]"></a> <img src="data:image/png,x" alt=b><img hidden src=c.png>`,
	)
	wantWords(t, must(t, p, fullPage), nil, []string{"cat"})
	want := "A [![a \\[cat\\]](https://example.com/v1/guide/a.png)](https://example.com/big)\n"
	if got := string(must(t, p, extract.Options{Images: true}).Markdown); got != want {
		t.Errorf("got %q", got)
	}
}

func TestSelectorsShapeTheMarkdownButNotTheScanOrTheLinks(t *testing.T) {
	p := page(
		htmlType,
		`<nav><a href=/n>menu</a></nav><div class=doc>kept <i class=ad>advert</i><b hidden>secret</b></div><p>rest`,
	)
	doc := must(t, p, extract.Options{Select: []string{".doc", "b"}, Drop: []string{".ad"}})
	if string(doc.Markdown) != "kept\n" || len(doc.Links) != 1 {
		t.Errorf("got %q and %v", doc.Markdown, doc.Links)
	}
	for _, word := range []string{"menu", "advert", "rest"} {
		if got := markerOf(doc, word); got != "[unrendered]" {
			t.Errorf("%s is under %s", word, got)
		}
	}
	doc = must(t, p, extract.Options{Select: []string{"#none"}})
	if doc.Unusable != reason.EmptyContent || doc.Warnings[len(doc.Warnings)-1] != extract.WarnNoSelection {
		t.Errorf("got %q and %v", doc.Unusable, doc.Warnings)
	}
}

func TestValidateNamesABadSelector(t *testing.T) {
	err := extract.Options{Select: []string{"main"}, Drop: []string{"a[href"}}.Validate()
	if err == nil || !strings.Contains(err.Error(), "a[href") {
		t.Error(err)
	}
}

func TestOnlyMarkupDeclaresItsOwnEncoding(t *testing.T) {
	const xhtml, cyrillic = "application/xhtml+xml", `<?xml version="1.0" encoding="windows-1251"?>`
	for _, c := range []struct{ mediaType, charset, body string }{
		{xhtml, "", cyrillic + "<p>\xe4\xe0</p>"},
		{htmlType, "", cyrillic + "<p>\xe4\xe0</p>"},
		{xhtml, "", "<?xml version='1.0' encoding = 'KOI8-R'?><meta charset='utf-8'/><p>\xc4\xc1</p>"},
		{xhtml, "; charset=utf-8", cyrillic + "<p>да</p>"},
		{xhtml, "", `<?xml version="1.0" encoding="UTF-16"?><p>да</p>`},
		{"text/plain", "", "<meta charset=koi8-r> да"},
		{"text/markdown", "", "`<meta charset=koi8-r>` да"},
		{"text/plain", "", "\xff\xfe\x34\x04\x30\x04"},
	} {
		p := page(c.mediaType, c.body)
		p.ContentType = c.mediaType + c.charset
		wantWords(t, must(t, p, fullPage), []string{"да"}, nil)
	}
}

func TestDroppingOrUnwrappingAnElementNeverJoinsWords(t *testing.T) {
	opts := extract.Options{FullPage: true, Drop: []string{".ad"}}
	for _, between := range []string{
		`<span style="display:block">twelve</span>thirteen`,
		`twelve<span class=x>thirteen</span><style>.x{display:list-item}</style>`,
		`<div style="display:flex"><span>twelve</span><span>thirteen</span></div>`,
		`<span style="display:table-cell">twelve</span>thirteen`,
		`twelve<img src=a.png>thirteen`, `twelve<input>thirteen`, `twelve<svg></svg>thirteen`,
		`twelve<iframe></iframe>thirteen`,
		`twelve<select><option>a</select>thirteen`, `twelve<button>Copy</button>thirteen`,
		`twelve<div class=ad>a</div>thirteen`, `twelve<br class=ad>thirteen`, `twelve<span aria-hidden=true>|</span>thirteen`,
		`twelve<span style="visibility:hidden">a</span>thirteen`, `twelve<span style="opacity:0">a</span>thirteen`,
	} {
		if got := string(must(t, page(htmlType, between), opts).Markdown); got != "twelve thirteen\n" {
			t.Errorf("%s: got %q", between, got)
		}
	}
}
