package view

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
)

// otherPage returns the address of a page that e shows or leads to without being a hyperlink, or "".
func (e *element) otherPage() string {
	switch e.DataAtom {
	case atom.Frame, atom.Iframe:
		src := markup.Attr(e.Node, "src")
		if src == "" || src == "about:blank" { // a script fills it in when it comes into view
			return markup.Attr(e.Node, "data-src")
		}
		return src
	case atom.Object, atom.Embed:
		src := cmp.Or(markup.Attr(e.Node, "data"), markup.Attr(e.Node, "src"))
		kind := markup.Attr(e.Node, "type")
		if strings.Contains(kind, "html") || kind == "" && !hasOtherExtension(src) {
			return src
		}
	case atom.Link:
		for rel := range strings.FieldsSeq(strings.ToLower(markup.Attr(e.Node, "rel"))) {
			if rel == "next" || rel == "prev" {
				return e.href
			}
		}
	default:
	}
	return ""
}

func hasOtherExtension(address string) bool {
	address, _, _ = strings.Cut(address, "?")
	extension := path.Ext(address)
	return extension != "" && !strings.Contains(extension, "htm") && extension != ".php"
}
