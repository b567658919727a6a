package search

import (
	"bufio"
	"bytes"
	"context"
	"html"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	markup "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	// maxPiece bounds what is parsed at once, as goldmark is quadratic in some texts.
	maxPiece     = 8 << 10
	maxReopening = maxPiece / 8
)

// reading is Markdown as a reader sees it.
type reading struct {
	// bare is the words alone. laidOut also has the numbers of list items and the bars between cells.
	bare, laidOut strings.Builder
	// lossy says that the Markdown has words or a meaning that neither shows.
	lossy bool
}

// Plain returns the words of a passage on one line, without Markdown's marks and link targets.
func Plain(markdown string) string {
	return strings.Join(strings.Fields(render(markdown).bare.String()), " ")
}

// render takes the marks and the link targets out of Markdown. HTML and link definitions stay, as text.
func render(markdown string) *reading {
	r := new(reading)
	r.add(markdown)
	return r
}

// renderPage renders a text of any length.
func renderPage(ctx context.Context, markdown string) (*reading, error) {
	r := new(reading)
	for _, piece := range pieces(markdown) {
		if r.add(piece); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return r, nil
}

// pieces cuts Markdown between its top-level blocks and items. Where one is too long, such as a table or a
// code block, the next piece opens it again.
func pieces(markdown string) (all []string) {
	var (
		start, at        int
		opening, reopens string
		fence            codeFence
		afterBlank       bool
	)
	cut := func(end int) {
		all, start, opening = append(all, opening+markdown[start:end]), end, reopens
	}
	for line := range strings.Lines(markdown) {
		inCode := fence != ""
		if !inCode && line[0] != '|' {
			reopens = ""
		}
		startsBlock := !inCode && line[0] > ' ' && (afterBlank || strings.IndexByte("-0123456789", line[0]) >= 0)
		if at > start && (startsBlock && at-start >= maxPiece/4 || at+len(line)-start > maxPiece || opening != "" && reopens == "") {
			cut(at)
		}
		if fence.covers(line); fence != "" {
			reopens = string(fence[:min(len(fence), maxReopening)]) + "\n"
		} else if strings.HasPrefix(line, "|") && len(line) <= maxReopening && strings.Trim(line, "|-: \n") == "" && strings.Contains(line, "-") {
			reopens = strings.NewReplacer("-", "", ":", "").Replace(line) + line
		}
		for at += len(line); at-start > maxPiece; {
			cut(start + Fit(markdown[start:at], maxPiece))
		}
		afterBlank = strings.TrimSpace(line) == ""
	}
	cut(at)
	return all
}

func (r *reading) add(markdown string) {
	prioritized := func(parsers ...any) (all []util.PrioritizedValue) {
		for i, p := range parsers {
			all = append(all, util.Prioritized(p, i))
		}
		return all
	}
	source := []byte(markdown)
	root := parser.NewParser(
		parser.WithBlockParsers(prioritized(parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(),
			parser.NewListItemParser(), parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
			parser.NewBlockquoteParser(), parser.NewParagraphParser())...),
		parser.WithInlineParsers(prioritized(parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(),
			parser.NewEmphasisParser(), extension.NewStrikethroughParser())...),
		parser.WithParagraphTransformers(prioritized(extension.NewTableParagraphTransformer())...),
		parser.WithASTTransformers(prioritized(extension.NewTableASTTransformer())...),
	).Parse(text.NewReader(source))
	number := map[ast.Node]int{}
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if node.Type() == ast.TypeBlock {
			r.write(" ")
		}
		switch list, inList := node.Parent().(*ast.List); {
		case !entering && (node.Kind() == extast.KindTableRow || node.Kind() == extast.KindTableHeader):
			r.laidOut.WriteString("| ")
		case entering && inList && list.IsOrdered():
			r.laidOut.WriteString(strconv.Itoa(list.Start+number[list]) + ". ")
			number[list]++
		case entering:
			r.enter(node, source)
		}
		return ast.WalkContinue, nil
	})
}

func (r *reading) enter(node ast.Node, source []byte) {
	switch n := node.(type) {
	case *ast.Text:
		if value := n.Segment.Value(source); n.IsRaw() {
			r.write(string(value))
		} else {
			r.write(unescape(value))
		}
		if n.SoftLineBreak() || n.HardLineBreak() {
			r.write(" ")
		}
	case *ast.AutoLink:
		r.write(string(n.Label(source)))
	case *ast.CodeBlock:
		r.write(string(n.Lines().Value(source)))
	case *ast.FencedCodeBlock:
		r.write(string(n.Lines().Value(source)))
		r.lossy = r.lossy || n.Info != nil && bytes.ContainsAny(n.Info.Value(source), " \t")
	case *extast.TableCell:
		r.laidOut.WriteString("| ")
	case *ast.Link:
		r.lossy = r.lossy || len(n.Title) > 0 || bytes.ContainsAny(n.Destination, " \t")
	case *ast.Image:
		r.lossy = r.lossy || len(n.Title) > 0 || bytes.ContainsAny(n.Destination, " \t")
	case *extast.Strikethrough:
		r.lossy = true
	}
}

func (r *reading) write(s string) {
	r.bare.WriteString(s)
	r.laidOut.WriteString(s)
}

// unescape resolves backslashes and entities, which goldmark leaves to its HTML writer.
func unescape(value []byte) string {
	if !bytes.ContainsAny(value, `\&<`) {
		return string(value)
	}
	var escaped strings.Builder
	writer := bufio.NewWriterSize(&escaped, 64)
	markup.DefaultWriter.Write(writer, bytes.ReplaceAll(value, []byte("<br>"), []byte(" "))) // a cell's line break
	_ = writer.Flush()
	return html.UnescapeString(escaped.String())
}
