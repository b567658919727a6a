package office

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxDepth = 512

	microsoft = "http://schemas.microsoft.com/office/"
)

// prefixes names the namespaces that the readers know. A file may bind any prefix to them.
var prefixes = func() map[string]string {
	const transitional, strict = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
	known := map[string]string{
		transitional + "package/2006/relationships":  "rel",
		transitional + "markup-compatibility/2006":   "mc",
		microsoft + "word/2010/wordml":               "w14",
		microsoft + "word/2010/wordprocessingShape":  "wps",
		microsoft + "word/2010/wordprocessingGroup":  "wpg",
		microsoft + "word/2010/wordprocessingCanvas": "wpc",
		microsoft + "drawing/2010/main":              "a14",
		microsoft + "drawing/2008/diagram":           "dsp",
		"urn:schemas-microsoft-com:vml":              "v",
	}
	for name, prefix := range map[string]string{
		"wordprocessingml/main": "w", "presentationml/main": "p", "spreadsheetml/main": "x", "drawingml/main": "a",
		"drawingml/wordprocessingDrawing": "wp", "drawingml/spreadsheetDrawing": "xdr", "drawingml/chart": "c",
		"drawingml/diagram": "dgm", "drawingml/picture": "pic",
		"officeDocument/math": "m", "officeDocument/relationships": "r",
	} {
		known[strict+name] = prefix
		known[transitional+strings.Replace(name, "/", "/2006/", 1)] = prefix
	}
	return known
}()

// parser builds the tree of one part.
type parser struct {
	part *part
	// names spares a string for each element.
	names map[xml.Name]string
	// bound holds the namespace that the file last bound to each prefix.
	bound map[string]string
}

// parse returns the root of a part. consume, if set, sees each element once it is whole, and may keep it out of
// the tree. With an error comes what was read before it.
func parse(source io.Reader, in *part, consume func(*node) bool) (*node, error) {
	p := parser{part: in, names: map[xml.Name]string{}, bound: map[string]string{}}
	top := &node{}
	open := []*node{top}
	for d := newDecoder(source); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) && top.first() != nil {
			return top.first(), nil
		}
		if err != nil {
			return top.first(), err
		}
		current := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > maxDepth {
				return top.first(), errors.New("the elements nest too deeply")
			}
			child := p.element(token)
			current.children = append(current.children, child)
			open = append(open, child)
		case xml.CharData:
			if len(current.children) == 0 || strings.TrimSpace(string(token)) != "" {
				current.text += string(token)
			}
		case xml.EndElement:
			open = open[:len(open)-1]
			parent := open[len(open)-1]
			if consume != nil && consume(current) {
				parent.children = parent.children[:len(parent.children)-1]
			} else if current.is("mc:AlternateContent") {
				parent.children = append(parent.children, p.takeAlternative(current)...)
			}
		}
	}
}

func newDecoder(source io.Reader) *xml.Decoder {
	d := xml.NewDecoder(bufio.NewReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop))))
	d.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") { // decoded by its byte order mark
			return r, nil
		}
		return charset.NewReaderLabel(label, r)
	}
	return d
}

func (p *parser) element(start xml.StartElement) *node {
	n := &node{name: p.name(start.Name), part: p.part}
	for _, a := range start.Attr {
		switch a.Name.Space {
		case "xmlns":
			p.bound[a.Name.Local] = a.Value
		case "", start.Name.Space:
			n.attrs = append(n.attrs, attribute{a.Name.Local, a.Value})
		default:
			n.attrs = append(n.attrs, attribute{p.name(a.Name), a.Value})
		}
	}
	return n
}

// name returns a name under our own prefix, which is empty for a namespace that no reader knows.
func (p *parser) name(name xml.Name) string {
	known, ok := p.names[name]
	if !ok {
		known = prefixes[name.Space] + ":" + name.Local
		p.names[name] = known
	}
	return known
}

// takeAlternative removes and returns the content of the branch that Office shows (ECMA-376, part 3).
// It takes none if that depends on an extension of Microsoft's that no reader knows.
func (p *parser) takeAlternative(alternatives *node) (content []*node) {
	for _, branch := range alternatives.children {
		understood := true
		for prefix := range strings.FieldsSeq(branch.attr("Requires")) {
			space := p.bound[prefix]
			if prefixes[space] == "" && strings.Contains(space, "microsoft") {
				return nil
			}
			understood = understood && prefixes[space] != ""
		}
		if understood {
			content, branch.children = branch.children, nil
			return content
		}
	}
	return nil
}
