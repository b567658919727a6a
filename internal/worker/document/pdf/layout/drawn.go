package layout

import (
	"math"
	"slices"

	"baleen/internal/worker/document/pdf/page"
)

// addBullets puts in the bullets that browsers draw before a line as small discs.
func addBullets(words []*word, drawings []page.Rect) (all []*word) {
	const largest, most = 8, 200 // More are the points of a plot.
	discs, _ := partition(drawings, func(d page.Rect) bool {
		return d.Width() < largest && math.Abs(d.Width()-d.Height()) < 0.5
	})
	if len(discs) == 0 || len(discs) > most {
		return words
	}
	for i, w := range words {
		before := page.Rect{Left: w.Left - 1.5*w.size, Right: w.Left - 0.3*w.size, Top: w.base - 0.6*w.size, Bottom: w.base}
		if at := slices.IndexFunc(discs, before.Holds); at >= 0 && (i == 0 || !words[i-1].Touches(before)) &&
			discs[at].Width() < 0.5*w.size {
			bullet := *w
			bullet.text, bullet.url, bullet.style = "•", "", 0
			bullet.Left, bullet.Right = discs[at].Left, discs[at].Right
			all = append(all, &bullet)
		}
		all = append(all, w)
	}
	return all
}

// addUnderscores puts in the underscores that TeX draws between two words as short rules.
func addUnderscores(words []*word, rules []page.Rect) {
	const longest, perLine = 12, 50
	short := map[float64][]page.Rect{}
	for _, r := range rules {
		if y := math.Round(r.Top); r.Height() == 0 && r.Width() < longest && len(short[y]) < perLine {
			short[y] = append(short[y], r)
		}
	}
	for i := 1; i < len(words) && len(short) > 0; i++ {
		before, w := words[i-1], words[i]
		fills := func(r page.Rect) bool {
			return math.Abs(r.Left-before.Right) < 0.2*w.size && math.Abs(w.Left-r.Right) < 0.2*w.size
		}
		if y := math.Round(w.base); math.Abs(before.base-w.base) < 0.1 && w.Left-before.Right < 0.7*w.size &&
			(slices.ContainsFunc(short[y], fills) || slices.ContainsFunc(short[y-1], fills)) {
			w.text, w.Left, w.space = "_"+w.text, before.Right, page.NoSpace
		}
	}
}
