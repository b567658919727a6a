package view

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/style"
	"baleen/pkg/reason"
)

// maxDepth bounds the recursion of every walk. The parser stops at 512 open elements, but
// misnested tags can make the tree deeper than that.
const maxDepth = 1024

// Links resolves addresses against the page's base. Add and Resolve return "" for one that is not HTTP.
type Links interface {
	// Add also records the link for the crawl.
	Add(href string) string
	Resolve(href string) string
	// IsOtherRoute reports whether an address leads to another page although it is only a fragment.
	IsOtherRoute(href string) bool
}

// Options say what to leave out, and what to show all the same.
type Options struct {
	Images bool
	// RevealWrapper shows the hidden element that holds the whole page, as the page's script would.
	RevealWrapper bool
	// RevealAria shows the boxes that only aria-hidden hides.
	RevealAria bool
	// Noscript shows the content of noscript elements.
	Noscript bool
	// Selected, unless nil, holds the only elements whose text is rendered. Dropped ones are left out.
	Selected, Dropped map[*html.Node]bool
	MaxNodes          int
}

// scope is what an element passes on to its children.
type scope struct {
	css style.State
	// sheet has the rules of the page, or of the shadow root that the element is in.
	sheet  *style.Sheet
	shadow *shadowRoot
	// subtreeHidden says how all descendants are hidden, and hidden how the element's own text is.
	subtreeHidden, hidden sectext.Marker
	target                int32
	depth                 int16
	style                 Style
	pre, formula          bool
	// oneLine is set in a signature. Part is what a grid takes the element's children for: rows or cells.
	oneLine bool
	part    Kind
	// unrendered text is visible but is not content. Text is also left out until it is selected.
	unrendered, selected bool
}

type walker struct {
	*View
	opts  Options
	page  *markup.Page
	sec   *sectext.Builder
	links Links

	box              int32
	open             Block // the block being written
	gap              gap
	nodes            int
	err              error
	controls         controls
	addresses        addresses
	tabLabels        []*control
	notes            map[string]bool
	inNote           bool
	aroundLandmark   map[*html.Node]bool // the elements around the first landmark, once needed
	aroundParagraphs map[*html.Node]bool // those around most of the paragraphs
	activeChild      map[*html.Node]*html.Node
	mathJax          *bool // nil until needed
}

// Build fills v from a page and its styles.
func (v *View) Build(page *markup.Page, sheet *style.Sheet, opts Options, links Links, sec *sectext.Builder) error {
	v.Reset()
	v.Type, v.Description = page.Type, page.Description
	placeStreamedSegments(page)
	v.Targets = append(v.Targets, Target{})
	v.Boxes = append(v.Boxes, Box{Node: page.Root})
	w := walker{View: v, opts: opts, page: page, sec: sec, links: links, activeChild: map[*html.Node]*html.Node{}}
	w.children(page.Root, &scope{css: style.Root(), sheet: sheet, selected: opts.Selected == nil})
	w.endBlock()
	v.Boxes[0].End, v.Boxes[0].EndBlock = int32(len(v.Boxes)), int32(len(v.Blocks))
	w.markTabStrips()
	v.Portable = page.Base == "" && w.addresses.arePortable()
	sec.EndLine()
	return cmp.Or(w.err, sheet.Err())
}

func (w *walker) children(n *html.Node, outer *scope) {
	if w.page.Shadowed && outer.subtreeHidden == "" {
		if template := shadowTemplate(n); template != nil {
			w.shadowTree(n, template, outer)
			return
		}
		if n.DataAtom == atom.Slot && outer.shadow.fills(n) {
			w.fillSlot(n, outer)
			return
		}
	}
	for c := n.FirstChild; c != nil && w.err == nil; c = c.NextSibling {
		w.node(c, outer)
	}
}

func (w *walker) node(n *html.Node, outer *scope) {
	w.nodes++
	if w.nodes > w.opts.MaxNodes {
		w.err = reason.New(reason.ContentTooLarge, "max-nodes")
	}
	switch n.Type {
	case html.TextNode:
		w.text(n.Data, n.Parent, outer)
	case html.ElementNode:
		w.element(n, outer)
	default:
	}
}

