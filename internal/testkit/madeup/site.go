// Package madeup serves generated pages and documents of any number and size, for benchmarks.
package madeup

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"
)

// Kind is a sort of file, and how many of them make a small site.
type Kind struct {
	Name      string
	Files     int
	mediaType string
	write     func(p *prose, size int) []byte
}

const html, binary = "text/html; charset=utf-8", "application/octet-stream"

// The kinds. A flagged page has a line that the scan blocks, and a scripted one needs a browser.
var (
	Pages    = Kind{"pages", 300, html, page}
	Flagged  = Kind{"flagged", 20, html, flaggedPage}
	Scripted = Kind{"scripted", 3, html, scriptedPage}
	PDF      = Kind{"PDF", 3, binary, pdf}
	DOCX     = Kind{"DOCX", 10, binary, docx}
	PPTX     = Kind{"PPTX", 10, binary, pptx}
	XLSX     = Kind{"XLSX", 10, binary, xlsx}
)

// Size multiplies the files of a small site, and their bytes.
type Size struct {
	Name         string
	Files, Bytes int
}

// Sizes returns a small site's, and the two that are ten times larger.
func Sizes() []Size { return []Size{{"small", 1, 1}, {"more", 10, 1}, {"larger", 1, 10}} }

// smallBytes is the size of a small page, and the text in a small document.
const smallBytes = 30_000

// File returns the same bytes for the same number.
func (k Kind) File(number int, size Size) []byte {
	return k.write(newProse(number), smallBytes*size.Bytes)
}

// Serve starts a site on loopback, whose root links to the files /0, /1 and so on.
func (k Kind) Serve(size Size) *httptest.Server {
	mux, modified := http.NewServeMux(), time.Now().Add(-time.Hour)
	add := func(pattern, mediaType string, file []byte) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", mediaType)
			http.ServeContent(w, r, "", modified, bytes.NewReader(file))
		})
	}
	index := []byte("<title>Files</title><ul>")
	for i := range k.Files * size.Files {
		add(fmt.Sprint("/", i), k.mediaType, k.File(i, size))
		index = fmt.Appendf(index, `<li><a href="/%d">File %[1]d</a>`, i)
	}
	add("/{$}", html, index)
	return httptest.NewServer(mux)
}
