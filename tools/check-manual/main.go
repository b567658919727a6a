// Command check-manual counts the pages of a manual whose Markdown has lost a line of their content.
//
//	go run ./tools/check-manual [-v] [-every N] DIR SELECTOR
//
// DIR holds the manual's HTML files and style sheets, and SELECTOR matches the content of a page.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
)

func main() {
	verbose := flag.Bool("v", false, "print each lost line, and each line kept from outside the content")
	every := flag.Int("every", 1, "check only every N-th page")
	flag.Parse()
	details := io.Discard
	if *verbose {
		details = os.Stdout
	}
	if err := run(flag.Args(), *every, os.Stdout, details); err != nil {
		fmt.Fprintln(os.Stderr, "check-manual:", err)
		os.Exit(1)
	}
}

func run(args []string, every int, out, details io.Writer) error {
	if len(args) != 2 || every < 1 {
		return errors.New("usage: check-manual [-v] [-every N] DIR SELECTOR")
	}
	m := newManual(os.DirFS(args[0]), args[1])
	var names []string
	err := fs.WalkDir(m.files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && path.Ext(name) == ".html" && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("listing the pages: %w", err)
	}
	var pages, whole, noisy int
	for i := 0; i < len(names); i += every {
		c, err := m.compare(names[i])
		if err != nil {
			return fmt.Errorf("%s: %w", names[i], err)
		}
		if c == nil {
			continue
		}
		pages++
		whole += 1 - min(len(c.lost), 1)
		noisy += min(len(c.extra), 1)
		for _, line := range c.lost {
			fmt.Fprintf(details, "lost  %s: %.100s\n", names[i], line)
		}
		for _, line := range c.extra {
			fmt.Fprintf(details, "extra %s: %.100s\n", names[i], line)
		}
	}
	fmt.Fprintf(out, "%d of %d pages are whole; %d have a line from outside their content\n", whole, pages, noisy)
	return nil
}