func (w *walker) text(data string, parent *html.Node, s *scope) {
	switch {
	case s.hidden != "":
		if !w.HasHiddenText && s.hidden != sectext.Embedded && s.hidden != sectext.Template {
			w.HasHiddenText = strings.Contains(strings.TrimSpace(data), " ")
		}
		if s.subtreeHidden == "" && s.hidden == sectext.CSS {
			w.leaveRoom(s)
		}
		w.HiddenBytes += len(data)
		if s.hidden == sectext.AriaHidden {
			w.AriaHiddenBytes += len(data)
		}
		w.sec.Inline(s.hidden, data)
	case s.unrendered || !s.selected:
		w.sec.Inline(sectext.Unrendered, data)
	case s.pre && parent.DataAtom == atom.Div && parent == w.Boxes[w.box].Node && strings.TrimSpace(data) == "":
		// In a listing made of divisions, the white space between them is not code.
	case s.oneLine && (parent.DataAtom == atom.Tr || parent.DataAtom == atom.Tbody): // only white space
	case s.pre:
		w.write(data, parent, s)
	default:
		w.write(withoutIcons(data), parent, s)
	}
}

func (w *walker) element(n *html.Node, parent *scope) {
	s := *parent
	s.depth++
	s.part = Plain
	if s.depth > maxDepth {
		w.err = reason.New(reason.ContentTooLarge, "max-depth")
		return
	}
	if n.DataAtom == atom.Title && n.Namespace == "" && s.subtreeHidden != sectext.Template &&
		w.Title == "" && n.FirstChild != nil {
		w.Title = n.FirstChild.Data
		return
	}
	var e element
	e.read(n)
	if e.encodedEmail != "" {
		w.restoreEmail(&e)
	}
	outer := s.hidden
	if s.subtreeHidden == "" {
		w.applyHiding(&e, &s, &parent.css)
		if s.subtreeHidden != "" && takesRoom(n, &s) {
			w.leaveRoom(&s)
		}
		w.picture(&e, &s, parent)
	}
	address := w.applyLink(&e, &s)
	if s.subtreeHidden != "" {
		w.noteTextless(address, len(w.Text))
		w.HiddenUntilScript = w.HiddenUntilScript || isLandmark(n, e.role) && s.subtreeHidden != sectext.Template
		w.children(n, &s)
		if outer == "" || isBlock(n) || n.DataAtom == atom.Br {
			w.sec.EndLine()
		}
		if outer == "" && s.subtreeHidden != sectext.CSS && s.subtreeHidden != sectext.HiddenAttribute {
			w.holdColumn(n)
		}
		return
	}
	if e.hints&struck != 0 || s.css.Struck() {
		s.style |= Strike
	}
	if w.opts.Selected != nil && !s.selected && w.opts.Selected[n] {
		s.selected = true
		w.endBlock()
	}
	s.unrendered = s.unrendered || w.opts.Dropped[n] || w.isDecoration(&e, &s)
	w.countPicturesAndFields(n)
	start := len(w.Text)
	switch {
	case s.unrendered || !s.selected:
		w.children(n, &s)
		if isBlock(n) || n.DataAtom == atom.Br || n.DataAtom == atom.Option {
			w.sec.EndLine()
		}
		w.leaveRoom(&s)
		w.holdColumn(n)
	case parent.part != Plain:
		w.gridPart(&e, &s, parent.part)
	case s.oneLine:
		w.signaturePart(&e, &s)
	case !s.formula && w.formula(&e, &s):
	case s.pre || s.formula:
		w.preformatted(&e, &s)
	case n.DataAtom == atom.Div && n.NextSibling == nil && w.Boxes[w.box].Kind == Heading && w.midLine():
		w.gap = alwaysGap // A heading's second line is no heading of its own.
		w.children(n, &s)
	case e.hints&declaration != 0 && (n.DataAtom == atom.Div || n.DataAtom == atom.Table):
		w.signature(&e, &s)
	case e.isGrid():
		w.grid(&e, &s)
	case isBlock(n) || e.panel != nil || isListing(n):
		w.block(&e, &s)
	default:
		w.inline(&e, &s)
	}
	w.noteTextless(address, start)
	if len(w.Text) > start {
		w.noteControl(&e, &s, start)
	}
	w.noteChoice(&e, &s, len(w.Text) > start)
}

