package view

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
)

// hint is what a conventional class name says of an element.
type hint uint32

const (
	screenReaderOnly hint = 1 << iota
	decoration
	lineNumber
	codeLine
	callout
	label
	signature
	noteRef
	backLink
	typeset
	texSource
	codeLines
	gutter
	declaration
	qualifier
	cellRun
	columnHeader
	pageTitle
	struck
)

// element is a node with the attributes that matter, read once.
type element struct {
	*html.Node
	id, role, href string
	// controls names the element that this one opens, and labelledBy the tab that opens this one.
	controls, labelledBy string
	scriptTarget         string
	encodedEmail         string
	hints                hint

	hasHref, hidden, ariaHidden, modal, expands, toggles, handlesClick bool
	// panel is the visible control that opens this element.
	panel *control
}

func (e *element) read(n *html.Node) {
	e.Node = n
	for i := range n.Attr {
		switch a := &n.Attr[i]; a.Key {
		case "class":
			e.hints |= classHints(a.Val)
		case "data-cfemail":
			e.encodedEmail = a.Val
		case "data-nosnippet":
			e.hints |= gutter
		case "id":
			e.id = a.Val
		case "role":
			e.role = a.Val
		case "href":
			e.href, e.hasHref = a.Val, true
		case "hidden":
			e.hidden = true
		case "aria-hidden":
			e.ariaHidden = strings.EqualFold(strings.TrimSpace(a.Val), "true")
		case "aria-modal":
			e.modal = a.Val == "true"
		case "popover":
			e.modal, e.hidden = true, true
		case "aria-controls", "data-target", "data-bs-target":
			e.controls = strings.TrimPrefix(a.Val, "#")
		case "data-tab", "data-tab-target", "data-tabs-target", "data-accordion-target", "data-collapse-toggle", "onclick":
			e.scriptTarget, e.handlesClick = scriptTarget(a), true
		case "aria-labelledby":
			e.labelledBy = a.Val
		case "aria-expanded":
			e.expands = true
		case "data-toggle", "data-bs-toggle":
			e.toggles = a.Val == "tab" || a.Val == "pill" || a.Val == "collapse"
		}
	}
}

func classHints(classes string) hint {
	var hints hint
	for class := range strings.SplitSeq(classes, " ") {
		switch class {
		case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only", "show-for-sr":
			hints |= screenReaderOnly
		case "headerlink", "hash-link", "anchorjs-link", "mw-editsection", "copybutton", "copybtn", "copy-button",
			"copy-btn", "copy-code", "copy-to-clipboard", "md-clipboard",
			"material-icons", "material-icons-outlined", "material-icons-round", "material-icons-sharp",
			"material-symbols-outlined", "material-symbols-rounded", "material-symbols-sharp",
			"linenos", "linenodiv", "rouge-gutter", "line-numbers-rows", "line-numbers-wrapper",
			"MathJax_Preview", "hideme", "ttc":
			hints |= decoration
		case "lineno", "ln", "lnt", "line-number", "linenumber", "gutter", "hljs-ln-numbers":
			hints |= lineNumber
		case "line-numbers", "src-line-numbers", "source-line-no", "sourceLineNo", "line-no", "linenum", "lnr":
			hints |= gutter
		case "memproto", "memname", "member-signature", "type-signature", "memberSignature":
			hints |= declaration
		case "mlabel":
			hints |= qualifier
		case "summary-table", "details-table":
			hints |= cellRun
		case "table-header":
			hints |= columnHeader
		case "title":
			hints |= pageTitle
		case "line-through":
			hints |= struck
		case "line", "code-line", "token-line":
			hints |= codeLine
		case "admonition", "callout", "markdown-alert", "theme-admonition", "note", "tip", "warning", "caution", "important":
			hints |= callout
		case "admonition-title", "callout-title", "markdown-alert-title":
			hints |= label
		case "fragment":
			hints |= codeLines
		case "sig":
			hints |= signature
		case "footnote-ref", "footnote-reference", "footnote":
			hints |= noteRef
		case "footnote-backref", "footnote-back", "reversefootnote", "mw-cite-backlink", "backrefs", "fn-bracket":
			hints |= backLink
		case "katex-display", "katex", "MathJax", "MathJax_Display", "MathJax_CHTML", "MathJax_SVG", "mwe-math-element":
			hints |= typeset
		case "math", "arithmatex":
			hints |= texSource
		}
	}
	return hints
}

func isBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center, atom.Dd,
		atom.Details, atom.Dialog, atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure,
		atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup,
		atom.Hr, atom.Legend, atom.Li, atom.Listing, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre,
		atom.Search, atom.Section, atom.Summary, atom.Table, atom.Td, atom.Th, atom.Tr, atom.Ul:
		return true
	case 0: // A custom element is taken for a block when it starts with one.
		c := n.FirstChild
		for c != nil && (c.Type == html.CommentNode || c.Type == html.TextNode && strings.TrimSpace(c.Data) == "") {
			c = c.NextSibling
		}
		return c != nil && c.DataAtom != 0 && isBlock(c)
	default:
		return false
	}
}

