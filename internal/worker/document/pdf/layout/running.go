package layout

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"baleen/internal/worker/document/pdf/page"
)

// marginLine is a line that stands apart at the top or the bottom of a page.
type marginLine struct {
	*line
	sheet *sheet
	// wording is the text without its numbers.
	wording string
	numbers []int
	// folios are the numbers that are placed like a page's.
	folios []int
	// outermost says that no line is between this one and the page's edge.
	outermost, running bool
}

var (
	digits     = regexp.MustCompile(`\d{1,9}`)
	pageWord   = regexp.MustCompile(`(?i)\b(page|seite|p[aá]gina)\b|\d ?(/|of) ?\d|[-–—] \d`)
	pageNumber = regexp.MustCompile(`(?i)^[-–—\[( ]*(page |p\. ?|seite |página |pagina )?([A-Z]-)?` +
		`(\d{1,3}|(?-i:x{0,3}(i[xv]|v?i{1,3}|[vx])))( ?(/|of|von|de|sur) ?\d{1,4})?[-–—\]) ]*$`)
)

// removeRunningLines takes out page numbers, and the headers and footers that nearby pages repeat.
func (d *Document) removeRunningLines() (removed []string) {
	const nearby = 4
	var pages [][]*marginLine
	for _, s := range d.sheets {
		if s.main {
			pages = append(pages, s.marginLines())
		}
	}
	// places counts the running lines at each height.
	places := map[float64]int{}
	for i, lines := range pages {
		others := slices.Concat(slices.Concat(pages[max(i-nearby, 0):i], pages[i+1:min(i+1+nearby, len(pages))])...)
		for _, m := range lines {
			m.running = m.isArtifact() || m.outermost && m.size < 1.5*d.bodySize && pageNumber.MatchString(m.text()) ||
				slices.ContainsFunc(others, m.runsWith)
			if m.running {
				places[math.Round(m.base)]++
			}
		}
	}
	for _, m := range slices.Concat(pages...) {
		if n := places[math.Round(m.base)]; m.running || m.outermost && n >= 3 && 2*n > len(pages) && m.isSmall() {
			removed = append(removed, m.text())
			m.sheet.take(func(w *word) bool { return m.Holds(w.Rect) })
		}
	}
	return removed
}

func (s *sheet) marginLines() (found []*marginLine) {
	const most, margin = 3, 0.2
	lines := linesOf(chunksOf(s.words))
	if len(lines) == 1 && !pageNumber.MatchString(lines[0].text()) && lines[0].Top < s.top+margin*(s.bottom-s.top) {
		return nil
	}
	for _, inMargin := range []func(*line) bool{
		func(l *line) bool { return l.Bottom < s.top+margin*(s.bottom-s.top) },
		func(l *line) bool { return l.Top > s.bottom-margin*(s.bottom-s.top) },
	} {
		apart := 0
		for i := 0; i < min(most, len(lines)) && inMargin(lines[i]) && !s.isInCell(lines[i]); i++ {
			if i+1 == len(lines) || -lines[i].Intersect(lines[i+1].Rect).Height() > 0.7*lines[i].size {
				apart = i + 1
			}
		}
		for i, l := range lines[:apart] {
			found = append(found, s.newMarginLine(l, i == 0))
		}
		slices.Reverse(lines)
	}
	return found
}

// isInCell reports whether a line is a row of a ruled table, as a header that each page repeats is.
func (s *sheet) isInCell(l *line) bool {
	return slices.ContainsFunc(s.down, func(r page.Rect) bool { return r.Touches(l.Rect) && r.Height() > 4*l.size })
}

func (s *sheet) newMarginLine(l *line, outermost bool) *marginLine {
	text := l.text()
	m := &marginLine{line: l, sheet: s, outermost: outermost, wording: digits.ReplaceAllString(text, "")}
	for _, number := range digits.FindAllString(text, -1) {
		n, _ := strconv.Atoi(number)
		m.numbers = append(m.numbers, n)
	}
	parts := l.split(func(a, b *word) bool { return b.Left-a.Right > 0.9*l.size || strings.Trim(b.text, "|·•") == "" })
	for _, part := range []*line{parts[0], last(parts)} {
		if n := folioOf(strings.Trim(part.text(), "|·• ")); n > 0 && outermost && len(parts) <= 4 {
			m.folios = append(m.folios, n)
		}
	}
	return m
}

// folioOf reads a page number in digits or in small Roman numerals. It returns 0 for other text.
func folioOf(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	units := strings.TrimLeft(text, "x")
	n := slices.Index([]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}, units)
	if n < 0 {
		return 0
	}
	return 10*(len(text)-len(units)) + n
}

func (m *marginLine) isArtifact() bool {
	return m.sheet.tags != nil && !slices.ContainsFunc(m.words, func(w *word) bool { return w.tag != page.Artifact })
}

// isSmall tells a running line from a title. Slides often repeat theirs, and may set it hardly larger than the text.
func (m *marginLine) isSmall() bool {
	if m.sheet.isWide {
		return m.size < 0.9*m.sheet.document.bodySize || m.isLow()
	}
	return m.size < 1.15*m.sheet.document.bodySize || m.isLow()
}

func (m *marginLine) isLow() bool { return m.Top-m.sheet.top > m.sheet.bottom-m.Bottom }

// runsWith reports whether a line of another page is the same but for its page number, or has the next number.
func (m *marginLine) runsWith(other *marginLine) bool {
	if math.Abs(m.base-other.base) > 2 {
		return false
	}
	distance := m.sheet.number - other.sheet.number
	if slices.ContainsFunc(m.folios, func(n int) bool { return slices.Contains(other.folios, n-distance) }) {
		return m.isSmall() || m.wording == other.wording
	}
	if m.wording != other.wording || len(m.numbers) != len(other.numbers) || !m.isSmall() ||
		caption.MatchString(m.text()) || !m.outermost && len(cellsOf(m.line)) > 2 {
		return false
	}
	// At the top, "Question 2" after "Question 1" is content.
	countsPages := m.isLow() || pageWord.MatchString(m.text())
	for i, n := range m.numbers {
		if change := n - other.numbers[i]; change != 0 && (change != distance || !countsPages) {
			return false
		}
	}
	return true
}
