package markdownhtml

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/text/unicode/bidi"
)

// wordCounts counts words by the direction of their first letter.
type wordCounts struct{ leftToRight, rightToLeft int }

// Direction returns the value of the dir attribute for a text.
func Direction(text string) string { return countWords(text).direction() }

func countWords(text string) (counts wordCounts) {
	for word := range strings.FieldsSeq(text) {
		at := strings.IndexFunc(word, unicode.IsLetter)
		if at < 0 {
			continue
		}
		if letter, _ := bidi.LookupString(word[at:]); letter.Class() == bidi.R || letter.Class() == bidi.AL {
			counts.rightToLeft++
		} else {
			counts.leftToRight++
		}
	}
	return counts
}

// direction does not go by the first letter, as browsers do, since a Hebrew sentence may well start with a Latin
// name. Such text borrows far more words than it lends, so over a third decides.
func (c wordCounts) direction() string {
	if 2*c.rightToLeft > c.leftToRight {
		return "rtl"
	}
	return "ltr"
}

var nameWithSuffix = regexp.MustCompile(`([A-Za-z_][0-9]*)(\(\)|\+\+|#)`)

// markSuffixes marks the ends of names such as foo() and C++ in escaped text. Among right-to-left words, a browser
// would show them before the name.
func markSuffixes(escaped string) string {
	return nameWithSuffix.ReplaceAllString(escaped, `$1<span class="suffix">$2</span>`)
}

var suffixMarks = strings.NewReplacer("()", "()\u200e", "++", "++\u200e", "C#", "C#\u200e")

// KeepSuffixes does for plain text what markSuffixes does for HTML, with left-to-right marks. These would be copied
// with the text, so it is only for titles and excerpts.
func KeepSuffixes(direction, text string) string {
	if direction != "rtl" {
		return text
	}
	return suffixMarks.Replace(text)
}

// setDirections gives each block that has words their direction. Code does not count.
func setDirections(node ast.Node, source []byte) (counts wordCounts) {
	switch n := node.(type) {
	case *ast.CodeSpan:
		return counts
	case *ast.Text:
		return countWords(string(n.Value(source)))
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		inner := setDirections(child, source)
		counts.leftToRight += inner.leftToRight
		counts.rightToLeft += inner.rightToLeft
	}
	if node.Type() == ast.TypeBlock && counts != (wordCounts{}) {
		node.SetAttributeString("dir", []byte(counts.direction()))
	}
	return counts
}
