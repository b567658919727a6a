package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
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
	if err := requireLoopbackOnly(); err != nil {
		return err
	}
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

// requireLoopbackOnly keeps a browser from reaching the real hosts that saved pages name.
func requireLoopbackOnly() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return fmt.Errorf("listing network interfaces: %w", err)
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return errors.New("run this in a network that has only loopback: unshare -rn sh -c 'ip link set lo up; ...'")
		}
	}
	return nil
}

// samplePages picks pages at even steps through a folder.
func samplePages(folder string) (sample []string, err error) {
	var names []string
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
	count := min(sampledPages, len(names))
	for i := range count {
		sample = append(sample, names[i*len(names)/count])
	}
	return sample, err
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
