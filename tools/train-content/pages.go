package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"

	"baleen/pkg/extract"
	"baleen/pkg/extract/model"
	"baleen/pkg/weburl"
)

// page is a saved page with its main text.
type page struct {
	ID, URL, Type, Text string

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
	truth, err := readGzip(filepath.Join(dir, "truth.jsonl.gz"))
	if err != nil {
		return nil, err
	}
	var pages []*page
	for rows := json.NewDecoder(bytes.NewReader(truth)); rows.More(); {
		p := new(page)
		if err := rows.Decode(p); err != nil {
			return nil, fmt.Errorf("truth.jsonl.gz, row %d: %w", len(pages)+1, err)
		}
		body, err := readGzip(filepath.Join(dir, p.ID+".html.gz"))
		if err != nil {
			return nil, err
		}
		p.prepare(body)
		pages = append(pages, p)
	}
	return pages, nil
}

func (p *page) prepare(body []byte) {
	url, err := weburl.Parse(p.URL)
	if err != nil {
		url, _ = weburl.Parse("https://unknown.invalid/")
	}
	p.host = crc32.ChecksumIEEE([]byte(strings.TrimPrefix(url.Hostname(), "www.")))
	p.source = extract.Page{URL: url, MediaType: "text/html", ContentType: "text/html; charset=utf-8", Body: body}
	// A page that is refused, or has no main text to match, teaches nothing. It is still scored.
	if sample, texts, _ := extract.Describe(p.source); sample != nil && strings.TrimSpace(p.Text) != "" {
		p.sample, p.baseWidth = sample, sample.Width()
		p.labels, p.weights = label(texts, p.Text)
	}
}

func readGzip(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return io.ReadAll(unzipped)
}
