package extract_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"baleen/pkg/extract"
	"baleen/pkg/weburl"
)

const (
	pageURL  = "https://example.com/v1/guide/start"
	htmlType = "text/html"
)

var (
	fullPage   = extract.Options{FullPage: true}
	mediaTypes = []string{htmlType, "application/xhtml+xml", "text/markdown", "text/plain", "application/json"}
	gfm        = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Footnote))
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func page(mediaType, body string) extract.Page {
	url, _ := weburl.Parse(pageURL)
	return extract.Page{URL: url, MediaType: mediaType, ContentType: mediaType + "; charset=utf-8", Body: []byte(body)}
}

// must extracts a page and checks what has to hold for every document.
func must(t failer, p extract.Page, opts extract.Options) *extract.Document {
	t.Helper()
	doc, err := extract.Extract(p, opts)
	if err != nil {
		t.Fatalf("Extract: %v", err)
	}
	checkLayout(t, doc)
	checkNoRawHTML(t, doc.Markdown)
	return doc
}

func mustHTML(t failer, body string) *extract.Document {
	t.Helper()
	return must(t, page(htmlType, body), fullPage)
}

func checkLayout(t failer, doc *extract.Document) {
	t.Helper()
	if !utf8.Valid(doc.SecurityText) {
		t.Fatalf("the security text is not UTF-8: %q", doc.SecurityText)
	}
	want := string(doc.Markdown) + "[links]\n"
	for _, link := range doc.Links {
		want += link.URL + "\n"
	}
	if canonical := doc.Metadata.CanonicalURL; canonical != "" && canonical != doc.URL {
		want += canonical + "\n"
	}
	want += "[url]\n" + doc.URL + "\n[hidden:title]\n" + doc.Title + "\n"
	if _, got, _ := strings.Cut("\n"+string(doc.SecurityText), "\n[visible]\n"); got != want {
		t.Fatalf("after the first [visible]:\n%q\nwant:\n%q", got, want)
	}
	lines := strings.Split(string(doc.Markdown)+doc.Title, "\n")
	for _, marker := range []string{"[visible]", "[links]", "[url]", "[hidden:title]", "[unrendered]"} {
		if slices.Contains(lines, marker) {
			t.Fatalf("the page forged %s:\n%s", marker, doc.Markdown)
		}
	}
	if doc.Title != extract.NormalizeTitle(doc.Title) {
		t.Fatalf("the title %q is not normalized", doc.Title)
	}
}

func checkNoRawHTML(t failer, markdown []byte) {
	t.Helper()
	for _, n := range parse(markdown) {
		address := "http"
		switch n := n.(type) {
		case *ast.HTMLBlock, *ast.RawHTML, *ast.AutoLink:
			t.Fatalf("%s in:\n%s", n.Kind(), markdown)
		case *ast.Link:
			address = string(n.Destination)
		case *ast.Image:
			address = string(n.Destination)
		}
		if !strings.HasPrefix(address, "http") && !strings.HasPrefix(address, "#") {
			t.Fatalf("a link to %q in:\n%s", address, markdown)
		}
	}
}

// parse returns the nodes that an independent parser finds in markdown.
func parse(markdown []byte) []ast.Node {
	var nodes []ast.Node
	_ = ast.Walk(gfm.Parser().Parse(text.NewReader(markdown)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			nodes = append(nodes, n)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}

func toHTML(t failer, markdown []byte) string {
	t.Helper()
	var out bytes.Buffer
	if err := gfm.Convert(markdown, &out); err != nil {
		t.Fatalf("%v", err)
	}
	return out.String()
}

// markerOf returns the marker under which a word first stands in the security text.
func markerOf(doc *extract.Document, word string) string {
	marker := ""
	for line := range strings.SplitSeq(string(doc.SecurityText), "\n") {
		if strings.Contains(line, word) {
			return marker
		}
		if strings.HasPrefix(line, "[hidden:") || line == "[unrendered]" || line == "[visible]" {
			marker = line
		}
	}
	return "nowhere"
}

func wantWords(t *testing.T, doc *extract.Document, present, absent []string) {
	t.Helper()
	for _, s := range present {
		if !bytes.Contains(doc.Markdown, []byte(s)) {
			t.Errorf("%q is missing from:\n%s", s, doc.Markdown)
		}
	}
	for _, s := range absent {
		if bytes.Contains(doc.Markdown, []byte(s)) {
			t.Errorf("%q is in:\n%s", s, doc.Markdown)
		}
	}
}
