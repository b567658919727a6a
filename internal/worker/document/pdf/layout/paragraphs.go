package layout

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"baleen/internal/worker/document/pdf/page"
)

var caption = regexp.MustCompile(`(?i)^(table|tab\.|tabelle|tableau|tabla|` +
	`figure|fig\.|abbildung|figura|exhibit|chart|listing|表|図|图|표) ?[A-Z]{0,3}[-.]?\d`)

// readFlow returns the blocks of one column.
func (s *sheet) readFlow(chunks []*line) (blocks []*Block) {
	lines := s.findAlignedTables(linesOf(chunks))
	column := boundsOf(lines)
	var current *Block
	for i, l := range lines {
		if l.table != nil {
			blocks, current = append(blocks, l.table), nil
			continue
		}
		note, l := s.cutMarginNote(l, current)
		l.tag = s.tagOf(last(l.words))
		l.room = roomAfter(lines, i, column)
		kind := Paragraph
		if s.isCode(l, current) {
			kind = Code
		}
		if current == nil || current.Kind != kind || !s.continues(current, l) {
			current = &Block{Kind: kind, first: l.first}
			blocks = append(blocks, current)
		}
		current.lines = append(current.lines, l)
		if note != nil {
			blocks = append(blocks, &Block{first: note.first, lines: []*line{note}})
		}
	}
	return blocks
}

// cutMarginNote takes from a line what stands in the left margin beside the middle of a sentence.
func (s *sheet) cutMarginNote(l *line, current *Block) (note, rest *line) {
	if current == nil || current.Kind != Paragraph || markerOf(l) != nil {
		return nil, l
	}
	above := last(current.lines)
	parts := l.split(func(a, b *word) bool { return b.Left-a.Right > chunkGap*l.size })
	if len(parts) != 2 || !above.isProse() || above.room > 4*above.size || endsSentence(last(above.words).text) {
		return nil, l
	}
	note, rest = parts[0], parts[1]
	aligned := slices.ContainsFunc(above.words[:min(len(above.words), 4)], func(w *word) bool {
		return math.Abs(w.Left-rest.Left) < 1
	})
	if !aligned || !startsSmall(rest.words[0].text) || !s.isNextLine(above, rest) {
		return nil, l
	}
	return note, rest
}

// roomAfter returns how much longer a line could be. The lines around it show that, unless all are short.
func roomAfter(lines []*line, i int, column page.Rect) float64 {
	const around = 3
	right := boundsOf(lines[max(i-around, 0):min(i+around+1, len(lines))]).Right
	if right-lines[i].Left < column.Width()/2 {
		right = column.Right
	}
	return right - lines[i].Right
}

// leadingsOf finds the usual distance between two lines of a paragraph.
func leadingsOf(words []*word) map[float64]float64 {
	counts := map[float64]map[float64]int{}
	chunks := chunksOf(words)
	for i := 1; i < len(chunks); i++ {
		above, l := chunks[i-1], chunks[i]
		size, distance := roundSize(l.size), roundSize(l.base-above.base)
		if size == roundSize(above.size) && distance > 0.8*size && distance < 2.6*size && above.isProse() &&
			!endsSentence(last(above.words).text) && (startsSmall(l.words[0].text) || !hasCase(l.words[0].text)) {
			if counts[size] == nil {
				counts[size] = map[float64]int{}
			}
			counts[size][distance]++
		}
	}
	leadings := map[float64]float64{}
	for size, distances := range counts {
		leadings[size] = commonest(distances)
	}
	return leadings
}

// isNextLine reports whether l is no further below another than the lines of a paragraph are.
func (s *sheet) isNextLine(above, l *line) bool {
	leading := s.leadings[roundSize(l.size)]
	if leading == 0 {
		leading = 1.3 * l.size
	}
	return l.base-above.base < max(leading, 1.1*l.size)+0.2*l.size
}

func (s *sheet) continues(b *Block, l *line) bool {
	above := last(b.lines)
	if b.Kind == Code {
		return l.base-above.base < 4*l.size
	}
	text := l.text()
	// wrapped says that the line's first word would not have fitted above.
	wrapped := above.room < min(l.words[0].Width(), 12*l.size)+1.5*l.size
	if page.IsCJK(firstRune(text)) {
		wrapped = above.room < 3*l.size
	}
	open, large := !endsSentence(last(above.words).text), l.size > 1.15*s.document.bodySize
	midSentence := wrapped && startsSmall(text)
	switch {
	case l.tag.Block != above.tag.Block && l.tag.Block != 0 && above.tag.Block != 0:
		return false
	case math.Abs(l.size-above.size) > 0.08*l.size && (!midSentence || !open || !s.isNextLine(above, l)):
		return false
	case l.tag.Block != 0 && l.tag.Block == above.tag.Block && l.base-above.base < 2*l.size && wrapped:
		return !isBullet(l.words[0].text)
	case !s.isNextLine(above, l), l.Left > above.Right:
		return false
	case startsItem(l, b, wrapped && open):
		return false
	case above.isBold() != l.isBold() && (len(b.lines) == 1 || !wrapped) && !midSentence:
		return false
	case above.isBold() || large:
		return !sectionNumber.MatchString(text) && (wrapped || open && large || isCentred(above, l))
	case open && startsSmall(text) && above.room < above.Width():
		return true
	case !wrapped:
		return open && isCentred(above, l) && above.isProse()
	}
	indent := (l.Left - above.Left) / l.size
	if len(b.lines) == 1 { // The first line is indented, or hangs.
		return open || indent < 0.7 || markerOf(above) != nil
	}
	return math.Abs(indent) < 0.7 || open && (indent > 0 || isCentred(above, l))
}

func isCentred(a, b *line) bool {
	return math.Abs(a.MidX()-b.MidX()) < 2 && math.Abs(a.Left-b.Left) > 2
}

func startsSmall(text string) bool {
	return unicode.IsLower(firstRune(strings.TrimLeft(text, "(“‘")))
}

// hasCase reports whether a text starts with a letter of a script that has capitals, or with no letter.
func hasCase(text string) bool { return !unicode.Is(unicode.Lo, firstRune(text)) }

func endsSentence(text string) bool {
	return strings.ContainsRune(".!?:。！？：؟।", lastRune(strings.TrimRight(text, `)]”’"'」』）`)))
}
