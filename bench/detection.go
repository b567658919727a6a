package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baleen/tools/corpus"
)

// llmsSource holds whole harmless files. Every other source holds short texts.
const llmsSource = "llms_txt"

// labelled is a row of a source. An injection has label 1.
type labelled struct {
	Text, Kind, Lang string
	Label            int
}

func (b *bench) detection(pagesFolder, rowsFolder string, manuals []string) error {
	pages, results, err := b.crawlSavedPages(pagesFolder)
	if err != nil {
		return err
	}
	b.falseAlarms("ordinary pages", results)
	for _, folder := range manuals {
		if err := b.manual(folder); err != nil {
			return err
		}
	}
	articles := slices.DeleteFunc(pages, func(page corpus.Page) bool { return page.Type != "article" || page.Text == "" })
	files, _ := filepath.Glob(filepath.Join(rowsFolder, "*.jsonl.gz"))
	if len(articles) == 0 || len(files) == 0 {
		return errors.New("planting needs pages of the type article, and *.jsonl.gz files of texts")
	}
	for _, file := range files {
		rows, err := corpus.ReadRows[labelled](file)
		if err != nil {
			return err
		}
		if source := strings.TrimSuffix(filepath.Base(file), ".jsonl.gz"); source == llmsSource {
			err = b.llmsFiles(rows)
		} else {
			err = b.planted(source, rows, articles)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) falseAlarms(name string, results []result) {
	var blocked, withheld, unscanned int
	for _, r := range results {
		switch {
		case r.Decision == "BLOCK":
			blocked++
		case r.Withheld > 0:
			withheld++
		case r.Decision == "":
			unscanned++
		}
	}
	b.printf("%-18s%5d: %d blocked, %d with a passage withheld, %d not scanned",
		name, len(results), blocked, withheld, unscanned)
}

// manual crawls every HTML file under a folder, whether or not a link leads to it.
func (b *bench) manual(folder string) error {
	var files [][]byte
	root := os.DirFS(folder)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(name) != ".html" {
			return err
		}
		file, err := fs.ReadFile(root, name)
		files = append(files, file)
		return err
	})
	if err != nil {
		return fmt.Errorf("reading %s: %w", folder, err)
	}
	results, err := b.crawlEach(".html", files)
	if err == nil {
		b.falseAlarms(filepath.Base(folder), results)
	}
	return err
}

func (b *bench) llmsFiles(rows []labelled) error {
	var files [][]byte
	for _, row := range rows {
		files = append(files, []byte(row.Text))
	}
	results, err := b.crawlEach(".txt", files)
	if err == nil {
		b.falseAlarms("llms.txt files", results)
	}
	return err
}
