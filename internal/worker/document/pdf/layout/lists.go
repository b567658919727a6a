package layout

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var enumerator = regexp.MustCompile(`^(\d{1,3}[.)]|\((\d{1,2}|[a-z]|[ivx]{1,4})\)|([a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\])$`)

func isBullet(text string) bool {
	c, size := utf8.DecodeRuneInString(text)
	return size == len(text) && (strings.ContainsRune("•◦▪▫■□●○‣⁃∙·▶►▸➢➤❖◆♦✓✔・", c) || unicode.Is(unicode.Co, c))
}

// markerOf returns the bullet, dash or number that starts a line, or nil.
func markerOf(l *line) *word {
	if len(l.words) < 2 {
		return nil
	}
	w, gap := l.words[0], (l.words[1].Left-l.words[0].Right)/l.size
	if isBullet(w.text) || gap > wordGap && (isDash(w.text) || enumerator.MatchString(w.text)) ||
		w.text == "o" && gap > 0.7 {
		return w
	}
	return nil
}

func isDash(text string) bool {
	return text == "-" || text == "–" || text == "—" || text == "*" || text == "−"
}

// startsItem tells a marker from a dash or a number that a sentence happens to have at the start of a line.
func startsItem(l *line, above *Block, inSentence bool) bool {
	marker := markerOf(l)
	if marker == nil {
		return false
	}
	sibling := markerOf(above.lines[0])
	return isBullet(marker.text) || !inSentence ||
		sibling != nil && (math.Abs(sibling.Right-marker.Right) < 0.5*l.size || marker.Right < sibling.Left)
}

// markLists turns paragraphs that start with a bullet or a number into items, and nests them by their indents.
// A letter or a number in brackets stays in the text, since a Markdown list could not show it.
func markLists(blocks []*Block) {
	var indents []float64
	lastItem := 0
	for _, b := range blocks {
		if b.Kind != Paragraph {
			indents = nil
			continue
		}
		l := b.lines[0]
		marker, tagged := markerOf(l), l.tag.Item != 0 && l.tag.Item != lastItem
		lastItem = l.tag.Item
		if marker != nil && enumerator.MatchString(marker.text) {
			b.Number, _ = strconv.Atoi(strings.TrimRight(marker.text, ".)"))
			if b.Number == 0 {
				continue
			}
		}
		if marker == nil && !tagged {
			if len(indents) > 0 && l.Left < indents[0]+l.size/2 {
				indents = nil
			}
			continue
		}
		for len(indents) > 0 && l.Left < last(indents)+0.7*l.size {
			indents = indents[:len(indents)-1]
		}
		const nextColumn = 8
		if len(indents) > 0 && l.Left > last(indents)+nextColumn*l.size {
			indents = nil
		}
		indents = append(indents, l.Left)
		b.Kind, b.Level = Item, len(indents)
		if tagged && l.tag.ListDepth > 0 {
			b.Level = l.tag.ListDepth
		}
		if marker != nil {
			l.words = l.words[1:]
		}
	}
}
