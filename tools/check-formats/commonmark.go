package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func checkCommonMark(file string, out io.Writer) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return fmt.Errorf("reading the examples: %w", err)
	}
	var examples []struct{ Markdown, HTML string }
	if err := json.Unmarshal(data, &examples); err != nil {
		return fmt.Errorf("decoding %s: %w", file, err)
	}
	var fromMarkdown, fromHTML int
	for _, e := range examples {
		if survives("text/markdown", e.Markdown, e.HTML) {
			fromMarkdown++
		}
		if survives("text/html", e.HTML, e.HTML) {
			fromHTML++
		}
	}
	fmt.Fprintf(out, "of %d examples, %d survive from the Markdown and %d from the HTML\n",
		len(examples), fromMarkdown, fromHTML)
	return nil
}

// survives reports whether Baleen's Markdown of a source, read by another parser, has the outline of the wanted HTML.
func survives(mediaType, source, wanted string) bool {
	var rendered strings.Builder
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	err := parser.Convert(extractAll(mediaType, "; charset=utf-8", []byte(source)).Markdown, &rendered)
	return err == nil && outline(rendered.String()) == outline(wanted)
}

// outline returns a page's text, and that of each of its headings, items, quotes and code blocks, without white space.
func outline(html string) string {
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(html))
	if err != nil {
		return err.Error()
	}
	doc.Find("script, style, textarea, title").Remove()
	var parts strings.Builder
	for _, part := range doc.Find("body, h1, h2, h3, h4, h5, h6, li, blockquote, pre").EachIter() {
		if text := strings.Join(strings.Fields(part.Text()), ""); text != "" {
			parts.WriteString(goquery.NodeName(part) + " " + text + "\n")
		}
	}
	return parts.String()
}
