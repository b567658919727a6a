package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"baleen/internal/worker/document/pdf/page"
)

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

// dropRepeats removes the glyphs that are drawn again at the same place, as in a figure that is drawn in strips.
func dropRepeats(glyphs []page.Glyph) []page.Glyph {
	type place struct {
		first rune
		x, y  int32
	}
	seen := make(map[place]bool, len(glyphs))
	kept, space := glyphs[:0], page.NoSpace
	for _, g := range glyphs {
		space = max(space, g.Space)
		if at := (place{firstRune(g.Text), int32(10 * g.X), int32(10 * g.Y)}); !seen[at] {
			seen[at] = true
			g.Space, space = space, page.NoSpace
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
