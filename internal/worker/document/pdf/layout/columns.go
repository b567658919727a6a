package layout

import (
	"math"
	"slices"
)

const (
	// minGutter is the narrowest space between columns of text, in points.
	minGutter = 5.0
	// maxNesting bounds how often a page is divided.
	maxNesting = 24
)

// band is chunks that no horizontal line separates.
type band struct {
	chunks []*line
	bottom float64
	// gaps are the stretches with no text, from left to right.
	gaps []stretch
}

type stretch struct{ left, right float64 }

// gutter is a strip without text through the bands from start to before end.
type gutter struct {
	stretch
	start, end int
}

// flowsOf divides chunks into columns and what is above and below them, in reading order.
func flowsOf(chunks []*line, depth int) [][]*line {
	if len(chunks) == 0 {
		return nil
	}
	if depth == maxNesting {
		return [][]*line{chunks}
	}
	bands := bandsOf(chunks)
	var best gutter
	bestScore := 0.0
	for _, g := range guttersOf(bands) {
		if g, score := judgeGutter(bands, g); score > bestScore {
			best, bestScore = g, score
		}
	}
	if bestScore == 0 {
		return [][]*line{chunks}
	}
	left, right := best.sides(bands[best.start:best.end])
	return slices.Concat(flowsOf(chunksIn(bands[:best.start]), depth+1), flowsOf(left, depth+1),
		flowsOf(right, depth+1), flowsOf(chunksIn(bands[best.end:]), depth+1))
}

func chunksIn(bands []band) (chunks []*line) {
	for _, b := range bands {
		chunks = append(chunks, b.chunks...)
	}
	return chunks
}

func (g gutter) sides(bands []band) (left, right []*line) {
	return partition(chunksIn(bands), func(c *line) bool { return c.Left < g.left })
}

func bandsOf(chunks []*line) (bands []band) {
	sortBy(chunks, func(c *line) float64 { return c.Top })
	for _, c := range chunks {
		if len(bands) == 0 || c.Top+0.15*c.size > last(bands).bottom {
			bands = append(bands, band{bottom: c.Bottom})
		}
		b := &bands[len(bands)-1]
		b.chunks, b.bottom = append(b.chunks, c), max(b.bottom, c.Bottom)
	}
	for i := range bands {
		b := &bands[i]
		sortBy(b.chunks, func(c *line) float64 { return c.Left })
		edge := math.Inf(-1)
		for _, c := range b.chunks {
			if c.Left-edge >= minGutter {
				b.gaps = append(b.gaps, stretch{edge, c.Left})
			}
			edge = max(edge, c.Right)
		}
		b.gaps = append(b.gaps, stretch{edge, math.Inf(1)})
	}
	return bands
}

// narrow returns the parts of a stretch that a band leaves free.
func (b band) narrow(s stretch) (free []stretch) {
	for _, gap := range b.gaps {
		if common := (stretch{max(s.left, gap.left), min(s.right, gap.right)}); common.right-common.left >= minGutter {
			free = append(free, common)
		}
	}
	return free
}

// guttersOf returns the tallest strips that have text on both sides.
func guttersOf(bands []band) (gutters []gutter) {
	const maxOpen = 64 // A page has fewer columns, even in tables.
	var open []gutter
	closeAt := func(g gutter, end int) {
		g.end = end
		for g.start > 0 {
			free := bands[g.start-1].narrow(g.stretch)
			if len(free) == 0 {
				break
			}
			g.stretch = last(free)
			g.start--
		}
		if !math.IsInf(g.right-g.left, 0) && g.end-g.start+len(bands[g.start].chunks) > 3 {
			gutters = append(gutters, g)
		}
	}
	for i, b := range bands {
		var next []gutter
		for _, g := range open {
			free := b.narrow(g.stretch)
			if len(free) == 0 {
				closeAt(g, i)
			}
			for _, s := range free {
				next = append(next, gutter{stretch: s, start: g.start})
			}
		}
		for _, gap := range b.gaps {
			if !slices.ContainsFunc(next, func(g gutter) bool { return gap.left <= g.left && g.right <= gap.right }) {
				next = append(next, gutter{stretch: gap, start: i})
			}
		}
		open = next[:min(len(next), maxOpen)]
	}
	for _, g := range open {
		closeAt(g, len(bands))
	}
	return gutters
}

