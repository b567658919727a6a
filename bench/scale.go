package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// shape is the size of a made-up site.
type shape struct{ pages, pageBytes int }

// scale times each command on a site, on one with ten times the pages, and on one with pages ten times the size.
func (b *bench) scale(base shape) error {
	outside := filepath.Join(b.dir, "outside-scanner")
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' scanner \"$@\"\n", filepath.Join(b.dir, "baleen"))
	if err := os.WriteFile(outside, []byte(script), 0o700); err != nil {
		return err
	}
	for _, size := range []shape{base, {10 * base.pages, base.pageBytes}, {base.pages, 10 * base.pageBytes}} {
		b.printf("%d pages of %d kB", size.pages, size.pageBytes/1000)
		if err := b.timeCommands(size, outside); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) timeCommands(size shape, outsideScanner string) error {
	rng := rand.New(rand.NewPCG(1, 1))
	files := make([][]byte, size.pages)
	for i := range files {
		files[i] = madeUpPage(rng, size.pageBytes)
	}
	s := listing(".html", files)
	server := s.serve()
	defer server.Close()
	out, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return err
	}
	recrawl, outside := b.command("crawl", "--since", "latest", "--out", out), b.crawl(server.URL, s, out)
	outside.Env = append(outside.Env, "BALEEN_SCANNER="+outsideScanner)
	span := b.command("check-span", "--channel", "llm-request")
	span.Stdin = bytes.NewReader(files[0])
	for _, step := range []struct {
		name    string
		command *exec.Cmd
	}{
		{"crawl", b.crawl(server.URL, s, out)},
		{"recrawl", recrawl},
		{"verify", b.command("verify", "latest", "--out", out)},
		{"find", b.command("find", "latest", madeUpWord(0), madeUpWord(500), "--out", out)},
		{"export", b.command("export", "latest", "--out", out)},
		{"open", b.command("open", server.URL+pathOf(0, ".html"))},
		{"check-span", span},
		{"outside scanner", outside},
	} {
		c, err := costOf(step.command)
		if err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
		b.printf("  %-16s%8.3f s CPU %8.3f s wall %5.0f MB", step.name, c.cpuSeconds, c.wallSeconds, c.peakMB)
	}
	return nil
}

// madeUpPage is sections of prose, in which a few words are common and most are rare.
func madeUpPage(rng *rand.Rand, size int) []byte {
	ranks := rand.NewZipf(rng, 1.1, 2, 50_000)
	words := func(n int) string {
		list := make([]string, n)
		for i := range list {
			list[i] = madeUpWord(ranks.Uint64())
		}
		return strings.Join(list, " ")
	}
	page := fmt.Appendf(nil, "<!doctype html><title>%s</title><main>", words(4))
	for len(page) < size {
		page = fmt.Appendf(page,
			`<section><h2>%s</h2><p>%s, <em>%s</em>. %s.</p><ul><li>%s<li><code>%s</code></ul></section>`,
			words(3), words(12), words(2), words(25), words(8), words(2))
	}
	return page
}

func madeUpWord(rank uint64) string {
	const consonants, vowels = "bdgklmnprstv", "aeiou"
	var word []byte
	for rank += 100; rank > 0; rank /= 60 {
		word = append(word, consonants[rank%12], vowels[rank/12%5])
	}
	return string(word)
}
