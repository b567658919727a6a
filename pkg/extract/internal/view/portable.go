package view

import (
	"strings"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/text"
)

// addresses counts a page's first links and style sheets by how they are spelled.
type addresses struct {
	// relative ones name a file beside the page. Served ones need a server: they start at the root, or have a query.
	relative, served, absolute int
	hasRelativeSheet           bool
}

func (a *addresses) count(e *element) {
	const enough = 100
	if a.relative+a.served+a.absolute >= enough {
		return
	}
	isSheet := e.DataAtom == atom.Link && markup.Attr(e.Node, "rel") == "stylesheet"
	href := strings.TrimSpace(e.href)
	if e.DataAtom != atom.A && !isSheet || href == "" || href[0] == '#' {
		return
	}
	path, _, _ := strings.Cut(href, "#")
	path, _, hasQuery := strings.Cut(path, "?")
	switch {
	case text.HasAnyPrefix(path, "http:", "https:", "//", "mailto:", "tel:", "javascript:"):
		a.absolute++
	case strings.HasPrefix(path, "/"), hasQuery && !isSheet, strings.HasSuffix(path, ".php"):
		a.served++
	default:
		a.relative++
		a.hasRelativeSheet = a.hasRelativeSheet || isSheet
	}
}

func (a *addresses) arePortable() bool {
	return a.relative > 4*a.served && (a.hasRelativeSheet || a.relative > a.absolute)
}
