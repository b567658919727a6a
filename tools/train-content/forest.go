package main

import (
	"math"
	"math/rand/v2"

	"baleen/pkg/extract/model"
)

const (
	// totalRate is a forest's learning rate times its size.
	totalRate = 20
	// leafDamping shrinks leaves that rest on few pages. A page weighs about 1.
	leafDamping = 1.0
	// Each tree is grown on about treeRows blocks, drawn by their errors, and one in columnShare of the columns.
	treeRows, columnShare = 24_000, 4
	// poolWeight is the weight below which blocks are thinned out before the fit.
	poolWeight = 0.004
)

// table holds the blocks of many pages.
type table struct {
	columns         []uint8
	stride, width   int
	labels, weights []float32
}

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
	t.columns = make([]uint8, t.width*t.stride)
	first := 0
	for n, p := range pages {
		for column := range t.width {
			from, to := p.sample.Columns[column*p.sample.Stride:], t.columns[column*t.stride+first:]
			for row, i := range picked[n] {
				to[row] = from[i]
			}
		}
		first += len(picked[n])
	}
	return t
}

// fitForest boosts trees on the logistic loss.
func fitForest(forest model.Forest, pages []*page) {
	random := rand.New(rand.NewPCG(2, 2))
	t := newTable(pages, random)
	rate := totalRate / float32(len(forest))
	logOdds, leaves := make([]int32, t.stride), make([]int32, t.stride)
	losses := make([]sums, len(t.labels))
	g := grower{table: t}
	for n := 0; n < len(forest) && len(losses) > 0; n++ {
		for i := range losses {
			p := sigmoid(float32(logOdds[i]) / model.LeafScale)
			losses[i] = sums{t.weights[i] * (p - t.labels[i]), t.weights[i] * p * (1 - p)}
		}
		tree := &forest[n]
		g.draw(losses, random)
		g.grow(tree, random.Perm(t.width)[:t.width/columnShare])
		t.findLeaves(*tree, leaves)
		setLeaves(tree, leaves, losses, rate)
		for i, leaf := range leaves {
			logOdds[i] += int32(tree.Leaves[leaf])
		}
	}
}

// findLeaves fills in the leaf that each row reaches.
func (t *table) findLeaves(tree model.Tree, leaves []int32) {
	for i := range tree.Leaves {
		tree.Leaves[i] = int16(i)
	}
	clear(leaves)
	tree.AddTo(leaves, t.columns, t.stride)
}

func setLeaves(tree *model.Tree, leaves []int32, losses []sums, rate float32) {
	var totals [1 << model.Depth]sums
	for i, loss := range losses {
		totals[leaves[i]].add(loss)
	}
	for i, total := range totals {
		step := float64(-rate * total.gradient / (total.curvature + leafDamping))
		tree.Leaves[i] = int16(math.Round(min(max(step, -1), 1) * model.LeafScale))
	}
}
