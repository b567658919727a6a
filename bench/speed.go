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

func (b *bench) speed(folders []string) error { return b.eachSite(folders, b.compare) }

func (b *bench) eachSite(folders []string, compare func(name string, s site) error) error {
	if err := b.build("colly"); err != nil {
		return err
	}
	for _, folder := range folders {
		s, err := siteIn(folder)
		if err != nil {
			return err
		}
		if err := compare(folder, s); err != nil {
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
		r, err := b.round(server.URL, s)
		if err != nil {
			return err
		}
		theirs, ours = append(theirs, r.peer), append(ours, r.own)
		pages = r.pages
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

// pair is what one crawl of a site cost each side. folder holds Colly's Markdown.
type pair struct {
	peer, own cost
	pages     int
	folder    string
}

func (b *bench) round(origin string, s site) (r pair, err error) {
	r.folder, err = os.MkdirTemp(b.dir, "")
	if err != nil {
		return r, err
	}
	colly := exec.Command(filepath.Join(b.dir, "colly"), origin+indexPath, strconv.Itoa(s.depth), r.folder)
	r.peer, err = costOf(colly)
	if err != nil {
		return r, err
	}
	written, _ := filepath.Glob(filepath.Join(r.folder, "*.md"))
	r.pages = len(written)
	r.own, err = costOf(b.crawl(origin, s, r.folder))
	if err != nil {
		return r, err
	}
	records, _, err := readManifest(r.folder)
	scanned := len(slices.DeleteFunc(records, func(r record) bool { return r.Decision == "" }))
	if err == nil && 100*scanned < 99*r.pages {
		err = fmt.Errorf("the work differs: Colly converted %d pages, and Baleen scanned %d", r.pages, scanned)
	}
	return r, err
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
