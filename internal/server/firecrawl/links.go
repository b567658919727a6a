package firecrawl

import (
	"slices"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"baleen/pkg/weburl"
)

// linksOf returns the distinct web addresses that Markdown links to, in order.
func linksOf(markdown string) []string { return targetsOf(markdown, ast.KindLink, ast.KindAutoLink) }

// targetsOf does so for the nodes of some kinds.
func targetsOf(markdown string, kinds ...ast.NodeKind) []string {
	source := []byte(markdown)
	links := []string{}
	seen := map[string]bool{}
	// Of the table extension only the part that finds cells: the rest is quadratic in cells with an escaped bar.
	cells := parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 0))
	root := goldmark.New(goldmark.WithParserOptions(cells)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		var target string
		switch n := node.(type) {
		case *ast.Link:
			target = string(util.URLEscape(n.Destination, true))
		case *ast.Image:
			target = string(util.URLEscape(n.Destination, true))
		case *ast.AutoLink:
			target = string(n.URL(source))
		}
		if entering && slices.Contains(kinds, node.Kind()) && !seen[target] {
			seen[target] = true
			if _, err := weburl.Parse(target); err == nil {
				links = append(links, target)
			}
		}
		return ast.WalkContinue, nil
	})
	return links
}
