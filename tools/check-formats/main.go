// Command check-formats gives the figures of docs/markdown.md on Markdown and charsets.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"baleen/pkg/extract"
	"baleen/pkg/weburl"
)

const usage = `usage:
  check-formats commonmark spec.json  CommonMark's examples that survive a round trip
  check-formats encodings FILE.dat... html5lib's encoding tests that pass
  check-formats catalogues DIR        pages without a charset that are refused, made from DIR/*/LC_MESSAGES/*.mo`

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "check-formats:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	switch {
	case len(args) == 2 && args[0] == "commonmark":
		return checkCommonMark(args[1], out)
	case len(args) > 1 && args[0] == "encodings":
		return checkEncodings(args[1:], out)
	case len(args) == 2 && args[0] == "catalogues":
		return checkCatalogues(args[1], out)
	default:
		return errors.New(usage)
	}
}

// extractAll returns all that a page shows, or an empty document if it is past a limit.
func extractAll(mediaType, parameters string, body []byte) *extract.Document {
	url, _ := weburl.Parse("https://check.invalid/")
	page := extract.Page{URL: url, MediaType: mediaType, ContentType: mediaType + parameters, Body: body}
	doc, err := extract.Extract(page, extract.Options{FullPage: true})
	if err != nil {
		return &extract.Document{}
	}
	return doc
}
