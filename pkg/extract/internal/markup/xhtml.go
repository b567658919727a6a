package markup

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// In XML an element holds all up to its end tag, where HTML's parser ends a p at a div, or moves text out
// of a table. It has no such rules for names that it does not know, so those of XHTML get a prefix.
const xmlPrefix = "xml:"

// isWellFormed reports whether a browser can read src as XML. Other XHTML is read by HTML's rules.
func isWellFormed(src string) bool {
	decoder := xml.NewDecoder(strings.NewReader(src))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		if _, err := decoder.Token(); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// prefixed returns t under a name that the parser does not know, unless the parser or the prepass needs the name.
func prefixed(t *tag) *tag {
	switch t.atom {
	case 0, atom.Html, atom.Head, atom.Body, atom.Base, atom.Meta, atom.Link, atom.Template, atom.Svg, atom.Math,
		atom.Script, atom.Style, atom.Noscript, atom.Iframe, atom.Noembed, atom.Noframes, atom.Title, atom.Textarea:
		return t
	default:
	}
	renamed := *t
	renamed.atom, renamed.name = 0, xmlPrefix+t.name
	renamed.raw = strings.Replace(t.raw, t.name, renamed.name, 1)
	return &renamed
}

// removePrefixes gives the elements below root their names back.
func removePrefixes(root *html.Node) {
	for n := range root.Descendants() {
		if name, ok := strings.CutPrefix(n.Data, xmlPrefix); ok && n.Type == html.ElementNode {
			n.Data, n.DataAtom = name, atom.Lookup([]byte(name))
		}
	}
}
