package view

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/sectext"
)

// applyLink records the link that e makes, hidden or not, and points the text inside e at it.
// It returns the link's address, or "".
func (w *walker) applyLink(e *element, s *scope) string {
	if s.subtreeHidden == sectext.Template {
		return ""
	}
	if address := strings.TrimSpace(e.otherPage()); address != "" {
		return w.links.Add(address)
	}
	w.addresses.count(e)
	if !e.hasHref || strings.Contains(e.href, emailProtection) || e.DataAtom != atom.A && e.DataAtom != atom.Area {
		return ""
	}
	var target Target
	if href := strings.TrimSpace(e.href); href != "" && (href[0] != '#' || w.links.IsOtherRoute(href)) {
		target.URL = w.links.Add(href)
	} else if len(href) > 1 && !w.inNote && e.refersToNote() {
		target.Note = href[1:]
		if w.notes == nil {
			w.notes = map[string]bool{}
		}
		w.notes[target.Note] = true
	}
	if fragment, isLocal := strings.CutPrefix(strings.TrimSpace(e.href), "#"); isLocal && target.URL == "" {
		target.Fragment = fragment
	}
	if s.subtreeHidden == "" {
		s.target = w.addTarget(target)
	}
	return target.URL
}

// noteTextless records a link for the open block, if the link has written no text since start.
func (w *walker) noteTextless(address string, start int) {
	if address != "" && len(bytes.TrimSpace(w.Text[min(start, len(w.Text)):])) == 0 {
		offset := len(bytes.TrimSuffix(w.Text, []byte(" "))) // a line break may take the space's place
		w.Textless = append(w.Textless, TextlessLink{Offset: int32(offset), URL: address})
	}
}

// passOnTextless takes the links of a block that has ended without text. In a table they go to a block of their row.
func (w *walker) passOnTextless() {
	switch box := &w.Boxes[w.box]; {
	case box.Kind != Cell && box.Kind != Row:
		w.Textless = w.Textless[:w.open.FirstTextless]
	case box.Kind == Cell && int(w.Boxes[box.Parent].FirstBlock) < len(w.Blocks):
		w.open.FirstTextless = int32(len(w.Textless))
		w.Blocks[len(w.Blocks)-1].EndTextless = w.open.FirstTextless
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
