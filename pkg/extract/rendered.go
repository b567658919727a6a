package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/reason"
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

// classifyRendered sets Unusable for a page that a browser has not got past its stand-in.
func (x *extractor) classifyRendered(page *markup.Page) {
	switch {
	case x.isChallenge(page):
		x.doc.Unusable = reason.BotChallenge
	case x.isBare() && (len(x.view.Text) < maxNoticeBytes || x.showsPlaceholder()):
		x.doc.Unusable = reason.NeedsJavaScript
	}
}

// awaitsScript reports whether a page has little of its own to read, and a place that a script is to fill.
func (x *extractor) awaitsScript(page *markup.Page) bool {
	if len(page.Scripts) == 0 || x.ownBytes() > maxTeaserBytes {
		return false
	}
	if prose, _ := x.prose(); prose > maxNoticeBytes {
		return false
	}
	if x.isBare() || x.showsPlaceholder() {
		return true
	}
	for n := range page.Root.Descendants() {
		if isMountPoint(n) && isEmpty(n) {
			return true
		}
	}
	return false
}

// showsPlaceholder reports whether the page's own text has a notice to wait, or a template that was not filled in.
func (x *extractor) showsPlaceholder() bool {
	v := &x.view
	for i := range v.Blocks {
		box := &v.Boxes[v.Blocks[i].Box]
		s := strings.ToLower(v.BlockText(&v.Blocks[i]))
		isTemplate := strings.HasPrefix(s, "{{") && strings.HasSuffix(s, "}}") && box.Kind != view.Pre
		waits := isPlaceholder(s) && !strings.HasPrefix(s, "skip") ||
			strings.HasPrefix(s, "loading ") && (strings.HasSuffix(s, "...") || strings.HasSuffix(s, "…"))
		if box.Region&surroundings == 0 && (isTemplate || waits) {
			return true
		}
	}
	return false
}

// isMountPoint knows the elements into which applications put their content.
func isMountPoint(n *html.Node) bool {
	if n.Type != html.ElementNode {
		return false
	}
	elements := []string{"main", "article", "app-root", "router-view", "router-outlet", "redoc", "rapi-doc"}
	ids := []string{"app", "root", "__next", "__nuxt", "___gatsby", "content", "main", "swagger-ui", "redoc"}
	return slices.Contains(elements, n.Data) || n.DataAtom == atom.Div && slices.Contains(ids, markup.Attr(n, "id"))
}

func isEmpty(n *html.Node) bool {
	const mostNodes = 64 // so that nested ones are not all read to their end
	count := 0
	for c := range n.Descendants() {
		count++
		if count > mostNodes || c.DataAtom == atom.Img || c.Type == html.TextNode && strings.TrimSpace(c.Data) != "" {
			return false
		}
	}
	return true
}

// keepAPIReference keeps all that Swagger UI has written, and all that Redoc has but its menu. Their rows of short
// labels look like a site's frame.
func (x *extractor) keepAPIReference() {
	if x.page.Rendered == nil {
		return
	}
	v := &x.view
	for i := 0; i < len(v.Boxes); i++ {
		box := &v.Boxes[i]
		if box.Node == nil || !slices.Contains([]string{"swagger-ui", "api-content"}, lastClass(box.Node)) {
			continue
		}
		for b := box.FirstBlock; b < box.EndBlock; b++ {
			v.Blocks[b].Keep = true
		}
		i = max(i, int(box.End)-1)
	}
}

func lastClass(n *html.Node) string {
	classes := markup.Attr(n, "class")
	return classes[strings.LastIndexByte(classes, ' ')+1:]
}
