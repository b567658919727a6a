// Package markdownhtml lays out a page's Markdown as HTML. The page chooses no tag, and no attribute but the web
// address of a link or an image, and an image's words.
package markdownhtml

import (
	"html"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"baleen/pkg/weburl"
)

// maxEscapedBars bounds the step that unescapes bars in a table's code, as its time grows with their square. Past
// it they keep their backslashes.
const maxEscapedBars = 2000

// Render returns the HTML. Without images, each image becomes a link.
func Render(markdown string, images bool) string {
	var out strings.Builder
	_ = newConverter(markdown, images).Convert([]byte(markdown), &out) // a strings.Builder does not fail
	return out.String()
}

func newConverter(markdown string, images bool, renderers ...util.PrioritizedValue) goldmark.Markdown {
	tables := []parser.Option{
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 0)),
	}
	if strings.Count(markdown, `\|`) <= maxEscapedBars {
		tables = append(tables, parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)))
	}
	cells := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	renderers = append(renderers, util.Prioritized(inert{images}, 0), util.Prioritized(cells, 1))
	return goldmark.New(
		goldmark.WithExtensions(extension.Strikethrough), goldmark.WithParserOptions(tables...),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(renderers...)),
	)
}

// inert renders the nodes through which Markdown could load or run something.
type inert struct{ images bool }

func (i inert) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	for kind, markup := range map[ast.NodeKind]func(ast.Node, []byte) (before, after string){
		ast.KindHTMLBlock: verbatim, ast.KindFencedCodeBlock: verbatim, ast.KindRawHTML: rawHTML,
		ast.KindLink: link, ast.KindImage: link, ast.KindAutoLink: link,
	} {
		r.Register(kind, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			out, after := markup(node, source)
			if !entering {
				out = after
			}
			_, err := w.WriteString(out)
			return ast.WalkContinue, err
		})
	}
	if i.images {
		r.Register(ast.KindImage, image)
	}
}

func verbatim(node ast.Node, source []byte) (before, after string) {
	var code []byte
	for _, line := range linesOf(node) {
		code = append(code, line.Value(source)...)
	}
	return "<pre><code>" + html.EscapeString(string(code)), "</code></pre>\n"
}

func linesOf(block ast.Node) []text.Segment {
	lines := block.Lines().Sliced(0, block.Lines().Len())
	if raw, ok := block.(*ast.HTMLBlock); ok && raw.HasClosure() {
		return append(slices.Clip(lines), raw.ClosureLine)
	}
	return lines
}

func rawHTML(node ast.Node, source []byte) (before, after string) {
	tag := string(node.(*ast.RawHTML).Segments.Value(source))
	if tag == "<br>" { // how Markdown breaks a line in a table
		return "<br>", ""
	}
	return "<code>" + html.EscapeString(tag), "</code>"
}

// link makes a link of an image too, so that nothing is fetched until a reader asks.
func link(node ast.Node, source []byte) (before, after string) {
	var target []byte
	var label string
	switch n := node.(type) {
	case *ast.Link:
		target = n.Destination
	case *ast.Image:
		target, label = n.Destination, "Image: "
	case *ast.AutoLink:
		target, label = n.URL(source), html.EscapeString(string(n.Label(source)))
	}
	address, ok := webAddress(target)
	if !ok {
		return label, ""
	}
	return `<a href="` + address + `" rel="noreferrer nofollow">` + label, "</a>"
}

func image(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	address, ok := webAddress(node.(*ast.Image).Destination)
	if !entering || !ok {
		return ast.WalkContinue, nil
	}
	var words []byte
	_ = ast.Walk(node, func(child ast.Node, entering bool) (ast.WalkStatus, error) {
		if n, isText := child.(*ast.Text); isText && entering {
			words = append(words, n.Value(source)...)
		}
		return ast.WalkContinue, nil
	})
	alt := html.EscapeString(string(util.UnescapePunctuations(words)))
	_, err := w.WriteString(`<img src="` + address + `" alt="` + alt + `">`)
	return ast.WalkSkipChildren, err
}

// webAddress returns a target as an attribute's value, if it is an http or https URL.
func webAddress(target []byte) (address string, ok bool) {
	u, err := weburl.Parse(string(util.URLEscape(target, true)))
	if err != nil {
		return "", false
	}
	return html.EscapeString(u.String()), true
}
