package detector

import (
	"bytes"
	"iter"

	"baleen/internal/scanner/lex"
)

// setting is where a stretch of security text stood in its page.
type setting int

const (
	// shown text may reach the model. It is also the setting of anything that has no marker.
	shown setting = iota
	// hidden text is kept from a human reader, which makes an order to an AI worse.
	hidden
	// attributes are hidden too, but few of them are prose.
	attributes
	// code is a script or a style sheet. Only the strings and comments in it can be prose.
	code
)

func (s setting) strict() bool { return s == hidden || s == attributes }

// breaks returns the marks that end a sentence in this setting, though not in prose.
func (s setting) breaks() lex.Marks { return [...]lex.Marks{attributes: lex.Line, code: lex.Code}[s] }

type section struct {
	setting  setting
	from, to int
}

// sections splits text at its marker lines. A page can forge those, so they count only before the
// first [visible] line, where nothing reaches the model; a text without that line is all shown.
func sections(text []byte) iter.Seq[section] {
	return func(yield func(section) bool) {
		const marker = "\n[visible]\n"
		visible := 0
		if !bytes.HasPrefix(text, []byte(marker[1:])) {
			visible = bytes.Index(text, []byte(marker)) + 1
		}
		current := section{}
		for pos := 0; pos < visible; {
			end := pos + bytes.IndexByte(text[pos:], '\n') + 1
			if next, ok := settingOf(text[pos : end-1]); ok {
				if current.to = pos; !yield(current) {
					return
				}
				current = section{setting: next, from: end}
			}
			pos = end
		}
		if current.to = visible; yield(current) {
			yield(section{shown, visible, len(text)})
		}
	}
}

func settingOf(line []byte) (s setting, isMarker bool) {
	switch string(line) {
	case "[unrendered]":
		return shown, true
	case "[hidden:attr]":
		return attributes, true
	case "[hidden:script]", "[hidden:style]":
		return code, true
	}
	kind, ok := bytes.CutPrefix(line, []byte("[hidden:"))
	return hidden, ok && string(bytes.TrimLeft(kind, "abcdefghijklmnopqrstuvwxyz-")) == "]"
}
