package view

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/style"
	"baleen/pkg/extract/internal/text"
)

// gap says whether two texts that touch in the source stand apart on the screen.
type gap uint8

const (
	noGap gap = iota
	// likelyGap is a guess at margins, which we do not lay out.
	likelyGap
	// wordGap parts words, but leaves punctuation with its word.
	wordGap
	alwaysGap
)

func gapBetween(prev, next *html.Node) gap {
	if prev.DataAtom == atom.A && next.DataAtom == atom.A {
		return alwaysGap
	}
	if next.DataAtom == atom.Sub || next.DataAtom == atom.Wbr || prev.DataAtom == atom.Wbr || prev.DataAtom == atom.Sub {
		return noGap
	}
	return likelyGap
}

// gapAround returns the gap at each edge of a visible element that is no block by its name.
func gapAround(n *html.Node, flow style.Flow) gap {
	switch n.DataAtom {
	case atom.Button, atom.Label, atom.Option:
		return alwaysGap
	case atom.Img, atom.Input, atom.Embed:
		return wordGap
	default:
	}
	switch {
	case flow == style.OwnLine:
		return alwaysGap
	case flow == style.Cell && utf8.RuneCountInString(firstText(n)) != 1: // Animated words have a box for each letter.
		return wordGap
	}
	return noGap
}

// takesRoom reports whether a wholly hidden element still parts the text around it on the screen.
func takesRoom(n *html.Node, s *scope) bool {
	switch s.subtreeHidden {
	case sectext.Embedded, sectext.Frame:
		return true
	case sectext.AriaHidden, sectext.CSS:
		return s.css.Flow() != style.Removed
	case sectext.ZeroSize:
		return isBlock(n)
	default:
		return false
	}
}

// leaveRoom keeps the words around something that is left out from joining.
func (w *walker) leaveRoom(s *scope) {
	if !s.pre && !s.formula {
		w.gap = max(w.gap, wordGap)
	}
}

func (g gap) separates(last byte, following string) bool {
	switch g {
	case alwaysGap:
		return true
	case wordGap:
		r, _ := utf8.DecodeRuneInString(following)
		return unicode.In(r, unicode.Letter, unicode.Number, unicode.Sc) && strings.IndexByte("([{$", last) < 0
	default:
	}
	next := following[0]
	lower, upper := text.IsLower(last), text.IsUpper(next)
	return upper && (lower || text.IsDigit(last) || strings.IndexByte(".:!?)", last) >= 0) ||
		lower && (text.IsDigit(next) || next == '$') || text.IsDigit(last) && next == '$'
}
