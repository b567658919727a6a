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

	"baleen/internal/run/outline"
)

const (
	// maxPiece bounds what is parsed at once, as goldmark is quadratic in some texts.
	maxPiece = 8 << 10
	// maxReopening bounds the code fence or table header that is repeated at the start of a piece.
	maxReopening = maxPiece / 8
)

// plainText is Markdown as a reader sees it.
type plainText struct {
	// Beside the words, withLayout has the numbers of list items and the bars between cells.
	words, withLayout strings.Builder
	// lossy says that the Markdown has words or a meaning that neither shows.
	lossy bool
	// code has the stretches of words that are code.
	code []stretch
	// blockEnds has the offsets in words at which a block ends. A table's row is one block.
	blockEnds []int
}

type stretch struct{ start, end int }

// render takes the marks and the link targets out of Markdown. HTML and link definitions stay, as text.
func render(markdown string) *plainText {
	r := new(plainText)
	r.add(markdown)
	return r
}

// renderPage renders a text of any length.
func renderPage(ctx context.Context, markdown string) (*plainText, error) {
	r := new(plainText)
	for _, piece := range pieces(markdown) {
		r.add(piece)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return r, nil
}

// pieces cuts Markdown between its top-level blocks and items. Where one is too long, such as a table or a
// code block, the next piece opens it again.
func pieces(markdown string) (all []string) {
	var (
		start, at int
		// prefix starts the current piece. nextPrefix would start the next, if the cut were here.
		prefix, nextPrefix string
		fence              outline.Fence
		afterBlank         bool
	)
	cut := func(end int) {
		all = append(all, prefix+markdown[start:end])
		start, prefix = end, nextPrefix
	}
	for line := range strings.Lines(markdown) {
		inCode := fence != ""
		if !inCode && line[0] != '|' {
			nextPrefix = ""
		}
		startsBlock := !inCode && line[0] > ' ' && (afterBlank || strings.IndexByte("-0123456789", line[0]) >= 0)
		full := startsBlock && at-start >= maxPiece/4 || at+len(line)-start > maxPiece
		reopenedBlockEnded := prefix != "" && nextPrefix == ""
		if at > start && (full || reopenedBlockEnded) {
			cut(at)
		}
		fence.Advance(line)
		if fence != "" {
			nextPrefix = string(fence[:min(len(fence), maxReopening)]) + "\n"
		} else if len(line) <= maxReopening && outline.IsTableDelimiter(line) {
			emptyHeader := strings.NewReplacer("-", "", ":", "").Replace(line)
			nextPrefix = emptyHeader + line
		}
		at += len(line)
		for at-start > maxPiece {
			cut(start + outline.Fit(markdown[start:at], maxPiece))
		}
		afterBlank = strings.TrimSpace(line) == ""
	}
	cut(at)
	return all
}

// newParser returns a parser that knows tables and strikethrough, but not HTML or link definitions.
func newParser() parser.Parser {
	inOrder := func(parsers ...any) (all []util.PrioritizedValue) {
		for i, p := range parsers {
			all = append(all, util.Prioritized(p, i))
		}
		return all
	}
	return parser.NewParser(
		parser.WithBlockParsers(inOrder(
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(),
			parser.NewListItemParser(), parser.NewCodeBlockParser(), parser.NewATXHeadingParser(),
			parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(), parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder(
			parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(),
			parser.NewEmphasisParser(), extension.NewStrikethroughParser(),
		)...),
		parser.WithParagraphTransformers(inOrder(extension.NewTableParagraphTransformer())...),
		parser.WithASTTransformers(inOrder(extension.NewTableASTTransformer())...),
	)
}

func (r *plainText) add(markdown string) {
	source := []byte(markdown)
	root := newParser().Parse(text.NewReader(source))
	number := map[ast.Node]int{}
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if node.Type() == ast.TypeBlock {
			r.write(" ")
			if !entering && node.Kind() != extast.KindTableCell {
				r.blockEnds = append(r.blockEnds, r.words.Len())
			}
		}
		switch list, inList := node.Parent().(*ast.List); {
		case !entering && (node.Kind() == extast.KindTableRow || node.Kind() == extast.KindTableHeader):
			r.withLayout.WriteString("| ")
		case entering && inList && list.IsOrdered():
			r.withLayout.WriteString(strconv.Itoa(list.Start+number[list]) + ". ")
			number[list]++
		case entering:
			r.enter(node, source)
		}
		return ast.WalkContinue, nil
	})
}

func (r *plainText) enter(node ast.Node, source []byte) {
	switch n := node.(type) {
	case *ast.Text:
		if value := n.Segment.Value(source); n.IsRaw() {
			r.writeCode(value)
		} else {
			r.write(unescape(value))
		}
		if n.SoftLineBreak() || n.HardLineBreak() {
			r.write(" ")
		}
	case *ast.AutoLink:
		r.write(string(n.Label(source)))
	case *ast.CodeBlock:
		r.writeCode(n.Lines().Value(source))
	case *ast.FencedCodeBlock:
		r.writeCode(n.Lines().Value(source))
		r.lossy = r.lossy || n.Info != nil && bytes.ContainsAny(n.Info.Value(source), " \t")
	case *extast.TableCell:
		r.withLayout.WriteString("| ")
	case *ast.Link:
		r.lossy = r.lossy || len(n.Title) > 0 || bytes.ContainsAny(n.Destination, " \t")
	case *ast.Image:
		r.lossy = r.lossy || len(n.Title) > 0 || bytes.ContainsAny(n.Destination, " \t")
	case *extast.Strikethrough:
		r.lossy = true
	}
}

func (r *plainText) write(s string) {
	r.words.WriteString(s)
	r.withLayout.WriteString(s)
}

func (r *plainText) writeCode(code []byte) {
	r.code = append(r.code, stretch{r.words.Len(), r.words.Len() + len(code)})
	r.write(string(code))
}

// unescape resolves backslashes and entities, which goldmark leaves to its HTML writer.
func unescape(value []byte) string {
	if !bytes.ContainsAny(value, `\&<`) {
		return string(value)
	}
	var escaped strings.Builder
	writer := bufio.NewWriterSize(&escaped, 64)
	value = bytes.ReplaceAll(value, []byte("<br>"), []byte(" ")) // a cell's line break
	markup.DefaultWriter.Write(writer, value)
	_ = writer.Flush()
	return html.UnescapeString(escaped.String())
}
