package view

import (
	"cmp"
	"sort"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/style"
	"baleen/pkg/extract/internal/text"
)

// control is a tab or an accordion's button whose text a reader sees. Each opens one panel.
type control struct {
	// start and end locate the label in Text.
	start, end int
	isTab      bool
	// named says that the control names its panel, so that no other panel can claim it.
	named, used bool
	// scripted says that the name is a script's argument, which may be a class instead of an id.
	scripted bool
}

type controls struct {
	byPanelID, byOwnID map[string]*control
	// tabs wait for their panels, in order.
	tabs []*control
	// button is the latest element with aria-expanded, and caption the latest with a short text.
	button, caption *html.Node
	// clickable is the latest element that looks as if a script answers a click on it.
	clickable *html.Node
}

const maxLabelBytes = 300

// noteControl remembers e, whose visible text begins at start, if it opens a panel.
func (w *walker) noteControl(e *element, s *scope, start int) {
	isTab := e.role == "tab"
	if len(w.Text)-start <= maxLabelBytes && len(w.Text)-start > 1 {
		w.controls.caption = e.Node
	}
	if e.isControl() || e.handlesClick || s.css.Clickable() || e.href == "#" {
		w.controls.clickable = e.Node
	}
	if !e.isControl() || len(w.Text)-start > maxLabelBytes {
		return
	}
	if label := w.Text[start:]; len(strings.TrimSpace(string(label))) == 0 {
		return
	}
	panelID := e.panelID()
	if panelID == "" && !isTab && !e.expands {
		return
	}
	cs := &w.controls
	c := &control{start: start, end: len(w.Text), named: panelID != "", scripted: panelID == e.scriptTarget}
	c.isTab = isTab || e.toggles && !e.expands
	if cs.byPanelID == nil {
		cs.byPanelID, cs.byOwnID = map[string]*control{}, map[string]*control{}
	}
	cs.byPanelID[panelID], cs.byOwnID[e.id] = c, c
	if isTab && !c.named {
		if n := len(cs.tabs); n > 0 && cs.tabs[0].used {
			cs.tabs = nil // A new set of tabs begins.
		}
		cs.tabs = append(cs.tabs, c)
	}
	if e.expands {
		cs.button = e.Node
	}
}

func (e *element) isControl() bool {
	return e.DataAtom == atom.Button || e.role == "button" || e.role == "tab" || e.expands || e.toggles ||
		e.controls != "" && e.DataAtom == atom.A || e.scriptTarget != ""
}

// panelID returns the id of the element that a control opens, or "".
func (e *element) panelID() string {
	fragment, isLocal := strings.CutPrefix(e.href, "#")
	if !isLocal {
		fragment = ""
	}
	return cmp.Or(e.controls, e.scriptTarget, fragment)
}

func (e *element) isPopup() bool {
	return e.isOverlay() || e.role == "tooltip" || e.role == "menu" || e.role == "listbox"
}

// scriptTarget returns the id in an attribute by which a page's own script finds a tab's or an accordion's panel,
// as in data-tab="mac" or onclick="openTab(event, 'mac')".
func scriptTarget(a *html.Attribute) string {
	id := a.Val
	if a.Key == "onclick" {
		_, id, _ = strings.Cut(id, "'")
		id, _, _ = strings.Cut(id, "'")
	}
	return strings.TrimPrefix(id, "#")
}

// claim returns the control that opens e, and uses it up.
func (cs *controls) claim(e *element, css *style.State, concealed bool) *control {
	if e.isPopup() || concealed && css.Fixed() || cs.byPanelID == nil && !concealed {
		return nil
	}
	var c *control
	if e.id != "" {
		c = cs.byPanelID[e.id]
	}
	if c == nil && e.labelledBy != "" && (e.role == "tabpanel" || e.role == "region") {
		c = cs.byOwnID[e.labelledBy]
	}
	if c == nil && e.role == "tabpanel" && len(cs.tabs) > 0 {
		if cs.tabs[0].used {
			cs.tabs = cs.tabs[1:]
		}
		if len(cs.tabs) > 0 {
			c = cs.tabs[0]
		}
	}
	if c == nil && concealed && !css.OutOfFlow() && cs.followsButton(e.Node) {
		c = &control{}
		cs.button, cs.caption = nil, nil
	}
	if c == nil || c.used {
		return nil
	}
	c.used = true
	return c
}

// followsButton reports whether n comes right after an accordion's button, or after a heading or
// wrapper around one.
func (cs *controls) followsButton(n *html.Node) bool {
	prev := previousElement(n)
	if prev == nil || prev != cs.caption {
		return false
	}
	if b := cs.button; b != nil && (prev == b || prev == b.Parent || prev == b.Parent.Parent) {
		return true
	}
	names := strings.ToLower(markup.Attr(prev, "class"))
	return text.ContainsAny(names, "accordion", "collapsible", "faq") &&
		text.ContainsAny(names, "toggle", "trigger", "button", "head", "title", "question") ||
		prev.DataAtom == atom.Button && text.ContainsAny(names, "accordion", "collapsible")
}

// labelPanel repeats a tab's name at the top of its panel, since the tabs stand together elsewhere.
func (w *walker) labelPanel(e *element, s *scope) {
	c := e.panel
	if !c.isTab || c.start >= len(w.Text) {
		return
	}
	w.tabLabels = append(w.tabLabels, c)
	box := w.openBox(e.Node, Label, 0)
	w.write(string(w.Text[c.start:min(c.end, len(w.Text))]), e.Node, &scope{target: s.target})
	w.closeBox(box)
}

// markTabStrips flags the blocks that hold nothing but names which labelPanel has repeated.
func (w *walker) markTabStrips() {
	covered := map[int]int{}
	for _, c := range w.tabLabels {
		first := sort.Search(len(w.Blocks), func(i int) bool { return int(w.Blocks[i].End) > c.start })
		for i := first; i < len(w.Blocks) && int(w.Blocks[i].Start) < c.end; i++ {
			b := &w.Blocks[i]
			covered[i] += min(c.end, int(b.End)) - max(c.start, int(b.Start)) + len(" ")
			b.Repeated = covered[i] >= int(b.End-b.Start)
		}
	}
}
