package view

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/sectext"
)

// A picture's label is text that the reader does not see, so the page never chooses the words that stand for one.

const yes, no = "Yes", "No"

// picture writes what a tick, a cross, an emoji, a gauge or a player tells the reader.
// S is the scope inside e.
func (w *walker) picture(e *element, s, outer *scope) {
	if outer.hidden != "" || outer.unrendered || !outer.selected || outer.pre || outer.formula || w.opts.Dropped[e.Node] {
		return
	}
	switch e.DataAtom {
	case atom.Iframe, atom.Video, atom.Audio, atom.Embed:
		w.player(e, outer)
		return
	case atom.Progress, atom.Meter:
		w.gauge(e, outer)
		return
	case atom.Img:
		if alt := markup.Attr(e.Node, "alt"); isEmoji(alt) && s.hidden == "" && !w.opts.Images {
			w.write(alt, e.Node, outer)
			return
		}
	default:
	}
	box := &w.Boxes[w.box]
	inCell := box.Region&Tabular != 0 && box.Kind != Row && box.Kind != Table
	startsItem := box.Kind == Item && !w.midLine()
	inControl := outer.target != 0 || e.Parent.DataAtom == atom.Button
	if !inCell && !startsItem || inControl || e.DataAtom == atom.Img && w.opts.Images {
		return
	}
	answer := e.answer(s)
	if answer == "" || e.hidden || e.hints&screenReaderOnly == 0 && !isShown(e.Node, outer.sheet, outer.css) {
		return
	}
	// Before other text, an icon is a bullet.
	if next := e.NextSibling; !inCell || next != nil && next.Type == html.TextNode && strings.TrimSpace(next.Data) != "" {
		answer = map[string]string{yes: "✓", no: "✗"}[answer]
	}
	// An icon and its label for screen readers say the same.
	if answer != "" && !bytes.HasSuffix(bytes.TrimSpace(w.Text[w.open.Start:]), []byte(answer)) {
		w.gap = alwaysGap
		w.write(answer, e.Node, outer)
		w.gap = alwaysGap
	}
}

// answer returns the word for an icon, or for the text that replaces one, if it is a known one.
func (e *element) answer(s *scope) string {
	switch {
	case e.DataAtom == atom.Img:
		return cmp.Or(answerIn(markup.Attr(e.Node, "alt")), answerIn(markup.Attr(e.Node, "title")))
	case e.hints&screenReaderOnly != 0, s.hidden == sectext.AriaHidden && e.FirstChild != nil && e.DataAtom != atom.Svg:
		return answerIn(firstText(e.Node))
	case e.DataAtom == atom.Svg:
		if title := firstElement(e.FirstChild); title != nil && title.DataAtom == atom.Title {
			if answer := answerIn(firstText(title)); answer != "" {
				return answer
			}
		}
	case len(e.Attr) == 0 || e.DataAtom == atom.Button || !isBlank(firstText(e.Node)):
		return ""
	}
	return cmp.Or(answerIn(markup.Attr(e.Node, "aria-label")), answerIn(markup.Attr(e.Node, "title")), e.iconAnswer())
}

func isBlank(s string) bool { return strings.TrimFunc(s, isIconCharacter) == "" }

func answerIn(label string) string {
	const longest = 48
	if len(label) > longest {
		return ""
	}
	label, _, _ = strings.Cut(strings.ToLower(label), " in ") // as in "Not included in Basic"
	switch strings.TrimSuffix(strings.Trim(label, " .:\ufe0f"), " icon") {
	case "yes", "true", "supported", "included", "available", "check", "checked", "checkmark", "check mark", "tick",
		"ja", "oui", "sí", "sì", "sim", "✓", "✔", "✅", "☑":
		return yes
	case "no", "false", "not supported", "unsupported", "not included", "excluded", "not available", "unavailable",
		"cross", "cross mark", "x", "unchecked", "nein", "nee", "non", "não", "✗", "✘", "✕", "✖", "×", "❌":
		return no
	case "partial", "partly", "partially", "partially supported", "partial support", "limited":
		return "Partly"
	case "n/a", "not applicable":
		return "N/A"
	}
	return ""
}

// iconAnswer reads the class by which an icon set names a tick or a cross, such as "fa-check" or "icon-x-circle".
func (e *element) iconAnswer() string {
	if e.DataAtom != atom.I && e.DataAtom != atom.Span && e.DataAtom != atom.Svg {
		return ""
	}
	for class := range strings.FieldsSeq(markup.Attr(e.Node, "class")) {
		_, name, _ := strings.Cut(class, "-")
		switch strings.TrimSuffix(strings.TrimPrefix(name, "circle-"), "-circle") {
		case "check", "checkmark", "tick":
			return yes
		case "times", "xmark", "x", "cross":
			return no
		}
	}
	return ""
}

func isEmoji(alt string) bool {
	r, size := utf8.DecodeRuneInString(alt)
	return r >= 0x2190 && unicode.Is(unicode.So, r) && strings.TrimPrefix(alt[size:], "\ufe0f") == ""
}

// isIconCharacter picks out the private characters of icon fonts, which mean nothing in any other font.
func isIconCharacter(r rune) bool { return r >= 0xe000 && r <= 0xf8ff }

// withoutIcons puts a space for each character of an icon font.
func withoutIcons(s string) string {
	if strings.IndexByte(s, 0xee) < 0 && strings.IndexByte(s, 0xef) < 0 { // Each starts with one of these bytes.
		return s
	}
	return strings.Map(func(r rune) rune {
		if isIconCharacter(r) {
			return ' '
		}
		return r
	}, s)
}
