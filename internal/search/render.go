package search

import (
	"bufio"
	"bytes"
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

// reading is Markdown as a reader sees it.
type reading struct {
	// bare is the words alone. laidOut also has the numbers of list items and the bars between cells.
	bare, laidOut strings.Builder
	// lossy says that the Markdown has words or a meaning that neither shows.
	lossy bool
}

// render takes the marks and the link targets out of Markdown. HTML and link definitions stay, as text.
func render(markdown string) *reading {
	prioritized := func(parsers ...any) (all []util.PrioritizedValue) {
		for i, p := range parsers {
			all = append(all, util.Prioritized(p, i))
		}
		return all
	}
	source, r := []byte(markdown), new(reading)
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
	return r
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
