package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A page's cost is the difference between a long run and a short one, so that neither tool's start counts.
const (
	shortRun = 5
	longRun  = 25
)

// reader returns the command that writes the Markdown of some pages into a folder, one page at a time.
type reader func(out string, urls []string) *exec.Cmd

// render compares Baleen with the Crawl4AI that a Python has. Names choose among the apps and "mixed", in which each
// page is at another site than the one before.
func (b *bench) render(python string, names []string) error {
	browser, err := exec.LookPath("chromium-headless-shell")
	if err != nil {
		return err
	}
	if _, err := os.Stat(appsFolder + "/node_modules"); err != nil {
		return fmt.Errorf("run `npm install` in %s first: %w", appsFolder, err)
	}
	peer := func(out string, urls []string) *exec.Cmd {
		command := exec.Command(python, append([]string{appsFolder + "/peer.py", browser, out}, urls...)...)
		command.Env = []string{"HOME=" + b.dir, "PATH=" + os.Getenv("PATH")}
		return command
	}
	own := func(out string, urls []string) *exec.Cmd {
		command := b.command(append([]string{"crawl", "--depth", "0", "--sitemap", "skip", "--out", out}, urls...)...)
		command.Env = append(command.Env, "BALEEN_BROWSER="+browser, "BALEEN_BROWSER_SLOTS=1")
		return command
	}
	if len(names) == 0 {
		names = append(slices.Clone(apps), "mixed")
	}
	b.printf("ms a page        Crawl4AI             Baleen          ratio")
	b.printf("            CPU  wall whole    CPU  wall whole    CPU  wall")
	for _, name := range names {
		if err := b.compareRendering(name, peer, own); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) compareRendering(name string, peer, own reader) error {
	var sites []app
	for _, kind := range apps {
		if name == kind || name == "mixed" {
			site := serveApp(kind)
			defer site.Close()
			sites = append(sites, site)
		}
	}
	if len(sites) == 0 {
		return fmt.Errorf("%s is neither mixed nor one of %v", name, apps)
	}
	urls := make([]string, longRun)
	for i := range urls {
		urls[i] = sites[i%len(sites)].page(i)
	}
	theirs, theirsWhole, err := b.costOfAPage(peer, urls)
	if err != nil {
		return err
	}
	ours, oursWhole, err := b.costOfAPage(own, urls)
	if err != nil {
		return err
	}
	b.printf("%-9s %5.0f %5.0f %2d/%d  %5.0f %5.0f %2d/%d  %5.2f %5.2f", name,
		1000*theirs.cpuSeconds, 1000*theirs.wallSeconds, theirsWhole, longRun,
		1000*ours.cpuSeconds, 1000*ours.wallSeconds, oursWhole, longRun,
		ours.cpuSeconds/theirs.cpuSeconds, ours.wallSeconds/theirs.wallSeconds)
	return nil
}

// costOfAPage also says how many pages of the long run were read with their content.
func (b *bench) costOfAPage(read reader, urls []string) (c cost, whole int, err error) {
	short, _, err := b.readPages(read, urls[:shortRun])
	if err != nil {
		return c, 0, err
	}
	long, whole, err := b.readPages(read, urls)
	c.cpuSeconds = (long.cpuSeconds - short.cpuSeconds) / (longRun - shortRun)
	c.wallSeconds = (long.wallSeconds - short.wallSeconds) / (longRun - shortRun)
	return c, whole, err
}

func (b *bench) readPages(read reader, urls []string) (c cost, whole int, err error) {
	out, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return c, 0, err
	}
	if c, err = costByPerf(read(out, urls), out+".perf"); err != nil {
		return c, 0, err
	}
	err = filepath.WalkDir(out, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".md") {
			return err
		}
		page, err := os.ReadFile(name)
		if bytes.Contains(page, []byte(lastTitle)) {
			whole++
		}
		return err
	})
	return c, whole, err
}
