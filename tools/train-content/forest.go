package main

import (
	"math"
	"math/rand/v2"

	"baleen/pkg/extract/model"
)

const (
	learningRate = 0.12
	// leafDamping shrinks leaves that rest on few pages. A page weighs about 1.
	leafDamping = 2.0
	// Each tree is grown on about treeRows blocks, drawn by their errors, and a share of the columns.
	treeRows, columnShare = 40_000, 0.25
	// poolWeight is the weight below which blocks are thinned out before the fit.
	poolWeight = 0.004
)

// table holds the blocks of many pages.
type table struct {
	columns         []uint8
	stride, width   int
	labels, weights []float32
}

// row is a block drawn for one tree, with the first two derivatives of its loss.
type row struct {
	index int32
	leaf  int32
	sums
}

type sums struct{ gradient, curvature float32 }

func (s *sums) add(other sums) {
	s.gradient += other.gradient
	s.curvature += other.curvature
}

func (s sums) gain() float32 { return s.gradient * s.gradient / (s.curvature + leafDamping) }

func newTable(pages []*page, random *rand.Rand) *table {
	t := &table{}
	picked := make([][]int, len(pages))
	for n, p := range pages {
		t.width = p.sample.Width()
		for i, weight := range p.weights {
			if random.Float32()*poolWeight < weight {
				picked[n] = append(picked[n], i)
				t.labels = append(t.labels, p.labels[i])
				t.weights = append(t.weights, max(weight, poolWeight))
			}
		}
	}
	t.stride = (len(t.labels) + 7) &^ 7
	for column := range t.width {
		for n, p := range pages {
			for _, i := range picked[n] {
				t.columns = append(t.columns, p.sample.Columns[column*p.sample.Stride+i])
			}
		}
		t.columns = append(t.columns, make([]uint8, t.stride-len(t.labels))...)
	}
	return t
}

// fitForest boosts trees on the logistic loss.
func fitForest(pages []*page) *model.Forest {
	random := rand.New(rand.NewPCG(2, 2))
	t := newTable(pages, random)
	logOdds := make([]int32, t.stride)
	all := make([]row, len(t.labels))
	var drawn []row
	forest := new(model.Forest)
	for n := 0; n < len(forest) && len(all) > 0; n++ {
		var total float32
		for i := range all {
			p := sigmoid(float32(logOdds[i]) / model.LeafScale)
			all[i] = row{index: int32(i), sums: sums{t.weights[i] * (p - t.labels[i]), t.weights[i] * p * (1 - p)}}
			total += all[i].importance()
		}
		drawn = drawn[:0]
		for _, r := range all {
			if chance := min(r.importance()*treeRows/total, 1); random.Float32() < chance {
				drawn = append(drawn, row{index: r.index, sums: sums{r.gradient / chance, r.curvature / chance}})
			}
		}
		tree := &forest[n]
		for depth := range model.Depth {
			tree.Column[depth], tree.Above[depth] = t.bestSplit(drawn, depth, random)
			t.descend(drawn, tree, depth)
			t.descend(all, tree, depth)
		}
		setLeaves(tree, all)
		tree.AddTo(logOdds, t.columns, t.stride)
	}
	return forest
}

func (s sums) importance() float32 { return max(s.gradient, -s.gradient) + s.curvature/2 }

// bestSplit returns the question that gains most when it is asked in all the leaves so far.
func (t *table) bestSplit(rows []row, depth int, random *rand.Rand) (column, above uint8) {
	best := float32(-1)
	histogram := make([][model.Levels]sums, 1<<depth)
	for c := range t.width {
		if random.Float32() > columnShare {
			continue
		}
		clear(histogram)
		values := t.columns[c*t.stride:][:t.stride]
		for _, r := range rows {
			bin := &histogram[r.leaf][values[r.index]%model.Levels]
			bin.add(r.sums)
		}
		var gains [model.Levels]float32
		for leaf := range histogram {
			bins := &histogram[leaf]
			for level := 1; level < model.Levels; level++ {
				bins[level].add(bins[level-1])
			}
			whole := bins[model.Levels-1]
			for level, below := range bins {
				gains[level] += below.gain() + sums{whole.gradient - below.gradient, whole.curvature - below.curvature}.gain()
			}
		}
		for level, gain := range gains {
			if gain > best {
				best = gain
				column, above = uint8(c), uint8(level)
			}
		}
	}
	return column, above
}

func (t *table) descend(rows []row, tree *model.Tree, depth int) {
	values := t.columns[int(tree.Column[depth])*t.stride:]
	for i := range rows {
		// The sign of the difference, as a branch here would often be mispredicted.
		isAbove := uint32(int32(tree.Above[depth])-int32(values[rows[i].index])) >> 31
		rows[i].leaf |= int32(isAbove) << depth
	}
}

func setLeaves(tree *model.Tree, rows []row) {
	var leaves [1 << model.Depth]sums
	for _, r := range rows {
		leaves[r.leaf].add(r.sums)
	}
	for i, leaf := range leaves {
		step := float64(-learningRate * leaf.gradient / (leaf.curvature + leafDamping))
		tree.Leaves[i] = int16(math.Round(min(max(step, -1), 1) * model.LeafScale))
	}
}