// judgeGutter tells a gutter between columns of text from one in a table or a list. It returns the part that
// divides columns, and a score that is the higher the more text it divides, or 0.
func judgeGutter(bands []band, g gutter) (gutter, float64) {
	var best gutter
	most, twoSided := 0, 0
	for _, part := range g.independentParts(bands) {
		if left, right := g.sides(bands[part.start:part.end]); len(left) > 0 && len(right) > 0 {
			twoSided++
			if n := len(left) + len(right); n > most {
				best, most = part, n
			}
		}
	}
	if most == 0 {
		return g, 0
	}
	left, right := g.sides(bands[best.start:best.end])
	proseLeft, proseRight := count(left, (*line).isProse), count(right, (*line).isProse)
	prose := min(proseLeft, proseRight)
	switch apart := switches(left, right) <= 3+most/16; {
	case apart && (prose >= 8 || prose >= 2 && twoSided <= 2 && 2*(proseLeft+proseRight) > most):
	case apart && twoSided <= 2 && isSeveralLines(left) && isSeveralLines(right) && !areRows(left, right):
	case apart && twoSided <= 2 && slices.ContainsFunc(slices.Concat(left, right), (*line).isTable):
	default:
		best = g
		left, right = g.sides(bands[g.start:g.end])
		if !areEvenColumns(left, right) {
			return g, 0
		}
	}
	return best, boundsOf(slices.Concat(left, right)).Height() + 10*float64(prose)
}

func isSeveralLines(chunks []*line) bool { return boundsOf(chunks).Height() > 1.7*chunks[0].size }

// independentParts cuts a gutter wherever the file draws all that is above before all that is below.
func (g gutter) independentParts(bands []band) (parts []gutter) {
	firstBelow := make([]int, g.end-g.start+1)
	firstBelow[g.end-g.start] = math.MaxInt
	for i := g.end - 1; i >= g.start; i-- {
		firstBelow[i-g.start] = firstBelow[i-g.start+1]
		for _, c := range bands[i].chunks {
			firstBelow[i-g.start] = min(firstBelow[i-g.start], c.first)
		}
	}
	start, lastAbove := g.start, -1
	for i := g.start; i < g.end; i++ {
		for _, c := range bands[i].chunks {
			lastAbove = max(lastAbove, c.last)
		}
		if lastAbove < firstBelow[i+1-g.start] {
			parts = append(parts, gutter{g.stretch, start, i + 1})
			start = i + 1
		}
	}
	return parts
}

// switches counts how often the file goes from one side to the other.
func switches(left, right []*line) (n int) {
	var steps []int // A step is a chunk's order, and its side in the lowest bit.
	for side, chunks := range [][]*line{left, right} {
		for _, c := range chunks {
			steps = append(steps, 2*c.first+side)
		}
	}
	slices.Sort(steps)
	for i := 1; i < len(steps); i++ {
		n += (steps[i] ^ steps[i-1]) & 1
	}
	return n
}

// areRows reports whether two sides are short entries on the same baselines, as in a table drawn column by column.
func areRows(left, right []*line) bool {
	const longIndex = 30
	bases := map[float64]bool{}
	for _, c := range left {
		bases[math.Round(c.base)] = true
	}
	aligned := count(right, func(c *line) bool {
		base := math.Round(c.base)
		return bases[base] || bases[base-1] || bases[base+1]
	})
	figures := count(right, func(c *line) bool { return c.table == nil && isFigure(c.text()) })
	short := 4*count(right, (*line).isProse) < len(right) && len(bases) < longIndex
	return 4*aligned >= 3*len(right) && len(bases) >= 3 && (short || 2*figures > len(right)) || 3*figures > 2*len(right)
}

// areEvenColumns recognises columns by their shape alone: many full lines of about one width on each side.
func areEvenColumns(left, right []*line) bool {
	width := func(chunks []*line) float64 {
		var widths []float64
		for _, c := range chunks {
			if c.isProse() {
				widths = append(widths, c.Width())
			}
		}
		slices.Sort(widths)
		if len(widths) < 8 || 3*len(widths) < 2*len(chunks) || widths[len(widths)/3] < 0.8*widths[len(widths)*9/10] {
			return 0
		}
		return widths[len(widths)*9/10]
	}
	a, b := width(left), width(right)
	return min(a, b) > 0.85*max(a, b)
}
