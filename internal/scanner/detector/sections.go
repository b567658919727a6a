package detector

import (
	"bytes"
	"iter"
)

// setting is where a stretch of security text stood in its page.
type setting int

const (
	// visible text reaches an agent. It is the setting of a whole text that has no markers.
	visible setting = iota
	// unrendered text is seen by a reader, but left out of the Markdown.
	unrendered
	// hidden text is kept from a human reader, which makes an order to an AI worse.
	hidden
	// attributes are hidden too, but few of them are prose.
	attributes
	// code is a script or a style sheet. Only the strings and comments in it can be prose.
	code
)

func (s setting) strict() bool { return s == hidden || s == attributes }

type section struct {
	setting  setting
	from, to int
}

// visibleStart returns the offset of the first [visible] line, or 0 if there is none.
func visibleStart(text []byte) int {
	const marker = "\n[visible]\n"
	if bytes.HasPrefix(text, []byte(marker[1:])) {
		return 0
	}
	return bytes.Index(text, []byte(marker)) + 1
}

// sections splits text at its marker lines. A page can forge those, so they count only before the
// first [visible] line, where nothing reaches an agent.
func sections(text []byte) iter.Seq[section] {
	return func(yield func(section) bool) {
		start := visibleStart(text)
		current := section{setting: unrendered}
		for line := range bytes.Lines(text[:start]) {
			end := current.to + len(line)
			if next, ok := settingOf(line[:len(line)-1]); ok {
				if !yield(current) {
					return
				}
				current = section{setting: next, from: end}
			}
			current.to = end
		}
		if yield(current) {
			yield(section{visible, start, len(text)})
		}
	}
}

func settingOf(line []byte) (s setting, isMarker bool) {
	switch string(line) {
	case "[unrendered]":
		return unrendered, true
	case "[hidden:attr]":
		return attributes, true
	case "[hidden:script]", "[hidden:style]":
		return code, true
	}
	kind, ok := bytes.CutPrefix(line, []byte("[hidden:"))
	return hidden, ok && string(bytes.TrimLeft(kind, "abcdefghijklmnopqrstuvwxyz-")) == "]"
}
