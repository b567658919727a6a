package layout

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"baleen/internal/worker/document/pdf/page"
)

var sectionNumber = regexp.MustCompile(`^(\d{1,2}|[A-Z](\.\d{1,2}))(\.\d{1,2})*\.? \pL`)

// look is what sets a level of headings apart.
type look struct {
	size float64
	// depth counts the parts of a section's number.
	depth int
}

// markHeadings finds the headings by their tags or their type, and ranks them by size and numbering.
func (d *Document) markHeadings(blocks []*Block) {
	const maxLevel = 6
	looks, uses := map[*Block]look{}, map[look]int{}
	shallowest := map[float64]int{}
	for _, b := range blocks {
		if b.Kind != Paragraph {
			continue
		}
		if level := taggedLevel(b); level > 0 {
			b.Kind, b.Level = Heading, level
		} else if d.isHeading(b) {
			l := look{size: roundSize(b.lines[0].size), depth: numberDepth(b.lines[0].text())}
			looks[b] = l
			if old := shallowest[l.size]; l.depth > 0 && (old == 0 || l.depth < old) {
				shallowest[l.size] = l.depth
			}
		}
	}
	for b, l := range looks {
		l.depth = max(l.depth, shallowest[l.size])
		looks[b] = l
		uses[l]++
	}
	outranks := func(a, b look) bool { return a.size > b.size || a.size == b.size && a.depth < b.depth }
	// The sizes that only a title page has would push all other headings down, so they share one level.
	levels := map[look]int{}
	for l := range uses {
		level, belowTitle := 1, false
		for other, n := range uses {
			if outranks(other, l) && (n > 1 || other.depth > 0 || len(uses) <= 3) {
				level++
			} else if outranks(other, l) {
				belowTitle = true
			}
		}
		if belowTitle {
			level++
		}
		levels[l] = min(level, maxLevel)
	}
	for b, l := range looks {
		b.Kind, b.Level = Heading, levels[l]
	}
}

func taggedLevel(b *Block) int {
	const maxLines = 4
	switch role := b.lines[0].tag.Role; {
	case len(b.lines) > maxLines:
		return 0
	case role == "Title":
		return 1
	case len(role) == 2 && role[0] == 'H' && '1' <= role[1] && role[1] <= '6':
		return int(role[1] - '0')
	default:
		return 0
	}
}

func (d *Document) isHeading(b *Block) bool {
	const maxLines, maxLength, maxBoldLength = 3, 200, 120
	l := b.lines[0]
	if len(b.lines) > maxLines || l.size < 0.95*d.bodySize || isBullet(l.words[0].text) || l.tag.Item != 0 && !l.isBold() {
		return false
	}
	var text string
	for _, l := range b.lines {
		text += l.text()
	}
	length, letters := utf8.RuneCountInString(text), count([]rune(text), unicode.IsLetter)
	numbered := sectionNumber.MatchString(text)
	switch end := lastRune(text); {
	case letters < 2, 3*letters < length, length > maxLength, caption.MatchString(text), strings.ContainsRune(",;、。", end):
		return false
	case len(cellsOf(l)) > 1 && isFigure(last(l.words).text): // An entry of the contents.
		return false
	case l.size > 1.15*d.bodySize:
		return end != '.' || numbered || length < maxBoldLength/2
	case length > maxBoldLength, end == '.' && !numbered, startsSmall(text):
		return false
	default:
		allBold := !slices.ContainsFunc(b.lines, func(l *line) bool { return !l.isBold() })
		return allBold || numberDepth(text) > 1 && l.share(page.Italic) > 0.7
	}
}

func numberDepth(text string) int {
	if !sectionNumber.MatchString(text) {
		return 0
	}
	number, _, _ := strings.Cut(text, " ")
	return strings.Count(strings.TrimSuffix(number, "."), ".") + 1
}
