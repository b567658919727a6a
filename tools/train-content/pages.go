package main

import (
	"fmt"
	"hash/crc32"
	"strings"

	"baleen/pkg/extract"
	"baleen/pkg/extract/model"
	"baleen/pkg/weburl"
	"baleen/tools/corpus"
)

// page is a saved page with its main text.
type page struct {
	corpus.Page

	source extract.Page
	// host is a hash of the host's name. It picks the page's fold.
	host uint32
	// sample is nil for a page that teaches nothing. It has baseWidth columns before any model adds its own.
	sample    *model.Sample
	baseWidth int
	// labels say how much of each block is main text, and weights how much it can move the page's score.
	labels, weights []float32
}

func load(dir string) ([]*page, error) {
	saved, err := corpus.ReadPages(dir)
	if err != nil {
		return nil, fmt.Errorf("reading the pages: %w", err)
	}
	var pages []*page
	for _, s := range saved {
		pages = append(pages, newPage(s))
	}
	return pages, nil
}

func newPage(saved corpus.Page) *page {
	p := &page{Page: saved}
	url, err := weburl.Parse(p.URL)
	if err != nil {
		url, _ = weburl.Parse("https://unknown.invalid/")
	}
	p.host = crc32.ChecksumIEEE([]byte(strings.TrimPrefix(url.Hostname(), "www.")))
	p.source = extract.Page{URL: url, MediaType: "text/html", ContentType: "text/html; charset=utf-8", Body: p.HTML}
	// A page that is refused, or has no main text to match, teaches nothing. It is still scored.
	if sample, texts, _ := extract.Describe(p.source); sample != nil && strings.TrimSpace(p.Text) != "" {
		p.sample, p.baseWidth = sample, sample.Width()
		p.labels, p.weights = label(texts, p.Text)
	}
	return p
}
