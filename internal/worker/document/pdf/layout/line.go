package layout

import (
	"math"
	"strings"

	"baleen/internal/worker/document/pdf/page"
)

const (
	// wordGap is the least distance between words, and chunkGap the most, in ems.
	wordGap, chunkGap = 0.13, 0.8
)

// line is words on one baseline, from left to right.
type line struct {
	page.Rect
	words []*word
	// base and size are those of most of its text.
	base, size float64
	// first and last are the least and the greatest word.order.
	first, last int
	// table, if set, is what the line stands for while a page is put in order.
	table *Block
	// tag and room, which is how much longer the line could be, are set for the lines of a block.
	tag  page.Tag
	room float64
}

// newLine needs at least one word.
func newLine(words []*word) *line {
	l := &line{Rect: words[0].Rect, words: words, first: words[0].order}
	sortBy(words, func(w *word) float64 { return w.Left })
	sizes := [2]struct{ size, base, width float64 }{} // A majority vote among sizes needs no more.
	for _, w := range words {
		l.Rect = l.Union(w.Rect)
		l.first, l.last = min(l.first, w.order), max(l.last, w.order)
		slot := &sizes[0]
		if math.Abs(slot.size-w.size) > 0.3 && (slot.width > sizes[1].width || math.Abs(sizes[1].size-w.size) <= 0.3) {
			slot = &sizes[1]
		}
		if math.Abs(slot.size-w.size) > 0.3 {
			slot.size, slot.base, slot.width = w.size, w.base, 0
		}
		slot.width += w.Width() + 0.01
	}
	main := sizes[0]
	if sizes[1].width*sizes[1].size > main.width*main.size {
		main = sizes[1]
	}
	l.size, l.base = max(main.size, 0.1), main.base
	return l
}

// chunksOf joins the words that follow each other both in the file and on a line. A chunk is never in two columns.
func chunksOf(words []*word) (chunks []*line) {
	for len(words) > 0 {
		n, box, size := 1, words[0].Rect, words[0].size
		for ; n < len(words); n++ {
			w := words[n]
			common := box.Intersect(w.Rect)
			size = max(size, w.size)
			if -common.Width() > chunkGap*size || words[n-1].Intersect(w.Rect).Height() < 0.3*min(w.size, words[n-1].size) {
				break
			}
			box = box.Union(w.Rect)
		}
		chunks = append(chunks, newLine(append([]*word(nil), words[:n]...)))
		words = words[n:]
	}
	return chunks
}

// linesOf joins the chunks that share a baseline, and returns the lines from the top.
func linesOf(chunks []*line) (lines []*line) {
	sortBy(chunks, func(c *line) float64 { return c.base })
	for len(chunks) > 0 {
		if chunks[0].table != nil {
			lines, chunks = append(lines, chunks[0]), chunks[1:]
			continue
		}
		var words []*word
		n, widest := 0, chunks[0]
		for ; n < len(chunks) && chunks[n].table == nil && (n == 0 || widest.sharesLineWith(chunks[n])); n++ {
			words = append(words, chunks[n].words...)
			if chunks[n].Width() > widest.Width() {
				widest = chunks[n]
			}
		}
		lines, chunks = append(lines, newLine(words)), chunks[n:]
	}
	return lines
}

func (l *line) sharesLineWith(other *line) bool {
	small, large := min(l.size, other.size), max(l.size, other.size)
	distance := math.Abs(l.base - other.base)
	if l.Intersect(other.Rect).Width() > 2*large { // One is written over the other.
		return distance < 0.2*small && large < 1.5*small
	}
	return distance < 0.35*small || small < 0.85*large && distance < 0.5*large && large < 2*small
}

// inOrder returns the words as they are read, and whether a space stands before each.
func (l *line) inOrder() (words []*word, spaced []bool) {
	spaced = make([]bool, len(l.words))
	for i := 1; i < len(l.words); i++ {
		spaced[i] = isSpaced(l.words[i-1], l.words[i])
	}
	if l.words[0].direction == unset {
		return l.words, spaced
	}
	return inReadingOrder(l.words, spaced), spaced
}

func isSpaced(a, b *word) bool {
	gap := (b.Left - a.Right) / max(a.size, b.size)
	switch {
	case b.order != a.order+1 || b.direction != unset:
		return gap > wordGap || gap < -0.5
	case b.space == page.Blank:
		return true
	case page.IsCJK(lastRune(a.text)) && page.IsCJK(firstRune(b.text)): // Justification spreads them.
		return gap > 0.6
	case b.space == page.Gap:
		return gap > wordGap/2 || math.Abs(a.base-b.base) < 0.1*a.size
	default:
		return gap > 2*wordGap
	}
}

func (l *line) text() string {
	var text strings.Builder
	words, spaced := l.inOrder()
	for i, w := range words {
		if spaced[i] {
			text.WriteByte(' ')
		}
		text.WriteString(w.text)
	}
	return text.String()
}

// share returns how much of the line's text has a style.
func (l *line) share(style page.Style) float64 {
	styled, all := 0, 0
	for _, w := range l.words {
		all += len(w.text)
		if w.style&style != 0 {
			styled += len(w.text)
		}
	}
	return float64(styled) / float64(max(all, 1))
}

func (l *line) isRaised(w *word) bool { return w.size < 0.9*l.size && l.base-w.base > 0.25*l.size }

func (l *line) isTable() bool { return l.table != nil }

func (l *line) isBold() bool { return l.share(page.Bold) > 0.9 }

// isProse reports whether a chunk is as long as a line in a column of text.
func (l *line) isProse() bool {
	return l.table == nil && l.Width() > 10*l.size && (len(l.words) >= 4 || page.IsCJK(firstRune(l.words[0].text)))
}

// split returns the parts of a line between the gaps that cut accepts.
func (l *line) split(cut func(left, right *word) bool) (parts []*line) {
	start, rightmost := 0, l.words[0]
	for i := 1; i <= len(l.words); i++ {
		if i == len(l.words) || cut(rightmost, l.words[i]) {
			parts = append(parts, newLine(l.words[start:i:i]))
			start = i
		}
		if i < len(l.words) && l.words[i].Right > rightmost.Right {
			rightmost = l.words[i]
		}
	}
	return parts
}

func boundsOf(lines []*line) page.Rect {
	box := lines[0].Rect
	for _, l := range lines {
		box = box.Union(l.Rect)
	}
	return box
}
