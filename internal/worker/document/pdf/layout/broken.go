package layout

import "unicode"

// joinBroken mends the paragraphs that the end of a column or of a page has cut. Only
// the rest of a sentence moves to the page before, so that the others can be cited by their own page.
func joinBroken(blocks []*Block) (joined []*Block) {
	for _, b := range blocks {
		if start := brokenStart(joined, b); start != nil {
			moved := b.lines
			b.lines = nil
			if start.Page != b.Page {
				moved, b.lines = cutAfterSentence(moved)
			}
			start.lines = append(start.lines, moved...)
			if len(b.lines) == 0 {
				continue
			}
		}
		joined = append(joined, b)
	}
	return joined
}

// brokenStart returns the block that b goes on with, if any. Footnotes, tables and captions may lie between.
func brokenStart(before []*Block, b *Block) *Block {
	const maxBetween = 8
	if b.Kind != Paragraph {
		return nil
	}
	l := b.lines[0]
	if text := l.text(); !startsSmall(text) && hasCase(text) || markerOf(l) != nil {
		return nil
	}
	for i := len(before) - 1; i >= max(len(before)-maxBetween, 0) && before[i].Page >= b.Page-1; i-- {
		start := before[i]
		if start.Kind == Table || last(start.lines).size < 0.95*l.size || caption.MatchString(start.lines[0].text()) {
			continue
		}
		end := last(start.lines)
		if start.Kind == Heading || start.Kind == Code || end.size > 1.05*l.size || !end.isProse() ||
			end.room > 4*end.size+l.words[0].Width() || endsSentence(last(end.words).text) ||
			start.Page == b.Page && l.base > end.base {
			return nil
		}
		return start
	}
	return nil
}

func cutAfterSentence(lines []*line) (sentence, rest []*line) {
	for i, l := range lines {
		for j, w := range l.words {
			if !endsSentence(w.text) || lastRune(w.text) == ':' {
				continue
			}
			if j+1 == len(l.words) {
				return lines[:i+1], lines[i+1:]
			}
			if next := l.words[j+1]; !startsSmall(next.text) && isSpaced(w, next) && !unicode.IsDigit(firstRune(next.text)) {
				tail := newLine(l.words[j+1:])
				tail.room = l.room
				return append(lines[:i:i], newLine(l.words[:j+1])), append([]*line{tail}, lines[i+1:]...)
			}
		}
	}
	return lines, nil
}
