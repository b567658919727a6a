package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"baleen/internal/worker/document/pdf/page"
)

// isCode reports whether a line is part of a listing. current is the block above it, or nil.
func (s *sheet) isCode(l *line, current *Block) bool {
	inCode := current != nil && current.Kind == Code && s.isNextLine(last(current.lines), l)
	if s.document.isTypewritten() {
		return inCode || looksLikeCode(l)
	}
	if isLineNumber(l.words[0], s.document.bodySize) {
		if len(l.words) == 1 && current != nil && current.Kind == Code {
			return l.base-last(current.lines).base < 1.5*s.document.bodySize
		}
		if isNumberedCode(l) {
			return true
		}
	}
	startsAsCode := l.words[0].style&page.Monospace != 0
	if inCode && startsAsCode && last(current.lines).Left <= l.Left+1 && l.share(page.Monospace) > 0.3 {
		return true // A comment or a placeholder is often in another font.
	}
	if !isMonospace(l) || isBullet(l.words[0].text) && len(l.words) > 1 && l.words[0].style&page.Monospace == 0 {
		return false
	}
	if current == nil || current.Kind == Code {
		return l.size < 1.25*s.document.bodySize
	}
	// A long name or address can fill a line of a paragraph.
	above := last(current.lines)
	return !s.isNextLine(above, l) || above.room > l.words[0].Width()+l.size || endsSentence(last(above.words).text) ||
		l.Left > above.Left+l.size
}

// isMonospace allows for a line number, and for signs from another font.
func isMonospace(l *line) bool {
	return l.share(page.Monospace) > 0.5 && !slices.ContainsFunc(l.words, func(w *word) bool {
		return w.style&page.Monospace == 0 && strings.ContainsFunc(w.text, unicode.IsLetter)
	})
}

// isLineNumber reports whether a word is a number in far smaller type than a size.
func isLineNumber(w *word, size float64) bool {
	return w.size < 0.8*size && strings.Trim(w.text, "0123456789") == ""
}

func isNumberedCode(l *line) bool {
	return len(l.words) > 1 && math.Abs(l.words[0].base-l.words[1].base) < 0.5 && isMonospace(newLine(l.words[1:]))
}

// withoutLineNumbers returns the lines of a listing as they were typed.
func withoutLineNumbers(lines []*line) (code []*line) {
	size := 0.0
	for _, l := range lines {
		size = max(size, last(l.words).size)
	}
	for _, l := range lines {
		if !isLineNumber(l.words[0], size) {
			code = append(code, l)
		} else if len(l.words) > 1 {
			code = append(code, newLine(l.words[1:]))
		}
	}
	return code
}

// looksLikeCode is for documents that are all in one monospace font.
func looksLikeCode(l *line) bool {
	text := l.text()
	signs := count([]byte(text), func(c byte) bool { return strings.IndexByte(`{}[]<>=|\_#$*+`, c) >= 0 })
	return 12*signs > len(text) || strings.HasSuffix(text, ");")
}

// codeText writes lines with the spaces and the blank lines that their places show.
func codeText(lines []*line) string {
	const maxSpaces = 120
	lines = withoutLineNumbers(lines)
	left, advance, leading := math.Inf(1), 0.6*lines[0].size, 1.3*lines[0].size
	longest := 0
	for i, l := range lines {
		for _, w := range l.words {
			if w.style&page.Monospace == 0 {
				continue
			}
			left = min(left, w.Left)
			if n := utf8.RuneCountInString(w.text); n > longest && n == len(w.text) {
				longest, advance = n, max(w.Width()/float64(n), 0.1)
			}
		}
		if i > 0 {
			leading = min(leading, max(l.base-lines[i-1].base, l.size))
		}
	}
	var text strings.Builder
	for i, l := range lines {
		if i > 0 {
			text.WriteByte('\n')
			if l.base-lines[i-1].base > 1.6*leading {
				text.WriteByte('\n')
			}
		}
		if l.words[0].direction != unset {
			text.WriteString(l.text())
			continue
		}
		edge := left
		for j, w := range l.words {
			spaces := int(max(0, min(math.Round((w.Left-edge)/advance), maxSpaces)))
			if j > 0 && spaces == 0 && w.Left-edge > 0.4*advance {
				spaces = 1
			}
			text.WriteString(strings.Repeat(" ", spaces))
			text.WriteString(w.text)
			edge = w.Right
		}
	}
	return straightenQuotes(text.String())
}

// straightenQuotes restores the quotes that TeX's typewriter fonts show as closing ones. They come with no opening one.
func straightenQuotes(code string) string {
	if !strings.Contains(code, "‘") {
		code = strings.ReplaceAll(code, "’", "'")
	}
	if !strings.Contains(code, "“") {
		code = strings.ReplaceAll(code, "”", `"`)
	}
	return code
}