// isListing picks out a code element that stands alone and has several lines, as a pre would.
func isListing(n *html.Node) bool {
	if n.DataAtom != atom.Code || n.PrevSibling != nil || n.NextSibling != nil || !isBlock(n.Parent) {
		return false
	}
	lines := 0
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.TextNode {
			lines += strings.Count(c.Data, "\n")
		}
	}
	return lines >= 2
}

// holdsLines picks out a listing that has a division for each line instead of a pre, as Doxygen writes.
func (e *element) holdsLines() bool {
	first := e.FirstChild
	return e.hints&codeLines != 0 && first != nil && first.DataAtom == atom.Div &&
		classHints(markup.Attr(first, "class"))&codeLine != 0
}

func isLandmark(n *html.Node, role string) bool {
	return n.DataAtom == atom.Main || n.DataAtom == atom.H1 || n.DataAtom == atom.Article || role == "main"
}

func (e *element) isOverlay() bool {
	return e.modal || e.DataAtom == atom.Dialog || e.role == "dialog" || e.role == "alertdialog"
}

func (e *element) kind() (Kind, Region) {
	region := e.region()
	if e.headingLevel() > 0 {
		return Heading, region
	}
	switch e.DataAtom {
	case atom.Pre, atom.Listing:
		return Pre, region
	case atom.Blockquote:
		return Quote, region
	case atom.Ul, atom.Ol, atom.Menu, atom.Dir:
		return List, region
	case atom.Li:
		return Item, region | Listed
	case atom.Table:
		return Table, region | Tabular
	case atom.Tr:
		return Row, region
	case atom.Td, atom.Th:
		return Cell, region
	case atom.Dt, atom.Summary, atom.Legend:
		return Label, region
	case atom.Hr:
		return Rule, region
	case atom.Div, atom.Aside, atom.Section:
		if e.hints&callout != 0 {
			return Quote, region &^ Aside
		}
	default:
	}
	if isListing(e.Node) || e.holdsLines() {
		return Pre, region
	}
	if e.hints&label != 0 {
		return Label, region
	}
	return Plain, region
}

// headingLevel returns the rank of a heading, or 0. Doxygen's title is a division.
func (e *element) headingLevel() uint8 {
	switch e.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return e.Data[1] - '0'
	case atom.Div, atom.P:
		if e.role == "heading" {
			level, _ := strconv.Atoi(cmp.Or(markup.Attr(e.Node, "aria-level"), "2"))
			return uint8(min(max(level, 1), 6))
		}
		if e.hints&pageTitle != 0 && markup.Attr(e.Parent, "class") == "headertitle" {
			return 1
		}
	default:
	}
	return 0
}

func (e *element) region() Region {
	switch {
	case e.isOverlay():
		return Overlay
	case e.panel != nil:
		return Panel
	case e.DataAtom == atom.Main || e.role == "main":
		return Main
	case e.DataAtom == atom.Article || e.role == "article":
		return Article
	case e.DataAtom == atom.Nav || e.role == "navigation" || e.role == "menu" || e.role == "menubar":
		return Nav
	case e.DataAtom == atom.Header || e.role == "banner":
		return Header
	case e.DataAtom == atom.Footer || e.role == "contentinfo":
		return Footer
	case e.DataAtom == atom.Aside && e.hints&noteRef == 0 || e.role == "complementary":
		return Aside
	case e.DataAtom == atom.Form || e.role == "search":
		return Form
	case e.DataAtom == atom.Figure:
		return Figure
	case e.role == "button" || e.role == "tab" || e.DataAtom == atom.Summary:
		return Control
	}
	return 0
}

// firstText returns the first text in n, looking only at first children that hold any.
func firstText(n *html.Node) string {
	for range 8 {
		c := n.FirstChild
		for tries := 0; c != nil && tries < 4 && isTextless(c); tries++ {
			c = c.NextSibling
		}
		if c == nil {
			break
		}
		if c.Type == html.TextNode {
			return strings.TrimSpace(c.Data)
		}
		n = c
	}
	return ""
}

func isTextless(n *html.Node) bool {
	return n.DataAtom == atom.Svg || n.FirstChild == nil && (n.Type != html.TextNode || strings.TrimSpace(n.Data) == "")
}

func previousElement(n *html.Node) *html.Node {
	prev := n.PrevSibling
	for prev != nil && prev.Type != html.ElementNode {
		prev = prev.PrevSibling
	}
	return prev
}
