package sitemap

import (
	"bufio"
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
	open   []xml.Name
	closed bool
	faults int
	// Of the entry that is open: whether it gave a link, its own text, its current child's text, and its guid.
	linked             bool
	ownText, childText []byte
	guid               string
}

// readXML reads on after a fault in the markup, so that a broken entry does not cost those after it.
func (c *collector) readXML(text *bufio.Reader, in *boundedReader) error {
	// A decoder reads no further ahead in a bufio.Reader than it must, so the next one can take over.
	newDecoder := func() *xml.Decoder {
		decoder := xml.NewDecoder(text)
		decoder.Strict = false // a bare "&" in a URL is the commonest mistake
		decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
			if strings.HasPrefix(strings.ToLower(label), "utf-16") {
				return input, nil // its byte-order mark has already had it decoded
			}
			decoded, err := charset.NewReaderLabel(label, input)
			text = bufio.NewReader(decoded)
			return text, err
		}
		return decoder
	}
	w := xmlWalk{collector: c}
	for decoder := newDecoder(); !c.Truncated && !w.closed && w.faults < MaxEntries; {
		in.sinceToken = 0
		token, err := decoder.RawToken()
		if _, broken := errors.AsType[*xml.SyntaxError](err); broken && len(w.open) > 0 {
			w.recoverTo(min(len(w.open), w.depth+min(w.level(), 1))) // the entry, if one is open, stays so
			decoder = newDecoder()
			continue
		}
		if errors.Is(err, io.EOF) && len(w.open) == 0 {
			return errNotAList()
		}
		if err == nil {
			err = w.handle(token)
		}
		if err != nil {
			return err
		}
	}
	if w.faults > 0 {
		return errMalformed()
	}
	return nil
}

func (w *xmlWalk) handle(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		return w.start(token)
	case xml.CharData:
		w.text(token)
	case xml.EndElement:
		if len(w.open) == 0 {
			return errMalformed()
		}
		matches := func(name xml.Name) bool { return strings.EqualFold(name.Local, token.Name.Local) }
		at := slices.IndexFunc(w.open, matches)
		switch {
		case matches(w.open[len(w.open)-1]):
			w.end()
		case at >= 0:
			w.recoverTo(at)
		default:
			w.faults++
		}
		w.closed = len(w.open) == 0
	}
	return nil
}

// recoverTo counts a fault, and abandons all but the outermost keep elements, with the text that was read in them.
func (w *xmlWalk) recoverTo(keep int) {
	w.faults++
	w.open, w.linked = w.open[:keep], true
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
		rootFormat, known := formats[element.Name.Local]
		if !known {
			return errNotAList()
		}
		w.format = rootFormat
	}
	if w.level() == 1 && element.Name == w.open[w.depth] { // the entry before has lost its end tag
		w.recoverTo(w.depth)
	}
	w.open = append(w.open, element.Name)
	if len(w.open) > maxDepth {
		return errMalformed()
	}
	switch w.level() {
	case 1:
		w.linked = false
		w.ownText, w.guid = w.ownText[:0], ""
	case 2:
		w.childText = w.childText[:0]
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
		w.childText = append(w.childText, data...)
	}
}

func (w *xmlWalk) end() {
	switch {
	case w.inChild(w.link):
		w.addLink(string(w.childText))
	case w.inChild("guid"):
		w.guid = string(w.childText)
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
