package style

import (
	"iter"
	"slices"
	"strings"
)

// block is a list of declarations, less those that cannot hide text.
type block struct {
	declarations []declaration
	text         string
	generates    bool                 // it sets content, without which there is no ::before or ::after
	custom       [2]bool              // it sets normal, and important, custom properties
	customValues [2]map[string]string // parsed on first use
}

var noDeclarations = &block{}

type declaration struct {
	value       string
	shorthand   *property    // only if the value has a var(), and so cannot be split yet
	colour      parsedColour // of a colour without a var()
	smallMargin bool         // it is a margin that cannot carry a box off the screen
	longhand    longhand
	side        uint8 // the longhand's number in the shorthand
	important   bool
	quirk       bool // the value is valid only on a page without a doctype
}

// declarations yields the name and the raw value of each declaration, passing over nested rules.
func declarations(text string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for i := skipSpace(text, 0); i < len(text); i = skipSpace(text, i) {
			split := nameEnd(text, i)
			end := find(text, split, semicolon|brace)
			if end < len(text) && text[end] == '{' {
				i = skip(text, end)
				continue
			}
			colon := skipSpace(text, split)
			if colon < end && text[colon] == ':' && !yield(plain(text[i:split]), text[colon+1:end]) {
				return
			}
			i = end + 1
		}
	}
}

func cutImportant(raw string) (value string, important bool) {
	value = trim(plain(withoutURLs(raw)))
	if bang := strings.LastIndexByte(value, '!'); bang >= 0 && strings.EqualFold(trim(value[bang+1:]), "important") {
		return trim(value[:bang]), true
	}
	return value, false
}

// withoutURLs empties each url() of a long value, as a picture in one would be read again and again.
func withoutURLs(value string) string {
	if len(value) < 256 {
		return value
	}
	var out strings.Builder
	for i := 0; i < len(value); {
		end := skip(value, i)
		if value[i] == '(' && strings.HasSuffix(value[:i], "url") {
			out.WriteString("()")
		} else {
			out.WriteString(value[i:end])
		}
		i = end
	}
	return out.String()
}

func (s *Sheet) parseBlock(text string) *block {
	b := &block{text: text}
	list := make([]declaration, 0, 32)
	for name, raw := range declarations(text) {
		if strings.HasPrefix(name, "--") {
			_, important := cutImportant(raw)
			b.custom[level(important)] = true
			continue
		}
		p := properties[strings.ToLower(name)]
		if p == nil {
			continue
		}
		if !s.chargeWork(len(p.longhands) * (4 + len(list)/4 + len(raw)/4)) {
			break
		}
		value, important := cutImportant(raw)
		deferred := indexVar(value) >= 0
		if !deferred {
			value = strings.ToLower(value)
		}
		for side, l := range p.longhands {
			d := declaration{value: value, longhand: l, side: uint8(side), important: important}
			if deferred {
				d.shorthand = p
			} else {
				d.value = s.pick(p, value, side)
			}
			if l != unused && (deferred || s.valid(l, d.value)) {
				d.quirk, d.smallMargin = isBareLength(l, d.value), isSmallMargin(l, d.value)
				if colour <= l && l <= backgroundColour && !deferred {
					d.colour.rgba, d.colour.ok = s.colour(d.value)
				}
				// Only the last of a kind counts, and this keeps a block short whatever its text.
				list = append(slices.DeleteFunc(list, func(old declaration) bool {
					return old.longhand == l && old.important == important && (old.quirk || !d.quirk)
				}), d)
			}
		}
	}
	b.declarations = slices.Clone(list)
	b.generates = slices.ContainsFunc(list, func(d declaration) bool { return d.longhand == content })
	return b
}

func (s *Sheet) pick(p *property, value string, side int) string {
	if p.pick == nil || inherits(value) {
		return value
	}
	return p.pick(s, value, side)
}

func level(important bool) int {
	if important {
		return 1
	}
	return 0
}

func (b *block) isEmpty() bool { return len(b.declarations) == 0 && b.custom == [2]bool{} }

// customValue returns a custom property that the block sets at a level of importance.
func (b *block) customValue(name string, important bool) (string, bool) {
	b.parseCustomValues()
	value, ok := b.customValues[level(important)][name]
	return value, ok
}

func (b *block) parseCustomValues() {
	if b.customValues[0] == nil && b.custom != [2]bool{} {
		b.customValues[0] = map[string]string{}
		for name, raw := range declarations(b.text) {
			if strings.HasPrefix(name, "--") {
				value, important := cutImportant(raw)
				put(&b.customValues[level(important)], name, value)
			}
		}
	}
}
