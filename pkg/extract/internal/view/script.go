package view

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/text"
)

// Superscripts, subscripts and fractions mean something by their position, which Markdown does not have.

// styledTag returns the element's tag, or sup or sub for a span that its style raises or lowers after a word.
func (w *walker) styledTag(e *element, s *scope) atom.Atom {
	switch {
	case e.DataAtom == atom.Span && s.css.Raised() && w.midWord():
		return atom.Sup
	case e.DataAtom == atom.Span && s.css.Lowered() && w.midWord():
		return atom.Sub
	default:
		return e.DataAtom
	}
}

// scriptMarks returns what stands before and after the text of a sup or sub element.
func (w *walker) scriptMarks(n *html.Node, tag atom.Atom) (before, after string) {
	content := shortText(n)
	if content == "" || !w.midWord() {
		return "", ""
	}
	switch {
	case tag == atom.Sub:
		before = "_"
	case w.isCents(content):
		return ".", ""
	case isExponent(content):
		before = "^"
	default:
		return "", ""
	}
	if isCompound(content) {
		return before + "(", ")"
	}
	return before, ""
}

// shortText returns the text of a small element, or "" if it is large or holds a link, as a footnote's mark does.
func shortText(n *html.Node) string {
	const mostNodes, mostBytes = 12, 24
	var content string
	nodes := 0
	for c := range markup.Descendants(n) {
		nodes++
		if nodes > mostNodes || c.DataAtom == atom.A || len(content)+len(c.Data) > mostBytes {
			return ""
		}
		if c.Type == html.TextNode {
			content += c.Data
		}
	}
	return strings.TrimSpace(content)
}

// isExponent tells "10<sup>3</sup>", which must not become 103, from "1<sup>st</sup>" and "Acme<sup>®</sup>".
func isExponent(s string) bool {
	s = strings.TrimLeft(s, "-−+(")
	first, size := utf8.DecodeRuneInString(s)
	return unicode.IsDigit(first) || unicode.IsLetter(first) && (size == len(s) || isCompound(s))
}

// isCompound reports whether s needs brackets to stay together.
func isCompound(s string) bool {
	return !strings.HasPrefix(s, "(") && strings.ContainsAny(strings.Trim(s, "-−+"), "+-−*/×·= ")
}

// isCents reports whether raised text is the cents of a price.
func (w *walker) isCents(raised string) bool {
	const longestPrice = 16
	line := text.String(w.Text[max(int(w.open.Start), len(w.Text)-longestPrice):])
	before := strings.TrimRight(line, "0123456789,")
	currency, _ := utf8.DecodeLastRuneInString(before)
	return len(raised) == 2 && isNumber(raised) && before != line && unicode.Is(unicode.Sc, currency)
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// loweredDigits returns the content of a sub element in Unicode's subscript digits, or "" if it is no number.
func loweredDigits(n *html.Node) string {
	if c := n.FirstChild; c == nil || c.Type != html.TextNode || c.NextSibling != nil || !isNumber(c.Data) {
		return ""
	}
	return strings.Map(func(r rune) rune { return r - '0' + '₀' }, n.FirstChild.Data)
}

// mathMarks returns what stands before and after an element of MathML, in a formula that has no TeX.
func mathMarks(n *html.Node) (before, after string) {
	if n.Namespace != "math" {
		return "", ""
	}
	position := 0
	for prev := previousElement(n); prev != nil && position < 2; prev = previousElement(prev) {
		position++
	}
	var marks [3]string
	switch n.Parent.Data {
	case "mfrac":
		marks[1] = "/"
	case "msup":
		marks[1] = "^"
	case "msub":
		marks[1] = "_"
	case "msubsup", "munderover":
		marks[1], marks[2] = "_", "^"
	}
	if n.Data == "msqrt" {
		return marks[position] + "√(", ")"
	}
	isPart := marks[1] != ""
	if isPart && (n.Data == "mfrac" || n.Data == "mrow" && n.FirstChild != n.LastChild) {
		return marks[position] + "(", ")"
	}
	return marks[position], ""
}
