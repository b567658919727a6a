package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/view"
)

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
