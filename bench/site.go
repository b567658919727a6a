package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strconv"
	"time"
	"unicode/utf8"

	"baleen/tools/corpus"
)

const indexPath = "/index.html"

// site is served from memory, so that the disk plays no part.
type site struct {
	files map[string][]byte
	// depth is how far from indexPath a crawl goes.
	depth int
}

// readSite reads the HTML files of a folder, to be crawled whole.
func readSite(folder string) (site, error) {
	s, root := site{files: map[string][]byte{}, depth: 1000}, os.DirFS(folder)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && path.Ext(name) == ".html" {
			s.files["/"+name], err = fs.ReadFile(root, name)
		}
		return err
	})
	if err != nil || s.files[indexPath] == nil {
		return s, fmt.Errorf("%s is not a folder with index.html or %s", folder, corpus.TruthFile)
	}
	return s, nil
}

// listing puts unrelated files behind an index, to be crawled one step deep. See pathOf.
func listing(extension string, files [][]byte) site {
	s, index := site{files: map[string][]byte{}, depth: 1}, []byte("<title>Files</title><ul>")
	for i, file := range files {
		s.files[pathOf(i, extension)] = file
		index = fmt.Appendf(index, `<li><a href="%s">File %d</a>`, pathOf(i, extension), i)
	}
	s.files[indexPath] = index
	return s
}

func pathOf(i int, extension string) string { return "/" + strconv.Itoa(i) + extension }

func (s site) serve() *httptest.Server {
	modified := time.Now().Add(-time.Hour)
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file, found := s.files[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		mediaType := "text/html"
		if path.Ext(r.URL.Path) == ".txt" {
			mediaType = "text/plain"
		}
		if utf8.Valid(file) { // a saved page may have been converted, whatever its meta tag says
			mediaType += "; charset=utf-8"
		}
		w.Header().Set("Content-Type", mediaType)
		http.ServeContent(w, r, "", modified, bytes.NewReader(file))
	}))
}
