package hints

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

const maxDepth = 256

// format says where a kind of file keeps its URLs. Elements are known by name and place, because
// real files declare any namespace or none.
type format struct {
	item  string // the element of one entry
	depth int    // how many elements enclose it
	link  string // its child that holds the URL
}

var formats = map[string]format{
	"urlset":       {"url", 1, "loc"},
	"sitemapindex": {"sitemap", 1, "loc"},
	"rss":          {"item", 2, "link"},
	"rdf":          {"item", 1, "link"},
	"feed":         {"entry", 1, "link"},
}

// xmlWalk follows a document's tokens and collects its entries.
type xmlWalk struct {
	*collector
	format
	open []xml.Name
	// Of the entry that is open: whether it gave a link, its own text, its current child's text, and its guid.
	linked          bool
	ownText, inside []byte
	guid            string
}

func (c *collector) readXML(text io.Reader, in *boundedReader) error {
	decoder := xml.NewDecoder(text)
	decoder.Strict = false // a bare "&" in a URL is the commonest mistake
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return input, nil // its byte-order mark has already had it decoded
		}
		return charset.NewReaderLabel(label, input)
	}
	w := xmlWalk{collector: c}
	for !c.Truncated {
		in.piece = 0
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && len(w.open) == 0 {
			return errNotAList()
		}
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := w.start(token); err != nil {
				return err
			}
		case xml.CharData:
			w.text(token)
		case xml.EndElement:
			if len(w.open) == 0 || !strings.EqualFold(w.open[len(w.open)-1].Local, token.Name.Local) {
				return errMalformed()
			}
			if w.end(); len(w.open) == 0 {
				return nil
			}
		}
	}
	return nil
}

// level is 1 directly inside an entry, 2 inside a child of one, and 0 outside any.
func (w *xmlWalk) level() int {
	if len(w.open) <= w.depth || w.open[w.depth].Local != w.item {
		return 0
	}
	return len(w.open) - w.depth
}

// inChild reports whether the innermost element is the entry's own child of that name, and not an extension's.
func (w *xmlWalk) inChild(name string) bool {
	child := w.open[len(w.open)-1]
	return w.level() == 2 && child.Local == name && (child.Space == "" || child.Space == w.open[w.depth].Space)
}

func (w *xmlWalk) start(element xml.StartElement) error {
	element.Name.Local = strings.ToLower(element.Name.Local)
	if len(w.open) == 0 {
		var known bool
		if w.format, known = formats[element.Name.Local]; !known {
			return errNotAList()
		}
	}
	if w.open = append(w.open, element.Name); len(w.open) > maxDepth {
		return errMalformed()
	}
	switch w.level() {
	case 1:
		w.linked, w.ownText, w.guid = false, w.ownText[:0], ""
	case 2:
		w.inside = w.inside[:0]
		if w.inChild("link") && w.item == "entry" && cmp.Or(attribute(element, "rel"), "alternate") == "alternate" {
			w.addLink(attribute(element, "href"))
		}
	}
	return nil
}

func (w *xmlWalk) text(data []byte) {
	switch w.level() {
	case 1:
		w.ownText = append(w.ownText, data...)
	case 2:
		w.inside = append(w.inside, data...)
	}
}

func (w *xmlWalk) end() {
	switch {
	case w.inChild(w.link):
		w.addLink(string(w.inside))
	case w.inChild("guid"):
		w.guid = string(w.inside)
	case w.level() == 1 && !w.linked:
		if href := strings.TrimSpace(cmp.Or(w.guid, string(w.ownText))); isAbsolute(href) {
			w.addLink(href)
		}
	}
	w.open = w.open[:len(w.open)-1]
}

func (w *xmlWalk) addLink(href string) {
	w.linked = w.linked || strings.TrimSpace(href) != ""
	if w.item == "sitemap" {
		w.add(&w.Sitemaps, href)
	} else {
		w.add(&w.Pages, href)
	}
}

func attribute(element xml.StartElement, name string) string {
	if i := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name == xml.Name{Local: name} }); i >= 0 {
		return element.Attr[i].Value
	}
	return ""
}
