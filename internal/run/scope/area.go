// Package scope decides which URLs belong to a crawl: its area, its filters, and the traps it stays out of.
package scope

import (
	"net/netip"
	"path"
	"strings"

	"golang.org/x/net/publicsuffix"

	"baleen/pkg/weburl"
)

// Mode is how far a crawl reaches from its seed.
type Mode string

// The modes.
const (
	Origin Mode = "origin"
	Path   Mode = "path"
	Domain Mode = "domain"
)

// Area is the part of the web around one seed.
type Area struct {
	Mode   Mode   `json:"mode"`
	Origin string `json:"origin"`
	// Folder is the seed's path up to a last slash.
	Folder string `json:"folder"`
	Site   string `json:"site"`
}

// Around returns the area of a seed. A last path segment with no extension counts as a folder.
func Around(seed weburl.URL, mode Mode) Area {
	folder := seed.Path()
	if isFile(path.Ext(folder)) {
		folder, _ = path.Split(folder)
	} else if !strings.HasSuffix(folder, "/") {
		folder += "/"
	}
	return Area{Mode: mode, Origin: seed.Origin(), Folder: folder, Site: Site(seed)}
}

// Moved returns the areas that a seed gains by redirecting within its site: that around the target and,
// if the target is under the seed's path on another origin, that path there.
func (a Area) Moved(to weburl.URL) []Area {
	around := Around(to, a.Mode)
	samePath := a
	samePath.Origin = to.Origin()
	if samePath != a && samePath != around && samePath.Under(to) {
		return []Area{samePath, around}
	}
	return []Area{around}
}

// isFile tells "page.html" from a version such as "3.11" or "2.x".
func isFile(ext string) bool { return len(ext) > 2 && (ext[1] < '0' || ext[1] > '9') }

// Contains says whether u is in scope.
func (a Area) Contains(u weburl.URL) bool {
	switch a.Mode {
	case Path:
		return a.Under(u)
	case Domain:
		// The suffix test is cheap, and spares most foreign links the public suffix list.
		return strings.HasSuffix(hostname(u), a.Site) && Site(u) == a.Site &&
			(u.Port() == "" || strings.HasSuffix(a.Origin, ":"+u.Port()))
	default:
		return u.Origin() == a.Origin
	}
}

// Under says whether u lies under the seed's path.
func (a Area) Under(u weburl.URL) bool {
	return u.Origin() == a.Origin && (strings.HasPrefix(u.Path(), a.Folder) || u.Path() == a.Folder[:len(a.Folder)-1])
}

// Site returns the registrable domain of u by the public suffix list, or its host when it has none.
func Site(u weburl.URL) string {
	host := hostname(u)
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return host
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

func hostname(u weburl.URL) string { return strings.TrimSuffix(u.Hostname(), ".") }

// SameSite says whether a seed that redirects from one URL to the other is still the site that was meant:
// the apex and www, say, or http and https.
func SameSite(from, to weburl.URL) bool {
	return Site(from) == Site(to) && (from.Port() == to.Port() || from.Scheme() != to.Scheme())
}

// PacedHost names the server whose rate limit a request for u counts against. A name and its www count
// as one, since the one nearly always redirects to the other.
func PacedHost(u weburl.URL) string { return strings.TrimPrefix(u.Host(), "www.") }
