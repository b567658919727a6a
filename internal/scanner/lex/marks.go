package lex

import "unicode"

// Marks is the set of kinds of punctuation between a word and the one before it.
type Marks uint16

// The kinds of punctuation.
const (
	Space Marks = 1 << iota
	Line
	blank // must follow Line: a second line break shifts into it
	period
	comma
	colon
	Quote
	dash
	angle
	square
	round
	bar
	hash
	Code    // = { } ;
	capital // the word itself starts with a capital
	Joint   // what joins words in a path or a name: / _ @ and the like
)

// Start is what the first word of a text has before it.
const Start = Space | Line | blank

// Stop reports whether a sentence or a paragraph ends here.
func (m Marks) Stop() bool {
	return m&blank != 0 || m&period != 0 && m&(Space|Quote) != 0
}

// Clause reports whether a clause may start here, as an order does.
func (m Marks) Clause() bool {
	return m&(Line|comma|colon|Quote|angle|square|round|bar|hash|Code) != 0 || m&(period|dash) != 0 && m&Space != 0
}

// Item reports whether a new line starts here that does not just continue a wrapped one, or a
// sentence that lacks its space.
func (m Marks) Item() bool {
	return m&Line != 0 && m&(capital|dash|hash|bar|square) != 0 || m == period|capital
}

// ParseMarks returns the kinds of the characters in s.
func ParseMarks(s string) Marks {
	var m Marks
	for _, r := range s {
		m |= marksOf(r)
	}
	return m
}

func (m Marks) with(next Marks) Marks {
	return m | next | (m&next&Line)<<1
}

func marksOf(r rune) Marks {
	switch r {
	case '\n', '\u2028', '\u2029', '\u0085':
		return Line | Space
	case '.', '!', '?':
		return period
	case ',', '、', '،':
		return comma
	case ':':
		return colon
	case '"', '`', '“', '”', '„', '«', '»', '「', '」', '‘':
		return Quote
	case '-':
		return dash
	case '–', '—', '•':
		return dash | Space
	case '<', '>':
		return angle
	case '[', ']', '【', '】':
		return square
	case '(', ')':
		return round
	case '|':
		return bar
	case '#':
		return hash
	case '=', '{', '}', ';':
		return Code
	case '/', '_', '@', '&', '+':
		return Joint
	}
	if unicode.IsSpace(r) {
		return Space
	}
	return 0
}
