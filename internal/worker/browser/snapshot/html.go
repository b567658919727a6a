package snapshot

import (
	"bytes"
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

const (
	// maxWork bounds the comparisons of boxes for one page, to about a second.
	maxWork = 50_000_000
	// maxBytes bounds the HTML, in which one string of the snapshot may stand any number of times.
	maxBytes = 32 << 20
)

var plainName = regexp.MustCompile(`^[a-z][a-z0-9:._-]*$`)

// HTML returns the page, with its frames and shadow roots in their places. Each text that a reader cannot see is in
// an element of its own with the hidden attribute, so that it stays hidden however a parser rearranges the tree.
// The page must still be at the origin of address. Its errors are *reason.Error.
func (s *Snapshot) HTML(address weburl.URL) ([]byte, error) {
	first := at(s.Documents, 0)
	if u, err := weburl.Parse(at(s.Strings, first.DocumentURL)); err != nil || u.Origin() != address.Origin() {
		return nil, reason.New(reason.RedirectBlocked, weburl.RuleScheme) // such as about:blank, which needs no request
	}
	w := &writer{Snapshot: s, written: map[int]bool{0: true}}
	w.WriteString(`<!doctype html><base href="` + html.EscapeString(at(s.Strings, first.BaseURL)) + `">`)
	screen := rect{right: ScreenWidth, bottom: ScreenHeight}
	w.children(view{document: s.layOut(&first, screen, backdrop{color: white}, &w.work)}, nil)
	if w.isOverLimit() {
		return nil, reason.New(reason.ContentTooLarge, "max-snapshot")
	}
	return w.Bytes(), nil
}

type writer struct {
	*Snapshot
	bytes.Buffer
	// written holds the indexes of the documents that have their place.
	written map[int]bool
	work    int
}

// view is a document that is being written.
type view struct {
	*document
	// base is set for a frame, whose addresses must be made absolute.
	base    weburl.URL
	inFrame bool
	// hidden says that the frame cannot be seen.
	hidden bool
}

func (w *writer) isOverLimit() bool { return w.work > maxWork || w.Len() > maxBytes }

// children writes those of a node, or of the document if that is nil.
func (w *writer) children(v view, parent *node) {
	for _, n := range cmp.Or(parent, &v.nodes[0]).children {
		switch {
		case w.isOverLimit():
			return
		case n.isText():
			w.text(v, n)
		case n.kind == commentNode && strings.TrimSpace(n.value) != "":
			w.WriteString("<!-- " + html.EscapeString(n.value) + " -->")
		case n.kind == elementNode && !n.pseudo:
			w.element(v, n)
		}
	}
}

func (w *writer) text(v view, n *node) {
	// The extractor takes a formula's source only if it says no more than the formula shows.
	isFormulaSource := n.parent.name == "annotation" && len(n.parent.children) == 1 && !n.parent.hasBoxes
	if strings.TrimSpace(n.value) == "" || isFormulaSource {
		w.span(n.value, true)
		return
	}
	seen := make([]bool, len(n.lines))
	for i, l := range n.lines {
		seen[i] = !v.hidden && v.reads(n, l)
	}
	if !slices.Contains(seen, true) || !slices.Contains(seen, false) {
		w.span(n.value, at(seen, 0))
		return
	}
	// The lines are parts of the text as it is shown, which may be in capitals.
	units, from := utf16.Encode([]rune(n.shownText)), 0
	for i := range n.lines {
		end := len(units)
		if i+1 < len(n.lines) {
			end = min(max(n.lines[i+1].start, from), end)
		}
		part := string(utf16.Decode(units[from:end]))
		w.span(part, seen[i] || strings.TrimSpace(part) == "")
		from = end
	}
}

func (w *writer) span(text string, seen bool) {
	if seen {
		w.WriteString(html.EscapeString(text))
	} else {
		w.WriteString("<span hidden>" + html.EscapeString(text) + "</span>")
	}
}

func (w *writer) element(v view, n *node) {
	switch name := tagName(v, n); name {
	case "script":
		if w.attribute(n, "type") == "application/ld+json" {
			data := strings.ReplaceAll(textOf(n), "<", `\u003c`)
			w.WriteString(`<script type="application/ld+json">` + data + "</script>")
		}
	case "style", "noscript", "template", "base":
	case "link", "meta":
		if !v.inFrame && !strings.Contains(strings.ToLower(w.attribute(n, "rel")), "stylesheet") {
			w.startTag(v, n, name)
		}
	case "svg", "title", "textarea": // The extractor keeps their text out of the Markdown.
		w.startTag(v, n, name)
		w.WriteString(html.EscapeString(textOf(n)) + "</" + name + ">")
	case "iframe":
		w.startTag(v, n, name)
		w.WriteString("</iframe>")
		w.frame(v, n)
	case "area", "br", "col", "embed", "hr", "img", "input", "source", "track", "wbr":
		w.startTag(v, n, name)
	default:
		w.startTag(v, n, name)
		if name == "pre" { // A parser drops the first line end.
			w.WriteByte('\n')
		}
		w.children(v, n)
		w.WriteString("</" + name + ">")
	}
}

// tagName returns a name under which a parser reads an element's content as markup, and in its place.
func tagName(v view, n *node) string {
	switch n.name {
	case "xmp", "plaintext", "listing":
		return "pre"
	case "frame":
		return "iframe"
	case "frameset", "noframes", "noembed":
		return "div"
	case "html", "head", "body", "title":
		if v.inFrame {
			return "div"
		}
	}
	if !plainName.MatchString(n.name) {
		return "span"
	}
	return n.name
}

// replacedAttributes say how an element looks, which its box now does.
var replacedAttributes = []string{"style", "hidden", "color", "bgcolor", "text", "link", "popover"}

func (w *writer) startTag(v view, n *node, name string) {
	hidden := v.hidden || !n.hasBoxes && name != "wbr"
	if name == "img" { // An attribute is its text, which no rule of the extractor's must bring back.
		if _, seen := v.sees(n, n.bounds); hidden || !seen {
			w.span(w.attribute(n, "alt"), false)
			return
		}
	}
	w.WriteString("<" + name)
	for i := 0; i+1 < len(n.attributes) && !w.isOverLimit(); i += 2 {
		key, value := strings.ToLower(at(w.Strings, n.attributes[i])), at(w.Strings, n.attributes[i+1])
		if v.inFrame && (key == "href" || key == "src") {
			if u, err := v.base.Resolve(value); err == nil {
				value = u.String()
			}
		}
		if plainName.MatchString(key) && !slices.Contains(replacedAttributes, key) {
			w.WriteString(" " + key + `="` + html.EscapeString(value) + `"`)
		}
	}
	switch {
	case hidden, n.hasBox() && n.opacity == 0:
		w.WriteString(" hidden")
	case n.hasBox() && n.style(display) != "inline":
		w.WriteString(` style="display:` + html.EscapeString(n.style(display)) + `"`)
	}
	w.WriteByte('>')
}

// frame writes the document that an element shows, if the browser has it in the page's process.
func (w *writer) frame(outer view, n *node) {
	if n.frame < 0 || n.frame >= len(w.Documents) || w.written[n.frame] {
		return
	}
	w.written[n.frame] = true
	raw := &w.Documents[n.frame]
	behind, seen := outer.sees(n, n.bounds)
	inner := view{document: w.layOut(raw, n.bounds, behind, &w.work), inFrame: true}
	inner.hidden = outer.hidden || !seen || !n.bounds.isLegible()
	inner.base, _ = weburl.Parse(at(w.Strings, raw.BaseURL)) // Against the zero URL, only absolute addresses resolve.
	w.children(inner, nil)
}

func (w *writer) attribute(n *node, name string) string {
	for i := 0; i+1 < len(n.attributes); i += 2 {
		if at(w.Strings, n.attributes[i]) == name {
			return at(w.Strings, n.attributes[i+1])
		}
	}
	return ""
}

// textOf returns the texts inside a node, with spaces between them.
func textOf(root *node) string {
	var text strings.Builder
	var visit func(*node)
	visit = func(n *node) {
		if n.isText() && text.Len() <= maxBytes {
			text.WriteString(n.value + " ")
		}
		for _, c := range n.children {
			visit(c)
		}
	}
	visit(root)
	return strings.TrimSpace(text.String())
}
