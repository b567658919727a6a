package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"baleen/internal/testkit/madeup"
)

// step is a row of the table. In its command, $SITE is the site's address, and $PASSAGE the id of a flagged passage.
type step struct {
	name, command string
	// prepares says that the steps after it need it.
	prepares bool
}

// series is steps that share a site and a store.
type series struct {
	kind  madeup.Kind
	steps []step
}

const outsideScanner = "`crawl` with an outside scanner"

func allSeries() []series {
	all := []series{{madeup.Pages, []step{
		{"`crawl`", "crawl $SITE", true},
		{"`crawl --since`, with nothing changed", "crawl --since latest", false},
		{"`verify`", "verify latest", false},
		{"`find`", "find latest " + madeup.Query(), false},
		{"`cite`", "cite latest $SITE/0 $QUOTE", false},
		{"`export`", "export latest", false},
		{"`export --format llms-full`", "export latest --format llms-full", false},
		{"`open`", "open $SITE/0", false},
		{"`check-span`", "check-span --channel llm-request", false},
	}}, {madeup.Pages, []step{
		{"`collection add`", "collection add docs $SITE", true},
		{"`collection refresh`, with nothing changed", "collection refresh docs", false},
	}}, {madeup.Flagged, []step{
		{"`crawl` of flagged pages", "crawl $SITE", true},
		{"`review`", "review latest", false},
		{"`allow`", "allow latest $PASSAGE", true},
		{"`crawl --since`, after `allow`", "crawl --since latest", false},
	}}, {madeup.Flagged, []step{
		{outsideScanner, "crawl $SITE", false},
	}}}
	for _, kind := range []madeup.Kind{madeup.Scripted, madeup.PDF, madeup.DOCX, madeup.PPTX, madeup.XLSX} {
		all = append(all, series{kind, []step{
			{"`crawl`, " + kind.Name, "crawl $SITE", false}, {"`open`, " + kind.Name, "open $SITE/0", false},
		}})
	}
	return all
}

// scale prints a Markdown table of the steps whose names match a pattern, at each size.
func (b *bench) scale(pattern string, sizes []madeup.Size) error {
	chosen, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	b.printf("| | Files | Small | Ten times the files | Files ten times the size |\n|---|---|---|---|---|")
	for _, s := range allSeries() {
		s.steps = neededSteps(s.steps, chosen)
		if len(s.steps) == 0 {
			continue
		}
		cells := make([]string, len(s.steps))
		for _, size := range sizes {
			costs, err := b.timeSeries(s, size)
			if err != nil {
				return err
			}
			for i, c := range costs {
				cells[i] += fmt.Sprintf(" %.2f (%.2f) |", c.cpuSeconds, c.wallSeconds)
			}
		}
		for i, step := range s.steps {
			b.printf("| %s | %d |%s", step.name, s.kind.Files, cells[i])
		}
	}
	return nil
}

func neededSteps(steps []step, chosen *regexp.Regexp) (needed []step) {
	for _, s := range slices.Backward(steps) {
		if chosen.MatchString(s.name) || s.prepares && len(needed) > 0 {
			needed = append(needed, s)
		}
	}
	slices.Reverse(needed)
	return needed
}

func (b *bench) timeSeries(s series, size madeup.Size) (costs []cost, _ error) {
	site := s.kind.Serve(size)
	defer site.Close()
	store, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(store)
	values := map[string]string{"SITE": site.URL, "QUOTE": madeup.Quote}
	command := func(line string) *exec.Cmd {
		args := strings.Fields(line)
		for i := range args {
			args[i] = os.Expand(args[i], func(name string) string { return values[name] })
		}
		c := b.command(args...)
		c.Env = append(c.Env, "BALEEN_STORE_DIR="+store, "HOME="+b.dir, "PATH="+os.Getenv("PATH"))
		c.Stdin = bytes.NewReader(s.kind.File(0, size))
		return c
	}
	// This shows that the files can be read, and compiles PDFium, which a machine does once.
	if s.kind.Name != madeup.Flagged.Name {
		if _, err := costOf(command("open $SITE/0")); err != nil {
			return nil, err
		}
	}
	for _, step := range s.steps {
		if strings.Contains(step.command, "$PASSAGE") {
			values["PASSAGE"], err = firstPassage(command("review latest --json"))
			if err != nil {
				return nil, err
			}
			if err != nil {
				return nil, err
			}
		}
		c, err := b.timeStep(s.kind, step, command(step.command))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", step.name, err)
		}
		costs = append(costs, c)
	}
	return costs, nil
}

func (b *bench) timeStep(kind madeup.Kind, s step, command *exec.Cmd) (cost, error) {
	if kind.Name == madeup.Scripted.Name {
		return costByPerf(command, filepath.Join(b.dir, "perf-report"))
	}
	if s.name == outsideScanner {
		outside := filepath.Join(b.dir, "outside-scanner")
		script := fmt.Sprintf("#!/bin/sh\nexec '%s' scanner \"$@\"\n", filepath.Join(b.dir, "baleen"))
		if err := os.WriteFile(outside, []byte(script), 0o700); err != nil {
			return cost{}, err
		}
		command.Env = append(command.Env, "BALEEN_SCANNER="+outside)
	}
	return costOf(command)
}

func firstPassage(review *exec.Cmd) (string, error) {
	lines, err := review.Output()
	if err != nil {
		return "", fmt.Errorf("baleen review: %w", err)
	}
	var passage struct{ PassageID string }
	err = json.NewDecoder(bytes.NewReader(lines)).Decode(&passage)
	return passage.PassageID, err
}
