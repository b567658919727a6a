package web

import (
	"html"
	"html/template"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"baleen/internal/ops/search"
	"baleen/pkg/weburl"
)

// format lays out a page's Markdown. The page chooses no tag and no attribute but a link's web address.
func format(markdown string) template.HTML {
	var out strings.Builder
	_ = goldmark.New( // a strings.Builder does not fail
		goldmark.WithExtensions(extension.Strikethrough,
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(inert{}, 0))),
	).Convert([]byte(markdown), &out)
	return template.HTML(out.String())
}

// inert renders the nodes through which Markdown could load or run something.
type inert struct{}

func (inert) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	for kind, markup := range map[ast.NodeKind]func(ast.Node, []byte) (before, after string){
		ast.KindHTMLBlock: verbatim, ast.KindFencedCodeBlock: verbatim, ast.KindRawHTML: rawHTML,
		ast.KindLink: link, ast.KindImage: link, ast.KindAutoLink: link,
	} {
		r.Register(kind, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			text, after := markup(node, source)
			if !entering {
				text = after
			}
			_, err := w.WriteString(text)
			return ast.WalkContinue, err
		})
	}
}

func verbatim(node ast.Node, source []byte) (before, after string) {
	text := string(node.Lines().Value(source))
	if block, ok := node.(*ast.HTMLBlock); ok && block.HasClosure() {
		text += string(block.ClosureLine.Value(source))
	}
	return "<pre><code>" + html.EscapeString(text), "</code></pre>\n"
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
	u, err := weburl.Parse(string(util.URLEscape(target, true)))
	if err != nil {
		return label, ""
	}
	return `<a href="` + html.EscapeString(u.String()) + `" rel="noreferrer nofollow">` + label, "</a>"
}

// excerpt returns the words of a hit's passage.
func excerpt(passage string) string { return search.Plain(search.WithoutHeadings(passage)) }

// span is a stretch of text, which is marked if a search asked for it.
type span struct {
	Text   string
	Marked bool
}

// highlight cuts a passage around the words that start like those of a query.
func highlight(text, query string) (spans []span) {
	words := regexp.MustCompile(`[\pL\pN]{2,}`).FindAllString(query, -1)
	if len(words) == 0 {
		return []span{{Text: text}}
	}
	at := 0
	pattern := regexp.MustCompile(`(?i)(?:^|[^\p{Latin}\pN])((?:` + strings.Join(words, "|") + `)\p{Latin}*)`)
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[2], match[3]
		spans = append(spans, span{Text: text[at:start]}, span{Text: text[start:end], Marked: true})
		at = end
	}
	return append(spans, span{Text: text[at:]})
}
