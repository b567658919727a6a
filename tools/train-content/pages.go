package main

import (
	"bytes"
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
	// mainWords is the length of the main text.
	mainWords int
}

func load(dirs []string) ([]*page, error) {
	var pages []*page
	for _, dir := range dirs {
		saved, err := corpus.ReadPages(dir)
		if err != nil {
			return nil, fmt.Errorf("reading the pages: %w", err)
		}
		for _, s := range saved {
			pages = append(pages, newPage(s))
		}
	}
	return pages, nil
}

func newPage(saved corpus.Page) *page {
	p := &page{Page: saved}
	if p.URL == "" {
		p.URL = ownSite(p.HTML)
	}
	url, err := weburl.Parse(p.URL)
	if err != nil {
		url, _ = weburl.Parse("https://unknown.invalid/")
	}
	p.host = crc32.ChecksumIEEE([]byte(strings.TrimPrefix(url.Hostname(), "www.")))
	p.source = extract.Page{URL: url, MediaType: "text/html", ContentType: p.ContentType(), Body: p.HTML}
	// A page that is refused, or has no main text to match, teaches nothing. It is still scored.
	sample, texts, _ := extract.Describe(p.source)
	switch {
	case sample == nil:
		return p
	case p.HasPhrases():
		p.labels, p.weights = labelByPhrases(sample, texts, p.With, p.Without)
	case strings.TrimSpace(p.Text) != "":
		p.labels, p.weights = label(texts, p.Text)
		p.mainWords = len(corpus.Words(p.Text))
	default:
		return p
	}
	p.sample, p.baseWidth = sample, sample.Width()
	return p
}

// ownSite stands in for a missing URL: it returns the site that the page names as canonical, or else links to most.
func ownSite(html []byte) string {
	counts := map[string]int{}
	var best string
	for part := range bytes.SplitSeq(html, []byte("<")) {
		isCanonical := bytes.HasPrefix(part, []byte("link ")) && bytes.Contains(part, []byte("canonical"))
		if !isCanonical && !bytes.HasPrefix(part, []byte("a ")) {
			continue
		}
		_, address, _ := bytes.Cut(part, []byte("://"))
		host := string(address[:max(bytes.IndexAny(address, `/"'`), 0)])
		if host == "" {
			continue
		}
		counts[host]++
		if isCanonical {
			return "https://" + host
		}
		if counts[host] > counts[best] {
			best = host
		}
	}
	return "https://" + best
}
