package extract

import (
	"strings"

	"baleen/pkg/extract/internal/markdown"
	"baleen/pkg/weburl"
)

// routing says how the links of a rendered page name other pages. On any other page it is nil, and no fragment does.
type routing struct {
	page weburl.URL
	// idIsAnchor says that "?id=" names a place in a page.
	idIsAnchor bool
}

// pageOf returns the address of the page that a link leads to.
func (r *routing) pageOf(link weburl.URL) weburl.URL {
	if r == nil {
		return link.WithoutFragment()
	}
	if before, _, found := strings.Cut(link.String(), "?id="); found && r.idIsAnchor {
		link, _ = weburl.Parse(before) // a shorter form of a URL that parsed
	}
	return link.WithoutAnchor()
}

// IsOtherRoute reports whether a link that is only a fragment leads to another page.
func (s *linkSet) IsOtherRoute(href string) bool {
	return s.routes != nil && weburl.IsRoute(href[1:]) &&
		s.routes.pageOf(s.resolve(href)) != s.routes.pageOf(s.routes.page)
}

// routeKey is markdown.LinkKey with the path of the address's route, if it has one.
func routeKey(address string) string {
	_, fragment, _ := strings.Cut(address, "#")
	path, _, _ := strings.Cut(fragment, "?")
	route := strings.TrimPrefix(weburl.Route(path), "#")
	if route == "" {
		return markdown.LinkKey(address)
	}
	return markdown.LinkKey(address) + "#" + markdown.LinkKey(route)
}

// countWithheld counts a link in a withheld passage, under the key that it has on a rendered page and on any other.
func (d *Document) countWithheld(address string) {
	plain, routed := markdown.LinkKey(address), routeKey(address)
	d.withheldLinks[plain]++
	if routed != plain {
		d.withheldLinks[routed]++
	}
}
