package view

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/text"
)

const maxFormulaBytes = 8 << 10

// formula writes e as TeX if it is a formula, and reports whether it was.
func (w *walker) formula(e *element, s *scope) bool {
	isScript := e.DataAtom == atom.Script
	if e.hints&(typeset|texSource) == 0 && !isScript && e.DataAtom != atom.Math && e.Data != "mjx-container" {
		return false
	}
	tex, display := "", false
	switch {
	case s.pre || s.hidden != "":
		return isScript
	case isScript: // MathJax shows this source, so there is nothing on the page to compare it with.
		tex, display = html.UnescapeString(e.FirstChild.Data), strings.Contains(markup.Attr(e.Node, "type"), "display")
		if unshownWords(tex, "") > 3 {
			return true
		}
	case e.hints&texSource != 0 && e.DataAtom != atom.Math:
		tex, display = delimitedTeX(e.Node)
		if tex == "" {
			return false
		}
	default:
		start := len(w.Text)
		s.formula = true
		w.children(e.Node, s)
		tex, display = sourceOf(e.Node)
		next := e.NextSibling
		typesetTwice := next != nil && next.DataAtom == atom.Script && next.FirstChild != nil && w.usesMathJax()
		if start < int(w.open.Start) || !typesetTwice && (tex == "" || unshownWords(tex, string(w.Text[start:])) > 0) {
			return true
		}
		w.sec.Lines(sectext.Unrendered, string(w.Text[start:]))
		w.cut(start)
	}
	run := Run{Style: Math, Target: s.target}
	if display {
		run.Style |= Display
	}
	if isBlock(e.Node) {
		w.endBlock()
		defer w.endBlock()
	}
	w.writeOwnRun(tex, e.Node, run)
	return true
}

// delimitedTeX reads a formula that stands as text, for a script to typeset.
func delimitedTeX(n *html.Node) (tex string, display bool) {
	c := n.FirstChild
	if c == nil || c.Type != html.TextNode || c.NextSibling != nil {
		return "", false
	}
	source := strings.TrimSpace(c.Data)
	for _, pair := range [][2]string{{`\(`, `\)`}, {`\[`, `\]`}, {"$$", "$$"}} {
		if inner, ok := strings.CutPrefix(source, pair[0]); ok && strings.HasSuffix(inner, pair[1]) {
			return strings.TrimSuffix(inner, pair[1]), pair[0] != `\(`
		}
	}
	return "", false
}

// sourceOf finds the TeX that a typeset formula carries.
func sourceOf(root *html.Node) (tex string, display bool) {
	read := func(n *html.Node) {
		switch {
		case n.DataAtom == atom.Math:
			display = markup.Attr(n, "display") == "block"
			tex = cmp.Or(markup.Attr(n, "alttext"), markup.Attr(n, "data-latex"))
		case n.DataAtom == atom.Annotation && n.FirstChild != nil && strings.Contains(markup.Attr(n, "encoding"), "tex"):
			tex = n.FirstChild.Data
		}
	}
	read(root)
	for n := range markup.Descendants(root) {
		read(n)
	}
	return tex, display
}

// unshownWords counts the words of tex that are neither commands nor found in the shown text.
// A formula's source is hidden from the reader, so it must say no more than the formula shows.
func unshownWords(tex, shown string) int {
	if len(tex) > maxFormulaBytes || len(shown) > maxFormulaBytes {
		return maxFormulaBytes
	}
	tex = string(text.Append(nil, tex))
	shown = strings.ReplaceAll(shown, " ", "")
	count, letters := 0, 0
	for i := 0; i < len(tex); {
		rest := tex[i:]
		length := strings.IndexFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) })
		if length < 0 {
			length = len(rest)
		}
		before := tex[:i]
		isCommand := strings.HasSuffix(before, `\`) || strings.HasSuffix(before, `\begin{`) ||
			strings.HasSuffix(before, `\end{`)
		if !isCommand || length > len("leftrightsquigarrow") {
			letters += length
			if length > 3 && !strings.Contains(shown, rest[:length]) {
				count++
			}
		}
		i += max(length, 1)
	}
	if shown != "" && letters > len(shown)+8 { // The margin is for units and column letters.
		count++
	}
	return count
}

// isShownMathML leaves out annotations, phantoms and the alternatives that a browser skips.
func isShownMathML(n *html.Node) bool {
	if parent := n.Parent.Data; (parent == "semantics" || parent == "maction") && previousElement(n) != nil {
		return false
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.TextNode && strings.TrimSpace(c.Data) != "" { // Only token elements show text.
			return slices.Contains([]atom.Atom{atom.Mi, atom.Mn, atom.Mo, atom.Ms, atom.Mtext}, n.DataAtom)
		}
	}
	return n.Data != "mphantom" && n.DataAtom != atom.Annotation && n.DataAtom != atom.AnnotationXml
}