func (w *walker) countPicturesAndFields(n *html.Node) {
	switch n.DataAtom {
	case atom.Img:
		w.open.Pictures++
	case atom.Input, atom.Button, atom.Select, atom.Textarea:
		w.open.Fields++
	default:
	}
}

// holdColumn stands an empty cell in for one that takes up room, so the others keep their columns.
func (w *walker) holdColumn(n *html.Node) {
	if (n.DataAtom == atom.Td || n.DataAtom == atom.Th) && w.Boxes[w.box].Kind == Row {
		w.closeBox(w.openBox(n, Cell, 0))
	}
}

func (w *walker) block(e *element, s *scope) {
	kind, region := e.kind()
	box := w.openBox(e.Node, kind, region)
	w.Boxes[box].Level = e.headingLevel()
	wasInNote := w.inNote
	if w.notes[e.id] && !w.inNote && (kind == Plain || kind == Item || kind == Quote) {
		w.Boxes[box].Note, w.inNote = e.id, true
		delete(w.notes, e.id)
	}
	if e.panel != nil {
		w.labelPanel(e, s)
	}
	s.pre = kind == Pre
	if e.hints&signature != 0 && e.DataAtom == atom.Dt {
		s.style |= Code
	}
	w.children(e.Node, s)
	w.inNote = wasInNote
	w.closeBox(box)
	w.sec.EndLine()
}

// preformatted takes an element inside code, where only line ends matter.
func (w *walker) preformatted(e *element, s *scope) {
	styledAsLine := e.hints&codeLine != 0 || s.css.Flow() == style.OwnLine
	isLine := s.pre && (isBlock(e.Node) && e.DataAtom != atom.Td || styledAsLine && followedByElement(e.Node))
	start := len(w.Text)
	if s.pre && (e.DataAtom == atom.Br || isLine && w.midLine()) {
		w.write("\n", e.Node, s)
	}
	before, after := mathMarks(e.Node)
	w.between(before, after, e, s)
	if isLine && (w.midLine() || len(w.Text) == start && start > int(w.open.Start)) {
		w.write("\n", e.Node, s)
	}
}

func followedByElement(n *html.Node) bool {
	next := n.NextSibling
	return next != nil && next.Type == html.ElementNode && next.DataAtom != atom.Br
}

func (w *walker) inline(e *element, s *scope) {
	edge := gapAround(e.Node, s.css.Flow())
	w.gap = max(w.gap, edge)
	var before, after string
	switch tag := w.styledTag(e, s); tag {
	case atom.B, atom.Strong:
		s.style |= Strong
	case atom.I, atom.Em:
		s.style |= Emphasis
	case atom.S, atom.Del, atom.Strike:
		s.style |= Strike
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		s.style |= Code
	case atom.Br:
		w.lineBreak()
	case atom.Img:
		w.image(e, s)
	case atom.Input:
		w.checkbox(e, s)
	case atom.Sup, atom.Sub:
		if digits := loweredDigits(e.Node); digits != "" && tag == atom.Sub && s.hidden == "" {
			w.write(digits, e.Node, s)
			return
		}
		before, after = w.scriptMarks(e.Node, tag)
	case atom.Rt: // A reading would split the word that it stands over.
		s.unrendered = true
	case atom.Q:
		before, after = "“", "”"
	default:
		if prev := e.PrevSibling; prev != nil && prev.Type == html.ElementNode && s.style&Code == 0 {
			w.gap = max(w.gap, gapBetween(prev, e.Node))
		}
	}
	start := len(w.Text)
	w.between(before, after, e, s)
	w.gap = max(w.gap, edge)
	// A date or a label often ends a line by its style alone. A short span may be part of a word.
	const phrase = 12
	if (e.DataAtom == atom.Span || e.DataAtom == atom.Time) && len(w.Text)-start >= phrase && s.style&Code == 0 {
		w.gap = max(w.gap, likelyGap)
	}
}

// between writes an element's children between two marks, which may be empty.
func (w *walker) between(before, after string, e *element, s *scope) {
	shown := s.hidden == "" && e.FirstChild != nil
	if before != "" && shown {
		w.write(before, e.Node, s)
	}
	w.children(e.Node, s)
	if after != "" && shown {
		w.write(after, e.Node, s)
	}
}
