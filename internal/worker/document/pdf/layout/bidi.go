package layout

import (
	"slices"
	"strings"
	"unicode"

	"baleen/internal/worker/document/pdf/page"
)

// A file has its glyphs as they are seen, so the order of reading has to be worked back from their places.

type direction uint8

const (
	// unset is that of every word on a page with no right-to-left text.
	unset direction = iota
	neutral
	numeral
	leftToRight
	rightToLeft
)

func directionOf(text string) direction {
	switch c := firstRune(text); {
	case page.IsRightToLeft(c):
		return rightToLeft
	case unicode.IsLetter(c):
		return leftToRight
	case unicode.IsDigit(c):
		return numeral
	default:
		return neutral
	}
}

// orderGlyphs puts a word's glyphs in the order of reading.
func (w *word) orderGlyphs(glyphs []page.Glyph) {
	sortBy(glyphs, func(g page.Glyph) float64 { return g.Box.MidX() })
	if (w.direction == rightToLeft) != w.mirrored {
		slices.Reverse(glyphs)
	}
}

// inReadingOrder orders the words of a line. spaced[i] tells of a space before words[i], and is reordered too.
func inReadingOrder(words []*word, spaced []bool) []*word {
	words = slices.Clone(words)
	reverse := func(start, end int) {
		slices.Reverse(words[start : end+1])
		slices.Reverse(spaced[start+1 : end+1])
	}
	var length [rightToLeft + 1]float64
	for _, w := range words {
		length[w.direction] += w.Width()
	}
	// A line goes the way of its page, unless most of it goes the other.
	mirrored := words[0].mirrored
	main, other := leftToRight, rightToLeft
	if length[rightToLeft] > length[leftToRight] || mirrored && 4*length[rightToLeft] >= length[leftToRight] {
		main, other = other, main
	}
	if (main == rightToLeft) != mirrored {
		reverse(0, len(words)-1)
	}
	for start := 0; start < len(words); start++ {
		if d := words[start].direction; d == other || d == numeral && main == rightToLeft {
			end := start + lengthOfRun(words[start:], spaced[start:], main) - 1
			reverse(start, end)
			start = end
		}
	}
	if length[rightToLeft] > 0 {
		faceBrackets(words, spaced)
	}
	return words
}

// lengthOfRun counts the words that go against the line's main direction together with the first. A number belongs
// to the Latin words before it. Else only its own parts, as in 3.14, are a run.
func lengthOfRun(words []*word, spaced []bool, main direction) int {
	const longestNumber = 8
	n, hasLetters := 1, false
	for i := 0; i < len(words) && words[i].direction != main && (hasLetters || i < n+longestNumber); i++ {
		switch d := words[i].direction; {
		case d == leftToRight || d == rightToLeft:
			n, hasLetters = i+1, true
		case d == numeral && i == n && !spaced[i]:
			n++
		case d == numeral && i == n+1 && !spaced[i] && !spaced[n] && strings.ContainsAny(words[n].text, ".,:/٫٬"):
			n += 2
		}
	}
	return n
}

// faceBrackets turns each bracket towards the word that it touches. Files differ in whether they record a bracket
// in right-to-left text by its shape or by its meaning.
func faceBrackets(words []*word, spaced []bool) {
	const opening, closing = "([{", ")]}"
	for i, w := range words {
		kind := max(strings.Index(opening, w.text), strings.Index(closing, w.text))
		if w.direction != neutral || len(w.text) != 1 || kind < 0 {
			continue
		}
		openBefore := i == 0 || spaced[i]
		openAfter := i+1 == len(words) || spaced[i+1] || words[i+1].direction == neutral
		if openBefore && !openAfter {
			w.text = opening[kind : kind+1]
		} else if openAfter && !openBefore {
			w.text = closing[kind : kind+1]
		}
	}
}
