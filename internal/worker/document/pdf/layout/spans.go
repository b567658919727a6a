package layout

import (
	"strings"
	"unicode"

	"baleen/internal/worker/document/pdf/page"
)

// vocabulary counts a document's words, in lower case.
type vocabulary map[string]int

func bare(text string) string {
	return strings.ToLower(strings.TrimFunc(text, func(c rune) bool { return !unicode.IsLetter(c) }))
}

func isHyphen(c rune) bool { return c == '-' || c == '‐' || c == '\u00AD' }

func (v vocabulary) add(words []*word) {
	for i, w := range words {
		if !isHyphen(lastRune(w.text)) && (i == 0 || !isHyphen(lastRune(words[i-1].text))) {
			v[bare(w.text)]++
		}
	}
}

// isOneWord reports whether the hyphen between two parts is there only because the line ended.
func (v vocabulary) isOneWord(head, tail string) bool {
	if !unicode.IsLetter(lastRune(head)) || !unicode.IsLetter(firstRune(tail)) {
		return false
	}
	small := startsSmall(tail)
	head, tail = bare(head), bare(tail)
	if joined, hyphenated := v[head+tail], v[head+"-"+tail]; joined != hyphenated {
		return joined > hyphenated
	}
	const shortestWord = 3
	bothAreWords := min(len(head), len(tail)) >= shortestWord && v[head] > 0 && v[tail] > 0
	return small && !bothAreWords && !strings.ContainsAny(head, "-/") && !strings.Contains(tail, "-")
}

// koreanBreaks counts the lines that end between Korean letters. They may do so inside a word.
type koreanBreaks struct{ all, spaced int }

func (k *koreanBreaks) add(words []*word) {
	for i := 1; i < len(words); i++ {
		before, w := words[i-1], words[i]
		if w.Top > before.base && unicode.Is(unicode.Hangul, lastRune(before.text)) {
			k.all++
			if w.space == page.Blank {
				k.spaced++
			}
		}
	}
}

// keepsSpaces reports whether the file has the spaces at the ends of its lines.
func (k *koreanBreaks) keepsSpaces() bool { return 5*k.spaced > k.all }

// spans joins lines into one text.
func (d *Document) spans(lines []*line) []Span {
	var b spanBuilder
	// previous is the last word. A hyphen that is drawn apart is taken together with the word before it.
	var previous word
	for _, l := range lines {
		words, spaced := l.inOrder()
		for i, w := range words {
			if i == 0 && previous.text != "" {
				spaced[0] = d.joinLines(&b, &previous, w)
			}
			if i == 1 && l == lines[0] && l.isRaised(words[0]) { // The number of a footnote.
				spaced[1] = true
			}
			style := w.style
			if d.isTypewritten() {
				style &^= page.Monospace
			}
			b.add(Span{Text: w.text, Style: style, Raised: l.isRaised(w), URL: w.url}, spaced[i])
			text := w.text
			if i > 0 && i == len(words)-1 && !spaced[i] {
				text = previous.text + text
			}
			previous.text, previous.url = text, w.url
		}
	}
	b.flush()
	return b.spans
}

// joinLines removes a hyphen that only ends a line, and reports whether a space goes between two lines.
func (d *Document) joinLines(b *spanBuilder, end, start *word) bool {
	c := lastRune(end.text)
	head := strings.TrimSuffix(end.text, string(c))
	switch {
	case end.url != "" && strings.Contains(end.url, strings.TrimRight(end.text+start.text, ".,;)")):
		return false
	case isHyphen(c) && head != "":
		if (start.text == "and" || start.text == "or") && d.vocabulary[bare(head+start.text)] == 0 {
			return true // As in "pre- and post-war".
		}
		if c == '\u00AD' || d.vocabulary.isOneWord(head, start.text) {
			b.dropLast(c)
		}
		return false
	case head != "" && strings.ContainsRune("–—/", c):
		return false
	case unicode.Is(unicode.Hangul, c) && d.korean.keepsSpaces():
		return start.space == page.Blank || !unicode.Is(unicode.Hangul, firstRune(start.text))
	default:
		isThai := unicode.Is(unicode.Thai, c) && unicode.Is(unicode.Thai, firstRune(start.text))
		return !isThai && !page.IsCJK(c) && !page.IsCJK(firstRune(start.text))
	}
}

type spanBuilder struct {
	spans []Span
	// open is the last span, whose text is still in text.
	open Span
	text []byte
}

func (b *spanBuilder) add(s Span, spaced bool) {
	text := s.Text
	s.Text = ""
	if s != b.open {
		b.flush()
		if spaced {
			b.spans = append(b.spans, Span{Text: " ", Style: s.Style & b.open.Style})
			if s.URL == b.open.URL {
				b.spans[len(b.spans)-1].URL = s.URL
			}
		}
		b.open = s
	} else if spaced {
		b.text = append(b.text, ' ')
	}
	b.text = append(b.text, text...)
}

func (b *spanBuilder) dropLast(c rune) { b.text = b.text[:len(b.text)-len(string(c))] }

func (b *spanBuilder) flush() {
	if len(b.text) > 0 {
		s := b.open
		s.Text = string(b.text)
		b.spans = append(b.spans, s)
		b.text = b.text[:0]
	}
}
