package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"strings"
	"syscall"
	"time"
)

const (
	sampledPages = 30
	// largestPage keeps an index of everything from outweighing the other pages.
	largestPage = 400_000
)

//go:embed chromium.html
var probe []byte

// recordChromium saves what Chromium shows of a sample of a folder's pages.
func (b *bench) recordChromium(folder, file string) error {
	names, err := samplePages(folder)
	if err != nil {
		return err
	}
	posted := make(chan []byte, 1)
	server := httptest.NewServer(probeSite(folder, names, posted))
	defer server.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	// Chromium's sandbox refuses root, which `unshare` needs or makes.
	browser := exec.CommandContext(ctx, "chromium", "--headless", "--no-sandbox", "--disable-gpu",
		"--remote-debugging-port=0", "--window-size=1500,1100", "--user-data-dir="+b.dir, server.URL+"/-/probe")
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	browser.Cancel = func() error { return syscall.Kill(-browser.Process.Pid, syscall.SIGKILL) }
	if err := browser.Start(); err != nil {
		return fmt.Errorf("starting Chromium: %w", err)
	}
	ended := make(chan error, 1)
	go func() { ended <- browser.Wait() }()
	select {
	case data := <-posted:
		cancel()
		<-ended
		return os.WriteFile(file, data, 0o600)
	case err := <-ended:
		return errors.Join(errors.New("the browser ended without an answer"), err)
	}
}

// samplePages picks a seeded sample of a folder's pages.
func samplePages(folder string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || path.Ext(name) != ".html" {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.Size() <= largestPage {
			names = append(names, name)
		}
		return err
	})
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names[:min(sampledPages, len(names))], err
}

// probeSite serves a folder with its pages marked, and the probe that opens each in a frame.
func probeSite(folder string, names []string, posted chan<- []byte) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/-/probe", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(probe) })
	mux.HandleFunc("/-/pages", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(names) })
	mux.HandleFunc("/-/answers", func(_ http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		posted <- data
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, ".html") {
			http.FileServer(http.Dir(folder)).ServeHTTP(w, r)
			return
		}
		body, _, err := markedPage(folder, r.URL.Path)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", "script-src 'none'") // Baleen runs none either
		_, _ = w.Write(body)
	})
	return mux
}
