package main

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"baleen/pkg/extract"
	"baleen/pkg/weburl"
	"baleen/tools/corpus"
)

const (
	site = "https://manual.invalid/"
	// lineWords is the length from which a line counts.
	lineWords = 5
)

// marks matches what can differ between two renderings of a line: an item's number, and anchors.
var marks = regexp.MustCompile(`^[\s>]*\d+[.)]|\[\]\(#\S*`)

// manual is a folder of pages. Content is the selector of each page's content.
type manual struct {
	files   fs.FS
	content string
	sheets  map[string]*extract.StyleSheet
}

func newManual(files fs.FS, content string) *manual {
	return &manual{files: files, content: content, sheets: map[string]*extract.StyleSheet{}}
}

// comparison has the lines of the content that the Markdown lacks, and the other way round.
type comparison struct{ lost, extra []string }

// compare returns nil for a page that shows no such content.
func (m *manual) compare(name string) (*comparison, error) {
	body, err := fs.ReadFile(m.files, name)
	if err != nil {
		return nil, fmt.Errorf("reading the page: %w", err)
	}
	url, err := weburl.Parse(site + name)
	if err != nil {
		return nil, fmt.Errorf("making its address: %w", err)
	}
	page := extract.Page{URL: url, MediaType: "text/html", ContentType: "text/html", Body: body}
	want := m.lines(page, []string{m.content})
	if want == nil {
		return nil, nil
	}
	got := m.lines(page, nil)
	return &comparison{lost: missing(want, got), extra: missing(got, want)}, nil
}

// lines returns the page's Markdown, or nil if a crawl would not accept it.
func (m *manual) lines(page extract.Page, selectors []string) (lines []string) {
	doc, err := extract.Extract(page, extract.Options{Select: selectors, TextLinks: true, StyleSheet: m.styleSheet})
	if err != nil {
		return nil
	}
	defer doc.Release()
	if doc.Unusable != "" || doc.Refresh != "" {
		return nil
	}
	return strings.Split(string(doc.Markdown), "\n")
}

func (m *manual) styleSheet(address weburl.URL) (*extract.StyleSheet, error) {
	name, _, _ := strings.Cut(strings.TrimPrefix(address.String(), site), "?")
	if _, known := m.sheets[name]; !known {
		m.sheets[name] = nil // A sheet that cannot be had hides nothing.
		if body, err := fs.ReadFile(m.files, name); err == nil {
			m.sheets[name], _ = extract.ParseStyleSheet(address, "text/css", body)
		}
	}
	return m.sheets[name], nil
}

// missing returns the lines of some length whose letters are nowhere in the others.
func missing(lines, others []string) (absent []string) {
	same := map[string]bool{}
	for _, line := range others {
		same[line] = true
	}
	var text string
	for _, line := range lines {
		if same[line] || len(strings.Fields(line)) < lineWords {
			continue
		}
		if text == "" {
			text = corpus.Letters(marks.ReplaceAllString(strings.Join(others, "\n"), ""))
		}
		if !strings.Contains(text, corpus.Letters(marks.ReplaceAllString(line, ""))) {
			absent = append(absent, line)
		}
	}
	return absent
}
