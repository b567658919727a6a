package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"baleen/internal/worker/document/pdf/page"
)

// word is glyphs of one style with no space between them.
type word struct {
	page.Rect
	text, url  string
	base, size float64
	// order is the word's place in the file, or in its structure tags.
	order, tag int
	style      page.Style
	// space is what stands before the word in the file.
	space     page.Space
	direction direction
	// mirrored says that the word's sheet is.
	mirrored bool
}

func (w *word) setHeight() { w.Top, w.Bottom = w.base-0.75*w.size, w.base+0.2*w.size }

func roundSize(size float64) float64 { return math.Round(2*size) / 2 }

func wordsOf(glyphs []page.Glyph, f frame, bidirectional bool) (words []*word) {
	for i := range glyphs {
		g := &glyphs[i]
		g.Box = f.rect(g.Box)
		g.X, g.Y = f.point(g.X, g.Y)
	}
	glyphs = attachMarks(glyphs)
	for len(glyphs) > 0 {
		g := glyphs[0]
		w := &word{
			Rect: g.Box, base: g.Y, size: max(g.Size, 0.1),
			url: g.URL, tag: g.Tag, style: g.Style, space: g.Space,
		}
		if bidirectional {
			w.direction, w.mirrored = directionOf(g.Text), f.mirrored
		}
		n := 1
		for ; n < len(glyphs) && w.continuesWith(&glyphs[n-1], &glyphs[n]); n++ {
			w.Rect = w.Union(glyphs[n].Box)
		}
		if bidirectional {
			w.orderGlyphs(glyphs[:n])
		}
		w.text = textOf(glyphs[:n])
		w.setHeight()
		words = append(words, w)
		glyphs = glyphs[n:]
	}
	return dropLeaders(dropOverprints(words))
}

func (w *word) continuesWith(previous, g *page.Glyph) bool {
	gap := -w.Intersect(g.Box).Width()
	switch {
	case math.Abs(g.Y-w.base) > 0.15*w.size, math.Abs(g.Size-w.size) > 0.1*w.size:
		return false
	case g.Style != w.style, g.Tag != w.tag, g.URL != w.url:
		return false
	case w.direction != unset:
		return w.direction != neutral && w.direction == directionOf(g.Text) && gap < wordGap*w.size
	case gap > 0.5*w.size, g.Box.MidX() < previous.Box.Left:
		return false
	default:
		return g.Space == page.NoSpace
	}
}

func textOf(glyphs []page.Glyph) string {
	var text strings.Builder
	for _, g := range glyphs {
		if c := firstRune(g.Text); isPresentationForm(c) {
			text.WriteString(norm.NFKC.String(g.Text))
		} else {
			text.WriteString(g.Text)
		}
	}
	return norm.NFC.String(text.String())
}

// isPresentationForm matches ligatures, Arabic letter shapes, the radicals that fonts give for the characters
// that look the same, and punctuation for vertical writing.
func isPresentationForm(c rune) bool {
	return 0xFB00 <= c && c <= 0xFDFF || 0xFE70 <= c && c <= 0xFEFC || 0x2E80 <= c && c <= 0x2FDF ||
		0xFE10 <= c && c <= 0xFE19 || 0xFE30 <= c && c <= 0xFE48
}

// combiningAccents has the mark for each accent that TeX draws as a glyph of its own.
var combiningAccents = map[string]string{
	"`": "\u0300", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304", "˘": "\u0306", "˙": "\u0307",
	"¨": "\u0308", "˚": "\u030A", "˝": "\u030B", "ˇ": "\u030C", "¸": "\u0327", "˛": "\u0328",
}

// attachMarks joins each accent or vowel sign with the letter that it stands on.
func attachMarks(glyphs []page.Glyph) []page.Glyph {
	kept := glyphs[:0]
	for i := 0; i < len(glyphs); i++ {
		g := glyphs[i]
		mark, isAccent := g.Text, false
		if c := firstRune(mark); c < '`' || 'a' <= c && c <= 'z' {
			kept = append(kept, g)
			continue
		} else if !unicode.Is(unicode.Mn, c) {
			mark, isAccent = combiningAccents[g.Text]
		}
		carries := func(base *page.Glyph) bool {
			return mark != "" && unicode.IsLetter(firstRune(base.Text)) && math.Abs(base.Y-g.Y) < g.Size &&
				base.Box.Left <= g.Box.MidX() && g.Box.MidX() <= base.Box.Right
		}
		switch n := len(kept); {
		case n > 0 && carries(&kept[n-1]):
			kept[n-1].Text = strings.Replace(kept[n-1].Text, "ı", "i", 1) + mark
		case i+1 < len(glyphs) && carries(&glyphs[i+1]) && (isAccent || page.IsRightToLeft(firstRune(glyphs[i+1].Text))):
			glyphs[i+1].Text = strings.Replace(glyphs[i+1].Text, "ı", "i", 1) + mark
			glyphs[i+1].Space = g.Space
		case n > 0 && mark != "" && !isAccent && math.Abs(kept[n-1].Y-g.Y) < g.Size:
			kept[n-1].Text += mark
		default:
			kept = append(kept, g)
		}
	}
	return kept
}

// dropOverprints removes the words that are drawn again at nearly the same place, for boldness or a shadow.
func dropOverprints(words []*word) []*word {
	const recent = 4
	byText := make(map[string][]*word, len(words))
	return slices.DeleteFunc(words, func(w *word) bool {
		same := byText[w.text]
		for _, other := range same[max(len(same)-recent, 0):] {
			if math.Abs(other.Left-w.Left) < min(0.2*w.size, w.Width()/2) && math.Abs(other.base-w.base) < 0.2*w.size {
				return true
			}
		}
		byText[w.text] = append(same, w)
		return false
	})
}

// dropLeaders removes the rows of dots that lead from a label to its figure.
func dropLeaders(words []*word) (kept []*word) {
	const dots, shortest = ".·…", 5
	isDots := func(w *word) bool { return w.style&page.Monospace == 0 && strings.Trim(w.text, dots) == "" }
	for i := 0; i < len(words); i++ {
		w, end, length := words[i], i, 0
		for ; end < len(words) && isDots(words[end]) && math.Abs(words[end].base-w.base) < 1; end++ {
			length += len(words[end].text)
		}
		if length >= shortest {
			i = end - 1
			continue
		}
		if at := strings.Index(w.text, strings.Repeat(".", shortest)); at >= 0 {
			kept = append(kept, w.splitAtLeader(at)...)
		} else {
			kept = append(kept, w)
		}
	}
	return kept
}

// splitAtLeader returns what a word has before and after its dots, with widths by estimate.
func (w *word) splitAtLeader(at int) (parts []*word) {
	before, after := *w, *w
	before.text, after.text = w.text[:at], strings.TrimLeft(w.text[at:], ".")
	width := func(text string) float64 { return min(0.5*w.size*float64(utf8.RuneCountInString(text)), w.Width()/2) }
	before.Right, after.Left = w.Left+width(before.text), w.Right-width(after.text)
	after.space = page.Blank
	for _, part := range []*word{&before, &after} {
		if part.text != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

func firstRune(text string) rune {
	c, _ := utf8.DecodeRuneInString(text)
	return c
}

func lastRune(text string) rune {
	c, _ := utf8.DecodeLastRuneInString(text)
	return c
}
