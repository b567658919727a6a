package view

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/style"
)

// shadowRoot is a declarative shadow root. A browser shows its tree in place of the host's children,
// and those only in its slots: https://dom.spec.whatwg.org/#shadow-trees
type shadowRoot struct {
	sheet *style.Sheet
	// outerSheet and outer are those of the host.
	outerSheet *style.Sheet
	outer      *shadowRoot
	// slots holds the first slot of each name, and assigned the host's children that wait for it.
	slots    map[string]*html.Node
	assigned map[string][]*html.Node
}

// shadowTemplate returns the template that declares n's shadow root, or nil.
func shadowTemplate(n *html.Node) *html.Node {
	switch n.DataAtom {
	case 0, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Div, atom.Footer, atom.H1, atom.H2, atom.H3,
		atom.H4, atom.H5, atom.H6, atom.Header, atom.Main, atom.Nav, atom.P, atom.Section, atom.Span:
	default:
		return nil
	}
	for c := range n.ChildNodes() {
		mode := strings.ToLower(markup.Attr(c, "shadowrootmode"))
		if c.DataAtom == atom.Template && (mode == "open" || mode == "closed") &&
			(n.DataAtom != 0 || strings.Contains(n.Data, "-")) {
			return c
		}
	}
	return nil
}

// shadowTree walks the shadow tree of a host, and then the children that no slot has shown.
func (w *walker) shadowTree(host, template *html.Node, outer *scope) {
	root := &shadowRoot{
		sheet: outer.sheet.Shadow(template), outerSheet: outer.sheet, outer: outer.shadow,
		slots: map[string]*html.Node{}, assigned: map[string][]*html.Node{},
	}
	w.readShadowTree(root, template)
	for c := range host.ChildNodes() {
		if name := markup.Attr(c, "slot"); c != template {
			root.assigned[name] = append(root.assigned[name], c)
		}
	}
	inner := *outer
	inner.sheet, inner.shadow = root.sheet, root
	root.sheet.Compute(template, &inner.css)
	inner.applyCSS()
	w.children(template, &inner)
	for c := range host.ChildNodes() {
		if c != template && root.assigned[markup.Attr(c, "slot")] != nil {
			w.unslotted(c, outer)
		}
	}
}

// readShadowTree finds the styles and the slots below n. A limit that they pass shows in the page's sheet.
func (w *walker) readShadowTree(root *shadowRoot, n *html.Node) {
	for c := range n.ChildNodes() {
		switch c.DataAtom {
		case atom.Template:
			continue
		case atom.Style:
			number, _ := strconv.Atoi(firstText(c))
			if 0 < number && number <= len(w.page.TemplateStyles) {
				_ = AddStyle(root.sheet, w.page.TemplateStyles[number-1])
			}
		case atom.Link:
			linked, applies := markup.LinkedStyle(c.Attr)
			if applies {
				_ = AddStyle(root.sheet, linked)
			}
		case atom.Slot:
			if name := markup.Attr(c, "name"); root.slots[name] == nil {
				root.slots[name] = c
			}
		default:
		}
		w.readShadowTree(root, c)
	}
}

// AddStyle adds a style element or a link to a sheet.
func AddStyle(sheet *style.Sheet, s markup.Style) error {
	if s.Href != "" {
		return sheet.Link(s.Href, s.Media)
	}
	return sheet.Add(s.CSS, s.Media)
}

// fills reports whether any of the host's children wait for a slot. The root may be nil.
func (r *shadowRoot) fills(slot *html.Node) bool {
	name := markup.Attr(slot, "name")
	return r != nil && r.slots[name] == slot && r.assigned[name] != nil
}

// fillSlot walks the children that a slot shows, and then its own, which they hide.
func (w *walker) fillSlot(slot *html.Node, outer *scope) {
	root, name := outer.shadow, markup.Attr(slot, "name")
	nodes := root.assigned[name]
	delete(root.assigned, name)
	for _, n := range nodes {
		s := *outer
		s.sheet, s.shadow = root.outerSheet, root.outer
		if n.Type == html.ElementNode {
			root.sheet.ComputeSlotted(slot, n, &s.css)
			s.applyCSS()
		}
		w.node(n, &s)
	}
	for c := range slot.ChildNodes() {
		w.unslotted(c, outer)
	}
}

func (w *walker) unslotted(n *html.Node, outer *scope) {
	w.node(n, &scope{subtreeHidden: sectext.Template, hidden: sectext.Template, depth: outer.depth})
}
