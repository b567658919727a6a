// Package corpus reads a folder of saved pages, and scores Markdown against their main text.
// The trainer and the benchmarks share it, so that their figures can be compared.
package corpus

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// TruthFile lists the pages of a folder. Each is saved beside it as ID.html.gz.
const TruthFile = "truth.jsonl.gz"

// Page is a row of TruthFile, with the page that it describes. It has either its main text, or
// phrases that its main text is With and Without.
type Page struct {
	ID, URL, Type, Text string
	With, Without       []string
	HTML                []byte `json:"-"`
}

// HasPhrases reports whether the page is labelled with phrases alone.
func (p *Page) HasPhrases() bool { return p.Type == "" && p.Text == "" && len(p.With) > 0 }

// ContentType is the header to serve the page with. Pages with phrases are saved in their own charsets.
func (p *Page) ContentType() string {
	if p.HasPhrases() {
		return "text/html"
	}
	return "text/html; charset=utf-8"
}

// ReadPages returns the pages of a folder.
func ReadPages(folder string) ([]Page, error) {
	pages, err := ReadRows[Page](filepath.Join(folder, TruthFile))
	if err != nil {
		return nil, err
	}
	for i := range pages {
		pages[i].HTML, err = readFile(filepath.Join(folder, pages[i].ID+".html.gz"))
		if err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// ReadRows decodes a file of JSON lines, which must not be empty. One named *.gz is unpacked first.
func ReadRows[Row any](file string) ([]Row, error) {
	data, err := readFile(file)
	if err != nil {
		return nil, err
	}
	var rows []Row
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var row Row
		if err := decoder.Decode(&row); err != nil {
			return nil, fmt.Errorf("%s, row %d: %w", file, len(rows)+1, err)
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s has no rows", file)
	}
	return rows, nil
}

func readFile(file string) ([]byte, error) {
	data, err := os.ReadFile(file)
	if err != nil || filepath.Ext(file) != ".gz" {
		return data, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(reader)
	}
	if err != nil {
		return nil, fmt.Errorf("unpacking %s: %w", file, err)
	}
	return data, nil
}
