package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/text"
)

// htmlOrRendered returns the Markdown of an HTML page. If that was rendered, the security text also gets what only
// the source has.
func (x *extractor) htmlOrRendered(source string) ([]byte, error) {
	if x.page.Rendered == nil {
		return x.html(source)
	}
	defer func() { x.links.routes = nil }()
	var parser markup.Parser // The extractor's own holds the rendered page.
	options := markup.Options{XHTML: x.page.MediaType == "application/xhtml+xml", MaxNodes: x.opts.MaxNodes}
	x.page.MediaType = "text/html"
	// docsify names a place in a page by a parameter, where other sites name a page by the same.
	x.links.routes = &routing{page: x.page.URL, idIsAnchor: strings.Contains(source, "docsify")}
	body, err := x.html(string(x.page.Rendered))
	if err != nil {
		return nil, err
	}
	page, err := parser.Parse(source, options, &x.sec)
	if err != nil {
		return nil, err
	}
	x.addReplacedText(page.Root, x.view.Boxes[0].Node)
	x.addTagCharacters(text.String(x.page.Rendered))
	return body, nil
}

func renderedEstimate(page Page) int64 {
	if page.Rendered == nil {
		return 0
	}
	return MemoryEstimate(Page{MediaType: "text/html", Body: page.Rendered})
}

// addReplacedText gives the scanner the source's paragraphs that scripts have changed or removed. The others would
// be judged twice, and the second time as hidden text.
func (x *extractor) addReplacedText(source, rendered *html.Node) {
	kept := map[string]bool{"": true}
	for n := range rendered.Descendants() {
		if n.Type == html.TextNode {
			kept[strings.TrimSpace(n.Data)] = true
		}
	}
	var paragraph []string
	flush := func() {
		if slices.ContainsFunc(paragraph, func(s string) bool { return !kept[strings.TrimSpace(s)] }) {
			x.sec.Inline(sectext.Source, strings.Join(paragraph, ""))
			x.sec.EndLine()
		}
		paragraph = paragraph[:0]
	}
	for n := range source.Descendants() {
		if startsParagraph(n) || n.PrevSibling != nil && startsParagraph(n.PrevSibling) {
			flush()
		}
		if n.Type == html.TextNode {
			paragraph = append(paragraph, n.Data)
		}
	}
	flush()
}

func startsParagraph(n *html.Node) bool {
	return slices.Contains([]atom.Atom{
		atom.Body, atom.Div, atom.P, atom.Li, atom.Td, atom.Th, atom.Dt, atom.Dd, atom.Pre,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
	}, n.DataAtom)
}
