package schedule

import (
	"slices"
	"strings"

	"baleen/internal/run/scope"
	"baleen/pkg/weburl"
)

// preferHTTPS returns the https form of an http link to a host that the run knows to serve https, and any other
// link as it is. Many sites have moved to https and still spell their own pages the old way.
// parent is the page or source that holds the link, or nil.
func (r *Run) preferHTTPS(link string, parent *task) string {
	if !strings.HasPrefix(link, "http://") {
		return link
	}
	u, err := weburl.Parse(link)
	if err != nil {
		return link
	}
	secure := u.WithHTTPS()
	if !secure.IsZero() && r.servesHTTPS(u, secure, parent) {
		return secure.String()
	}
	return link
}

func (r *Run) servesHTTPS(plain, secure weburl.URL, parent *task) bool {
	hasOrigin := func(s *seed) bool {
		return slices.ContainsFunc(s.areas, func(area scope.Area) bool { return area.Origin == secure.Origin() })
	}
	switch {
	case parent == nil:
	case hasOrigin(parent.seed), parent.isPage() && parent.origin.Value().prefix == secure.Origin():
		return true
	case parent.seed.contains(plain):
		return false
	}
	from := r.seedOf(secure, parent)
	return from != nil && hasOrigin(from)
}
