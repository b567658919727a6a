package extract

import (
	"bytes"
	"strings"

	"baleen/pkg/extract/internal/text"
)

// What the parts of a page add to the peak of the heap, in bytes, as BenchmarkMemoryEstimate measures it.
const (
	sourceByteCost = 16
	elementCost    = 1100
	// The rest are parts of Markdown, which is parsed twice: as it is, and then as HTML.
	lineCost      = 250
	blockCost     = 500
	containerCost = 1200
	markCost      = 256
	// markdownBytesPerNode turns the limit on nodes into a limit on the memory for a Markdown page's structure.
	markdownBytesPerNode = 384
)

// MemoryEstimate returns about how many bytes Extract needs for a page at its peak. A caller that extracts
// several pages at once can use it to bound their sum.
func MemoryEstimate(page Page) int64 {
	size := sourceByteCost * int64(len(page.Body))
	switch page.MediaType {
	case "text/html", "application/xhtml+xml", TypeConverted, "application/xml", "application/rss+xml",
		"application/atom+xml":
		startTags := bytes.Count(page.Body, []byte("<")) - bytes.Count(page.Body, []byte("</"))
		return size + elementCost*int64(startTags) + renderedEstimate(page)
	case "text/markdown":
		x := extractor{page: page}
		structure, _ := markdownStructureBytes(text.String(text.Append(nil, x.decode())), DefaultMaxNodes)
		return size + structure
	default:
		return size
	}
}

// markdownStructureBytes estimates the memory of the nodes that a Markdown source becomes, without parsing it.
// It stops counting once that is more than maxNodes allow.
func markdownStructureBytes(source string, maxNodes int) (size int64, withinLimit bool) {
	afterBlank, columns := true, 0
	for line := range strings.Lines(source) {
		line = strings.Trim(line, " \t\n")
		if line == "" {
			afterBlank, columns = true, 0
			continue
		}
		// Each row of a table gets as many cells as its delimiter row has, however short it is.
		if strings.Contains(line, "-") && strings.Trim(line, "|-:> \t") == "" {
			columns = max(columns, strings.Count(line, "|"))
		}
		containers := nesting(line)
		cost := lineCost + containerCost*max(containers-1, 0) + markCost*countMarks(line)
		cost += elementCost * (columns + strings.Count(line, "<") - strings.Count(line, "</"))
		if afterBlank || containers > 0 || strings.IndexByte("#-+=", line[0]) >= 0 {
			cost += blockCost
		}
		size += int64(cost)
		if size/markdownBytesPerNode > int64(maxNodes) {
			return size, false
		}
		afterBlank = false
	}
	return size, true
}

// nesting counts the quotes and list items that a line opens or continues.
func nesting(line string) (n int) {
	content := strings.TrimLeft(line, " \t>-+*.)0123456789")
	prefix := strings.ReplaceAll(line[:len(line)-len(content)], "\t", " ")
	for _, marker := range []string{">", "- ", "* ", "+ ", ". ", ") "} {
		n += strings.Count(prefix, marker)
	}
	return n
}

// countMarks counts the characters that may start or end inline markup.
func countMarks(line string) (n int) {
	for i := range len(line) {
		switch line[i] {
		case '[', ']', '*', '_', '~', '`', '<':
			n++
		}
	}
	return n
}
