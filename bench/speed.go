package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"baleen/tools/corpus"
)

const rounds = 5

func (b *bench) speed(folders []string) error {
	if err := b.build("colly"); err != nil {
		return err
	}
	for _, folder := range folders {
		s, err := siteIn(folder)
		if err != nil {
			return err
		}
		if err := b.compare(folder, s); err != nil {
			return err
		}
	}
	return nil
}

// siteIn leaves out saved pages that have lost their scripts, as they are cheaper than real ones.
func siteIn(folder string) (site, error) {
	if _, err := os.Stat(filepath.Join(folder, corpus.TruthFile)); err != nil {
		return readSite(folder)
	}
	pages, err := corpus.ReadPages(folder)
	var whole [][]byte
	for _, page := range pages {
		if bytes.Contains(page.HTML, []byte("<script")) {
			whole = append(whole, page.HTML)
		}
	}
	return listing(".html", whole), err
}

// compare runs the two in turn, so that a machine's slow spell hits both.
func (b *bench) compare(name string, s site) error {
	server := s.serve()
	defer server.Close()
	var theirs, ours []cost
	var pages int
	for range rounds {
		peer, own, n, err := b.round(server.URL, s)
		if err != nil {
			return err
		}
		theirs, ours = append(theirs, peer), append(ours, own)
		pages = n
	}
	peer, own := median(theirs), median(ours)
	b.printf("%s: %d pages", name, pages)
	row := func(name string, c cost) {
		b.printf("  %-7s%7.2f ms CPU a page %6.0f pages/s %5.0f MB",
			name, 1000*c.cpuSeconds/float64(pages), float64(pages)/c.wallSeconds, c.peakMB)
	}
	row("Colly", peer)
	row("Baleen", own)
	b.printf("  ratio  %7.2f %20.2f %13.2f",
		peer.cpuSeconds/own.cpuSeconds, peer.wallSeconds/own.wallSeconds, peer.peakMB/own.peakMB)
	return nil
}

func (b *bench) round(origin string, s site) (peer, own cost, pages int, err error) {
	out, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return peer, own, 0, err
	}
	colly := exec.Command(filepath.Join(b.dir, "colly"), origin+indexPath, strconv.Itoa(s.depth), out)
	peer, err = costOf(colly)
	if err != nil {
		return peer, own, 0, err
	}
	written, _ := filepath.Glob(filepath.Join(out, "*.md"))
	own, err = costOf(b.crawl(origin, s, out))
	if err != nil {
		return peer, own, 0, err
	}
	records, _, err := readManifest(out)
	scanned := len(slices.DeleteFunc(records, func(r record) bool { return r.Decision == "" }))
	if err == nil && 100*scanned < 99*len(written) {
		err = fmt.Errorf("the work differs: Colly converted %d pages, and Baleen scanned %d", len(written), scanned)
	}
	return peer, own, len(written), err
}

func median(costs []cost) cost {
	of := func(figure func(cost) float64) float64 {
		var values []float64
		for _, c := range costs {
			values = append(values, figure(c))
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	return cost{
		cpuSeconds:  of(func(c cost) float64 { return c.cpuSeconds }),
		wallSeconds: of(func(c cost) float64 { return c.wallSeconds }),
		peakMB:      of(func(c cost) float64 { return c.peakMB }),
	}
}
