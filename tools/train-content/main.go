// Command train-content fits the main-content model of pkg/extract, and cross-validates it by host.
//
//	go run ./tools/train-content -out pkg/extract/model/model.bin DIR [DIR]
//
// DIR holds ID.html.gz for each page, and truth.jsonl.gz with its id, url, type and main text, or
// with its id and phrases that the main text is with and without.
// The same pages give the same model.
package main

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

func main() {
	out := flag.String("out", "", "write the model, fitted to all pages, to this file")
	validate := flag.Bool("validate", true, "score each page with a model that has seen no page of its host")
	flag.Parse()
	if err := run(flag.Args(), *out, *validate, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "train-content:", err)
		os.Exit(1)
	}
}

func run(args []string, out string, validate bool, log io.Writer) error {
	if len(args) == 0 {
		return errors.New("usage: train-content [-out FILE] [-validate=false] DIR [DIR]")
	}
	pages, err := load(args)
	if err != nil {
		return err
	}
	if out != "" {
		encoded, err := binary.Append(nil, binary.LittleEndian, fit(pages))
		if err != nil {
			return fmt.Errorf("encoding the model: %w", err)
		}
		if err := os.WriteFile(out, encoded, 0o644); err != nil {
			return fmt.Errorf("writing the model: %w", err)
		}
	}
	if validate {
		report(log, pages, crossValidate(pages))
	}
	return nil
}
