package weburl

import "strings"

// IsRoute reports whether a fragment names a page of a single-page application, as "/guide" and "!guide" do.
func IsRoute(fragment string) bool {
	return strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!")
}

// Route returns the page that a fragment names, with its hash sign and without a place in that page. It is "" for
// a fragment that is no route, and for the first page's.
func Route(fragment string) string {
	route, _, _ := strings.Cut(fragment, "#")
	route, _, _ = strings.Cut(route, ":~:")
	if !IsRoute(route) || strings.Trim(route, "!/") == "" {
		return ""
	}
	return "#" + route
}

// Route returns the Route of u's fragment.
func (u URL) Route() string { return Route(u.Fragment()) }

// WithoutAnchor returns u with no more of its fragment than its Route.
func (u URL) WithoutAnchor() URL {
	u.text = u.text[:int(u.fragment)+len(u.Route())]
	return u
}
