package extract

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"baleen/pkg/extract/internal/reuse"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// maxLinkBytes bounds the resolved addresses of one page, which a long base could multiply.
const maxLinkBytes = 64 << 20

// linkSet resolves the addresses of a page and gathers its links.
type linkSet struct {
	base      weburl.URL
	limit     int
	links     []Link
	seen      reuse.Table[Link, int] // the place in links, from 1
	repeated  []string
	other     int
	bytes     int
	truncated bool
	userinfo  userinfoSet
	// queryEncoding is nil for UTF-8. It outlasts reset, as it is the same for each reading of a page.
	queryEncoding encoding.Encoding
	// routes outlasts reset in the same way.
	routes *routing
}

func (s *linkSet) reset(page weburl.URL, limit int) {
	clear(s.links)
	clear(s.repeated)
	s.seen.Reset()
	*s = linkSet{
		base: page, limit: limit, links: s.links[:0], seen: s.seen, repeated: s.repeated[:0],
		queryEncoding: s.queryEncoding, routes: s.routes,
	}
}

func (s *linkSet) setBase(href string) {
	if href == "" {
		return
	}
	s.userinfo.add(href)
	if base, err := s.base.Resolve(href); err == nil {
		s.base = base
	}
}

func (s *linkSet) err() error {
	if s.bytes > maxLinkBytes {
		return reason.New(reason.ContentTooLarge, "max-link-bytes")
	}
	return nil
}

func (s *linkSet) resolve(href string) weburl.URL {
	if s.bytes > maxLinkBytes {
		return weburl.URL{}
	}
	s.userinfo.add(href)
	resolved, _ := s.base.Resolve(href) // The zero URL stands for any failure.
	s.bytes += len(resolved.String())
	return resolved
}

// Resolve returns the absolute form of an address, without a user name or password, or "".
func (s *linkSet) Resolve(href string) string {
	return s.resolve(encodeQuery(href, s.queryEncoding)).WithoutUserinfo().String()
}

// location returns a redirect's target in a form that means the same from the page's own URL.
func (s *linkSet) location(page weburl.URL, href string) string {
	href = encodeQuery(href, s.queryEncoding)
	if resolved := s.resolve(href); s.base != page && !resolved.IsZero() {
		href = weburl.AsWritten(s.base, href, resolved)
	}
	return strings.Clone(href)
}

// Add is Resolve, and records the link.
func (s *linkSet) Add(href string) string {
	href = encodeQuery(href, s.queryEncoding)
	resolved := s.resolve(href)
	if resolved.IsZero() {
		s.other++
		return ""
	}
	written := weburl.AsWritten(s.base, href, resolved)
	resolved = resolved.WithoutUserinfo() // The guard still finds it in the written form, and refuses the link.
	link := Link{URL: s.routes.pageOf(resolved).String()}
	if written != resolved.String() || strings.Contains(href[:min(len(href), 8)], "//") {
		link.AsWritten, _, _ = strings.Cut(written, "#")
	}
	key := link
	if key.AsWritten == key.URL {
		key.AsWritten = ""
	}
	switch first := s.seen.At(key); {
	case *first > 0:
		s.repeated = append(s.repeated, s.links[*first-1].URL)
	case len(s.links) >= s.limit:
		s.truncated = true
	default:
		*first = len(s.links) + 1
		// An address may be a part of the page's body, which the caller reuses.
		s.links = append(s.links, Link{strings.Clone(link.URL), strings.Clone(link.AsWritten)})
	}
	return resolved.String()
}

// take returns the links that redact leaves alone, and how many spans it would have replaced.
func (s *linkSet) take(redact func([]byte) ([]byte, int)) (links []Link, redactions int) {
	links = slices.Clone(s.links)
	if redact == nil {
		return links, 0
	}
	var scratch []byte
	return slices.DeleteFunc(links, func(link Link) bool {
		scratch = append(scratch[:0], link.URL...)
		_, count := redact(scratch)
		redactions += count
		return count > 0
	}), redactions
}
