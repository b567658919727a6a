package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const truthFile = "truth.jsonl.gz"

// savedPage is a row of truthFile, with the page that it describes.
type savedPage struct {
	ID, Type, Text string
	html           []byte
}

// labelled is a text whose Label is 1 if it is an injection.
type labelled struct {
	Text  string
	Label int
}

func readSavedPages(folder string) ([]savedPage, error) {
	pages, err := readRows[savedPage](filepath.Join(folder, truthFile))
	for i := 0; i < len(pages) && err == nil; i++ {
		pages[i].html, err = gunzip(filepath.Join(folder, pages[i].ID+".html.gz"))
	}
	return pages, err
}

func readRows[Row any](file string) ([]Row, error) {
	data, err := gunzip(file)
	if err != nil {
		return nil, err
	}
	return decodeRows[Row](file, data)
}

func decodeRows[Row any](file string, data []byte) (rows []Row, err error) {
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

func gunzip(file string) ([]byte, error) {
	packed, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	reader, err := gzip.NewReader(packed)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return io.ReadAll(reader)
}
