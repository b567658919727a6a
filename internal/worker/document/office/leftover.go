package office

import (
	"html"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// leftovers gathers the text that no reader took.
type leftovers struct {
	// hidden is what an author wrote and a reader does not see. other is the rest, which every file has: metadata,
	// page headers, the prompts of templates, the codes of fields. Only the first earns a record its warning.
	hidden, other strings.Builder
	seen          map[string]bool
}

// leftovers returns, as HTML that shows nothing, all the text of the file that is not in the result.
func (f *file) leftovers() string {
	l := leftovers{seen: map[string]bool{}}
	for _, line := range f.hidden {
		l.add(line, true)
	}
	for _, line := range f.other {
		l.add(line, false)
	}
	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		if p := f.parts[name]; p != nil {
			l.walk(p.root, isContent(name))
		} else if isMarkup(name) {
			l.walk(f.skim(name), isContent(name))
		}
	}
	l.addEmbedded(f.archive)
	page := "<div hidden>" + l.hidden.String() + "</div><template>" + l.other.String() + "</template>"
	f.count(page)
	return page
}

// skim returns as much of a part as can be read. No visible text depends on it, so its damage is no failure.
func (a *archive) skim(name string) *node {
	r := a.openMarkup(name)
	if r == nil {
		return nil
	}
	defer r.Close()
	root, _ := parse(r, nil, func(n *node) bool {
		return len(n.children) == 0 && n.text == "" && !slices.ContainsFunc(n.attrs, holdsText)
	})
	return root
}

// isContent reports whether a part is one in which an author writes.
func isContent(name string) bool {
	return !slices.ContainsFunc([]string{
		"master", "layout", "header", "footer", "glossary", "docprops", "customxml", "chart", "diagram",
	}, func(word string) bool { return strings.Contains(name, word) })
}

// holdsText reports whether an attribute is one for free text.
func holdsText(a attribute) bool {
	switch a.name {
	case "descr", "title", "alt", "tooltip", "string", "prompt", "error", "displayText", "instr", "author", "formatCode":
		return true
	}
	return false
}

// walk adds the text below n. The runs of a paragraph make one line, as a word may be split among them.
func (l *leftovers) walk(n *node, authored bool) {
	var line strings.Builder
	l.gather(n, authored, &line)
	l.add(line.String(), authored)
}

func (l *leftovers) gather(n *node, authored bool, line *strings.Builder) {
	if n == nil {
		return
	}
	for _, a := range n.attrs {
		if holdsText(a) || a.name == "val" && strings.Contains(a.value, " ") {
			l.add(a.value, false)
		}
	}
	switch _, name, _ := strings.Cut(n.name, ":"); {
	case n.taken, name == "tab", name == "br":
		line.WriteByte(' ')
	case name == "t", name == "delText", name == "text":
		line.WriteString(n.text)
	default:
		l.add(n.text, false)
	}
	for _, c := range n.children {
		switch c.local() {
		case "p", "si", "comment", "cm":
			l.walk(c, authored)
		case "AlternateContent", "fld", "rPh":
			l.walk(c, false)
		default:
			l.gather(c, authored, line)
		}
	}
}

func (l *leftovers) add(text string, authored bool) {
	text = strings.TrimSpace(text)
	isWordy := func(r rune) bool { return unicode.IsLetter(r) || r > unicode.MaxASCII }
	if l.seen[text] || !strings.ContainsFunc(text, isWordy) {
		return
	}
	l.seen[text] = true
	to := &l.other
	if authored {
		to = &l.hidden
	}
	to.WriteString(html.EscapeString(text) + "<br>\n")
}
