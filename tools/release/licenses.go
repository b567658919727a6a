package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// pdfiumModule embeds PDFium and its libraries as WebAssembly, but holds none of their licences.
const pdfiumModule = "github.com/klippa-app/go-pdfium"

// licenses returns Baleen's licence, README and changelog, and under licenses/ the licence of each module that the
// programs link.
func licenses(system, arch string) (files []file, err error) {
	modules, err := goTool(system, arch, "list", "-deps", "-f",
		`{{with .Module}}{{.Path}} {{.Dir}}{{end}}{{if eq .ImportPath "runtime"}}go {{.Root}}{{end}}`)
	if err != nil {
		return nil, fmt.Errorf("listing the modules: %w", err)
	}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(modules)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		folder, prefixes := "licenses/"+module, []string{"LICENSE", "LICENCE", "COPYING", "NOTICE"}
		if module == "baleen" {
			folder, prefixes = "", append(prefixes, "README", "CHANGELOG")
		}
		texts, err := read(dir, folder, 0o644, prefixes...)
		if err != nil {
			return nil, fmt.Errorf("reading the licence of %s: %w", module, err)
		}
		files = append(files, texts...)
		if module == pdfiumModule {
			texts, err := read("tools/release/pdfium", "licenses/pdfium", 0o644, "")
			if err != nil {
				return nil, fmt.Errorf("reading the licences of PDFium: %w", err)
			}
			files = append(files, texts...)
		}
	}
	return files, nil
}

// writeLicenses puts the licences for one target in a folder, for an image.
func writeLicenses(out, target string) error {
	system, arch, err := parseTarget(target)
	if err != nil {
		return err
	}
	files, err := licenses(system, arch)
	if err != nil {
		return err
	}
	for _, f := range files {
		path := filepath.Join(out, f.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, f.data, f.mode); err != nil {
			return err
		}
	}
	return nil
}
