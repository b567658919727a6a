package layout

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"baleen/internal/worker/document/pdf/page"
)

// randomPage has words and rules on a coarse lattice, so that columns, tables and lists come about by chance.
// No two words start at one place, as the second would be taken for a shadow.
func randomPage(random *rand.Rand) *page.Page {
	texts := []string{"krill", "Whale", "12", "3.5", "swim-", "end.", "Table", "鯨", "שלום", "(sea)", "•"}
	p := &page.Page{Width: 600, Height: 800}
	columns, step := 1+random.IntN(8), float64(36+random.IntN(40))
	places := random.Perm(columns * 24)[:random.IntN(columns*24)]
	if random.IntN(3) > 0 {
		slices.Sort(places)
	}
	kinds, tagged := 1+random.IntN(len(texts)), random.IntN(4) == 0
	for _, place := range places {
		row := place / columns
		g := page.Glyph{
			X: 40 + step*float64(place%columns), Y: 60 + 14*float64(row), Size: 10, Space: page.Blank,
			Style: page.Style(random.IntN(8) * (random.IntN(8) / 7)), Turns: random.IntN(100) / 99,
		}
		if tagged {
			cell := &page.Cell{Row: row, ID: place, RowSpan: 1, ColSpan: 1}
			p.Tags = append(p.Tags, page.Tag{Block: place, Cell: cell})
			g.Tag = len(p.Tags)
		}
		for _, c := range strings.Repeat(texts[random.IntN(kinds)], 1+random.IntN(12)/11) {
			g.Text, g.Box = string(c), page.Rect{Left: g.X, Top: g.Y - 8, Right: g.X + 3.5, Bottom: g.Y + 2}
			p.Glyphs = append(p.Glyphs, g)
			g.X, g.Space = g.X+3.5, page.NoSpace
		}
	}
	corner := func() (x, y float64) {
		return 38 + step*float64(random.IntN(columns+1)), 49 + 14*float64(random.IntN(25))
	}
	for range random.IntN(3) * random.IntN(20) {
		x0, y0 := corner()
		x1, y1 := corner()
		p.Rules = append(p.Rules, page.Between(x0, y0, x1, y0), page.Between(x0, y0, x0, y1))
	}
	return p
}

func FuzzNoLetterIsLostOrRepeated(f *testing.F) {
	for seed := range uint64(300) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		balance := map[rune]int{}
		add := func(text string, by int) {
			for _, c := range text {
				if unicode.IsLetter(c) {
					balance[c] += by
				}
			}
		}
		var d Document
		for range 2 {
			p := randomPage(random)
			for _, g := range p.Glyphs {
				add(g.Text, 1)
			}
			d.Add(p)
		}
		blocks, running := d.Blocks()
		add(strings.Join(running, ""), -1)
		for _, b := range blocks {
			spans := b.Spans
			for _, c := range slices.Concat(b.Rows...) {
				spans = append(spans, c.Spans...)
			}
			for _, s := range spans {
				add(s.Text, -1)
			}
		}
		for c, missing := range balance {
			if missing != 0 {
				t.Errorf("%d of %q are missing", missing, c)
			}
		}
	})
}
