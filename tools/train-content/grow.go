package main

import (
	"math/rand/v2"

	"baleen/pkg/extract/model"
)

// sums holds the first two derivatives of the loss of some blocks.
type sums struct{ gradient, curvature float32 }

func (s *sums) add(other sums) {
	s.gradient += other.gradient
	s.curvature += other.curvature
}

func (s sums) minus(other sums) sums {
	return sums{s.gradient - other.gradient, s.curvature - other.curvature}
}

func (s sums) gain() float32 { return s.gradient * s.gradient / (s.curvature + leafDamping) }

func (s sums) importance() float32 { return max(s.gradient, -s.gradient) + s.curvature/2 }

// row is a block drawn for one tree.
type row struct {
	index, leaf int32
	sums
}

// histogram sums up the rows of each leaf by their level in one column.
type histogram [1 << (model.Depth - 1)][model.Levels]sums

// grower chooses the questions of a tree.
type grower struct {
	*table

	rows, moved []row
	histograms  []histogram
}

// draw picks about treeRows rows, each with a chance that follows its error.
func (g *grower) draw(losses []sums, random *rand.Rand) {
	var total float32
	for _, loss := range losses {
		total += loss.importance()
	}
	g.rows = g.rows[:0]
	scale, due := treeRows/total, random.Float32()
	for i, loss := range losses {
		chance := min(loss.importance()*scale, 1)
		due += chance
		if due >= 1 {
			due--
			g.rows = append(g.rows, row{index: int32(i), sums: sums{loss.gradient / chance, loss.curvature / chance}})
		}
	}
}

// grow asks, at each depth, the question about one of the columns that gains most in all the leaves so far.
func (g *grower) grow(tree *model.Tree, columns []int) {
	if g.histograms == nil {
		g.histograms = make([]histogram, len(columns))
	}
	g.moved = append(g.moved[:0], g.rows...)
	var movedUp bool
	for depth := range model.Depth {
		best := float32(-1)
		for i, column := range columns {
			h := &g.histograms[i]
			h.divide(depth, g.moved, movedUp, g.columns[column*g.stride:][:g.stride])
			if above, gain := h.bestSplit(depth); gain > best {
				best = gain
				tree.Column[depth], tree.Above[depth] = uint8(column), above
			}
		}
		movedUp = g.descend(tree, depth)
	}
}

// descend sends the rows down by one question. It lists the smaller side in g.moved, with the leaves
// that they came from, and reports whether that side is the one above.
func (g *grower) descend(tree *model.Tree, depth int) (movedUp bool) {
	values := g.columns[int(tree.Column[depth])*g.stride:]
	var above int32
	for i := range g.rows {
		// The sign of the difference, as a branch here would often be mispredicted.
		isAbove := int32(uint32(int32(tree.Above[depth])-int32(values[g.rows[i].index])) >> 31)
		g.rows[i].leaf |= isAbove << depth
		above += isAbove
	}
	movedUp = 2*int(above) < len(g.rows)
	g.moved = g.moved[:0]
	for _, r := range g.rows {
		if (r.leaf>>depth == 1) == movedUp {
			r.leaf &^= 1 << depth
			g.moved = append(g.moved, r)
		}
	}
	return movedUp
}

// divide makes the histogram that of the given depth. It counts the smaller side, and subtracts for the other.
func (h *histogram) divide(depth int, moved []row, movedUp bool, values []uint8) {
	half := 1 << depth >> 1
	counted := h[half : 1<<depth]
	clear(counted)
	for _, r := range moved {
		counted[r.leaf][values[r.index]%model.Levels].add(r.sums)
	}
	for leaf := range half {
		for level, part := range &counted[leaf] {
			rest := h[leaf][level].minus(part)
			if !movedUp {
				rest, part = part, rest
			}
			h[leaf][level], counted[leaf][level] = rest, part
		}
	}
}

func (h *histogram) bestSplit(depth int) (above uint8, best float32) {
	var gains [model.Levels]float32
	for leaf := range 1 << depth {
		var whole, below sums
		for _, bin := range &h[leaf] {
			whole.add(bin)
		}
		gain := whole.gain()
		for level, bin := range &h[leaf] {
			if bin.curvature != 0 {
				below.add(bin)
				gain = below.gain() + whole.minus(below).gain()
			}
			gains[level] += gain
		}
	}
	for level, gain := range gains {
		if gain > best {
			above, best = uint8(level), gain
		}
	}
	return above, best
}
