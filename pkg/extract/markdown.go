package extract

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"baleen/pkg/extract/internal/markdown"
	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/reason"
)

// markdown sends a Markdown source through HTML, so that its raw HTML is judged like any page's.
func (x *extractor) markdown(source string) ([]byte, error) {
	filtered := text.Append(nil, source)
	if _, fits := markdownStructureBytes(text.String(filtered), x.opts.MaxNodes); !fits {
		return nil, reason.New(reason.ContentTooLarge, "max-nodes")
	}
	if !withinParseBudget(text.String(filtered)) {
		return nil, reason.New(reason.ContentTooLarge, "markdown-complexity")
	}
	x.sec.Lines(sectext.Unrendered, source)
	converter := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote),
		goldmark.WithRendererOptions(html.WithUnsafe()),
	)
	page := cappedBuffer{limit: 4 * x.opts.MaxSecurityText}
	if err := converter.Convert(x.fenceFrontMatter(filtered), &page); err != nil {
		return nil, reason.New(reason.ContentTooLarge, "max-security-text")
	}
	return x.whole(text.String(page.bytes))
}

// fenceFrontMatter turns YAML front matter into a code block, and takes the title from it.
func (x *extractor) fenceFrontMatter(source []byte) []byte {
	rest, opened := bytes.CutPrefix(source, []byte("---\n"))
	matter, body, closed := bytes.Cut(rest, []byte("\n---\n"))
	firstLine, _, _ := bytes.Cut(matter, []byte("\n"))
	if !opened || !closed || !bytes.Contains(firstLine, []byte(":")) {
		return source
	}
	for line := range strings.SplitSeq(string(matter), "\n") {
		if title, ok := strings.CutPrefix(line, "title:"); ok {
			x.doc.Title = NormalizeTitle(strings.Trim(title, ` "'`))
		}
	}
	return append(markdown.Fence(nil, string(matter), "yaml"), body...)
}

// withinParseBudget bounds the work of the Markdown parser, which can read the rest of a paragraph
// again for each mark in it, and cannot be cancelled.
func withinParseBudget(source string) bool {
	const budget, maxNesting = 1 << 30, 512
	var cost, marks, widest int
	for line := range strings.Lines(source) {
		if nesting(line) > maxNesting {
			return false
		}
		unindented := strings.TrimLeft(line, " ")
		startsBlock := strings.HasPrefix(unindented, "- ") || strings.HasPrefix(unindented, "* ")
		if strings.TrimSpace(line) == "" || startsBlock {
			marks, widest = 0, 0
		}
		marks += countMarks(line)
		// A table's short rows are padded to the width of its first.
		widest = max(widest, strings.Count(line, "|"))
		cost += marks*len(line)/4 + widest*512
		if cost > budget {
			return false
		}
	}
	return true
}

// cappedBuffer stops a few link definitions from being repeated into gigabytes.
type cappedBuffer struct {
	bytes []byte
	limit int
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if len(b.bytes)+len(p) > b.limit {
		return 0, bytes.ErrTooLarge
	}
	b.bytes = append(b.bytes, p...)
	return len(p), nil
}
