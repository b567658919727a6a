package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"baleen/tools/corpus"
)

// record is a line of a run's manifest.
type record struct {
	ID, URL, Outcome, Reason, Decision, Key, DuplicateOf string
	Withheld                                             int
}

// result is what an agent gets for one file of a site.
type result struct {
	record
	markdown string
}

// command runs Baleen at its default settings, but for the host's pacing.
func (b *bench) command(args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(b.dir, "baleen"), args...)
	command.Env = []string{"BALEEN_ALLOW_CIDRS=127.0.0.1/32", "BALEEN_HOST_CONCURRENCY=16", "BALEEN_HOST_RPS=0"}
	return command
}

func (b *bench) crawl(origin string, s site, out string) *exec.Cmd {
	return b.command("crawl", origin+indexPath, "--depth", strconv.Itoa(s.depth),
		"--include", `\.(html|txt)$`, "--max-pages", "1000000", "--out", out)
}

// readManifest also returns the folder of the one run in out.
func readManifest(out string) (records []record, folder string, err error) {
	found, _ := filepath.Glob(filepath.Join(out, "*", "manifest.jsonl"))
	if len(found) != 1 {
		return nil, "", fmt.Errorf("%s holds %d manifests", out, len(found))
	}
	records, err = corpus.ReadRows[record](found[0])
	return records, filepath.Dir(found[0]), err
}

// crawlEach returns a result for each file, in their order.
func (b *bench) crawlEach(extension string, files [][]byte) ([]result, error) {
	s := listing(extension, files)
	server := s.serve()
	defer server.Close()
	out, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, err
	}
	if output, err := b.crawl(server.URL, s, out).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("baleen crawl: %w\n%s", err, output)
	}
	records, folder, err := readManifest(out)
	if err != nil {
		return nil, err
	}
	byURL, byID := map[string]record{}, map[string]record{}
	for _, r := range records {
		byURL[r.URL], byID[r.ID] = r, r
	}
	results := make([]result, len(files))
	for i := range results {
		r := byURL[server.URL+pathOf(i, extension)]
		results[i].record = r
		if r.Outcome == "duplicate" {
			r = byID[r.DuplicateOf]
		}
		if r.Outcome != "accepted" {
			continue
		}
		page, err := os.ReadFile(filepath.Join(folder, r.Key))
		if err != nil {
			return nil, err
		}
		_, markdown, _ := bytes.Cut(page, []byte("\n---\n"))
		results[i].markdown = string(markdown)
	}
	return results, nil
}

func (b *bench) crawlSavedPages(folder string) ([]corpus.Page, []result, error) {
	pages, err := corpus.ReadPages(folder)
	if err != nil {
		return nil, nil, err
	}
	files := make([][]byte, len(pages))
	for i, page := range pages {
		files[i] = page.HTML
	}
	results, err := b.crawlEach(".html", files)
	return pages, results, err
}
