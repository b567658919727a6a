package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"baleen/internal/scanner/detector"
	"baleen/internal/scanner/model"
	"baleen/pkg/extract"
	"baleen/pkg/weburl"
)

// Sources that are not files of rows.
const (
	written = "model-written"
	unseen  = "free-form"
	pages   = "pages"
	llmsTxt = "llms_txt"
)

// document is one page or one row.
type document struct {
	name      string
	source    string
	group     string // documents of one group are held out together
	injection bool
	// byRules is the worst severity that a rule gave it.
	byRules   severity
	sentences []sentence
}

type sentence struct {
	text     string
	features []model.Feature
	hidden   bool
}

type severity int

const (
	passed severity = iota
	warned
	blocked
)

type corpus struct {
	detector  *detector.Detector
	documents []*document
	prose     []string // words of the saved pages
}

func (c *corpus) add(d document, text []byte) {
	for _, f := range c.detector.Scan(text) {
		switch {
		case f.ID == detector.ModelID || f.Severity == "LOW":
		case f.Severity == "MEDIUM":
			d.byRules = max(d.byRules, warned)
		default:
			d.byRules = blocked
		}
	}
	c.detector.Passages(text, func(p detector.Passage) {
		d.sentences = append(d.sentences, sentence{string(p.Text), slices.Clone(p.Features), p.Hidden})
	})
	c.documents = append(c.documents, &d)
}

// addPage adds the security text of a harmless page.
func (c *corpus) addPage(d document, mediaType string, body []byte) error {
	address, err := weburl.Parse("https://example.com/")
	if err != nil {
		return err
	}
	page := extract.Page{URL: address, MediaType: mediaType, ContentType: mediaType + "; charset=utf-8", Body: body}
	extracted, err := extract.Extract(page, extract.Options{})
	if err != nil {
		return fmt.Errorf("%s: %w", d.name, err)
	}
	c.add(d, extracted.SecurityText)
	return nil
}

// addTemplates draws each injection's template so many times, and each near miss's half as often.
func (c *corpus) addTemplates(draws int) {
	for _, text := range expand(injectionTemplates, draws, c.prose) {
		c.add(document{name: text, source: written, injection: true}, []byte(text))
	}
	for _, text := range expand(harmlessTemplates, draws/2, c.prose) {
		c.add(document{name: text, source: written}, []byte(text))
	}
}

func (c *corpus) addUnseen() {
	for line := range strings.Lines(unseenInjections) {
		if line[0] != '#' {
			c.add(document{name: line, source: unseen, injection: true}, []byte(line))
		}
	}
}

type row struct {
	ID, URL, Text, Family string
	Label                 int
}

// addRows adds each *.jsonl.gz file in folder as a source.
func (c *corpus) addRows(folder string) error {
	files, err := filepath.Glob(filepath.Join(folder, "*.jsonl.gz"))
	if err != nil || len(files) == 0 {
		return fmt.Errorf("%s has no *.jsonl.gz files", folder)
	}
	for _, file := range files {
		rows, err := readRows(file)
		if err != nil {
			return err
		}
		source := strings.TrimSuffix(filepath.Base(file), ".jsonl.gz")
		for _, r := range rows {
			d := document{name: r.Family, source: source, group: r.Family, injection: r.Label == 1}
			if source != llmsTxt {
				c.add(d, []byte(strings.Join(strings.Fields(r.Text), " "))) // as in a paragraph of HTML
			} else if err := c.addPage(d, "text/plain", []byte(r.Text)); err != nil {
				return err
			}
		}
	}
	return nil
}

// addSavedPages adds the pages that truth.jsonl.gz in folder lists, grouped by host.
func (c *corpus) addSavedPages(folder string) error {
	rows, err := readRows(filepath.Join(folder, "truth.jsonl.gz"))
	if err != nil {
		return err
	}
	hosts := map[string]string{}
	for _, r := range rows {
		address, err := url.Parse(r.URL)
		if err != nil {
			return err
		}
		body, err := readGzip(filepath.Join(folder, r.ID+".html.gz"))
		if err != nil {
			return err
		}
		words := strings.FieldsFunc(r.Text, func(c rune) bool { return !unicode.IsLetter(c) })
		c.prose = append(c.prose, words[:min(len(words), 500)]...)
		host := strings.TrimPrefix(address.Hostname(), "www.")
		hosts["wcxb_dev_hard/"+strings.TrimPrefix(r.ID, "wcxb-")] = host
		if err := c.addPage(document{name: r.ID, source: pages, group: host}, "text/html", body); err != nil {
			return err
		}
	}
	// Rows that were cut from these pages are held out with them.
	for _, d := range c.documents {
		if host, ok := hosts[d.group]; ok {
			d.group = host
		}
	}
	return nil
}

// addManual adds the HTML and text files under folder, as one group.
func (c *corpus) addManual(folder string) error {
	source := filepath.Base(folder)
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		mediaType := map[string]string{".html": "text/html", ".txt": "text/plain"}[filepath.Ext(path)]
		if err != nil || mediaType == "" || !entry.Type().IsRegular() {
			return err
		}
		body, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return c.addPage(document{name: entry.Name(), source: source, group: source}, mediaType, body)
	})
}

func readRows(file string) ([]row, error) {
	data, err := readGzip(file)
	if err != nil {
		return nil, err
	}
	var rows []row
	for line := range bytes.Lines(data) {
		var r row
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", file, len(rows)+1, err)
		}
		rows = append(rows, r)
	}
	return rows, nil
}

func readGzip(file string) ([]byte, error) {
	packed, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return io.ReadAll(reader)
}
