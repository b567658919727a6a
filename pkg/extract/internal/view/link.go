package view

import (
	"strings"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/sectext"
)

// applyLink records the link that e makes, hidden or not, and points the text inside e at it.
func (w *walker) applyLink(e *element, s *scope) {
	if s.subtreeHidden == sectext.Template {
		return
	}
	if address := strings.TrimSpace(e.otherPage()); address != "" {
		w.links.Add(address)
	}
	if !e.hasHref || e.DataAtom != atom.A && e.DataAtom != atom.Area {
		return
	}
	var target Target
	if href := strings.TrimSpace(e.href); href != "" && href[0] != '#' {
		target.URL = w.links.Add(href)
	} else if len(href) > 1 && !w.inNote && e.refersToNote() {
		target.Note = href[1:]
		if w.notes == nil {
			w.notes = map[string]bool{}
		}
		w.notes[target.Note] = true
	}
	if fragment, isLocal := strings.CutPrefix(strings.TrimSpace(e.href), "#"); isLocal {
		target.Fragment = fragment
	}
	if s.subtreeHidden == "" {
		s.target = w.addTarget(target)
	}
}

func (w *walker) addTarget(t Target) int32 {
	w.Targets = append(w.Targets, t)
	return int32(len(w.Targets) - 1)
}

func (e *element) refersToNote() bool {
	raised := e.Parent.DataAtom == atom.Sup || e.FirstChild != nil && e.FirstChild.DataAtom == atom.Sup
	return (raised || e.hints&noteRef != 0 || e.role == "doc-noteref") && len(firstText(e.Node)) <= 6
}
