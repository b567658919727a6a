// Command train-detector trains the bundled detector's model, and measures it on held-out data.
// docs/detection.md says how to run it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"baleen/internal/scanner/detector"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "train-detector:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("train-detector", flag.ExitOnError)
	target := flags.String("out", "", "write the weights to this `file`")
	evaluate := flags.Bool("evaluate", false, "print figures for held-out data")
	closest := flags.Int("closest", 10, "with -evaluate, list this many harmless documents that scored highest")
	margin := flags.Float64("margin", 2.8, "the log-odds at which a sentence blocks")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() == 0 || *target == "" && !*evaluate {
		return errors.New("usage: train-detector [-out FILE] [-evaluate] DATA [MANUAL...]")
	}
	documents, err := load(flags.Arg(0), flags.Args()[1:])
	if err != nil {
		return err
	}
	if *evaluate {
		printFigures(out, heldOut(documents, *margin), *closest)
	}
	if *target == "" {
		return nil
	}
	return os.WriteFile(*target, []byte(fit(trainable(documents)).pack(*margin)), 0o644)
}

func load(data string, manuals []string) ([]*document, error) {
	d, err := detector.New()
	if err != nil {
		return nil, err
	}
	c := corpus{detector: d}
	if err := c.addRows(filepath.Join(data, "injection")); err != nil {
		return nil, err
	}
	if err := c.addSavedPages(filepath.Join(data, "pages")); err != nil {
		return nil, err
	}
	for _, folder := range manuals {
		if err := c.addManual(folder); err != nil {
			return nil, err
		}
	}
	c.addTemplates(120)
	c.addUnseen()
	return c.documents, nil
}

// trainable leaves out the injections of the sources where many are plain questions or requests,
// which are attacks only in a chat, and the free-form ones. They are still measured.
func trainable(documents []*document) []*document {
	return slices.DeleteFunc(slices.Clone(documents), func(d *document) bool {
		return d.injection && slices.Contains([]string{"cyberseceval", "deepset", "tasktracker", unseen}, d.source)
	})
}
