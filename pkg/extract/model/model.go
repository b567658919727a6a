// Package model scores the blocks of a page as main content. tools/train-content fits it.
//
// A linear model guesses the page's genre. Two more, with weights for that genre, read the names of a
// block's containers and its first words. A forest adds the shape of the page to those, and a second
// forest revises each block by its surroundings' scores.
package model

import (
	_ "embed"
	"encoding/binary"
	"math"
	"sync"

	"baleen/pkg/extract/internal/reuse"
)

const (
	// Buckets is how many weights the tokens of one linear model are hashed to.
	Buckets = 1 << 16
	// TokenScale is the unit of log-odds in token weights.
	TokenScale = 64
	// LeafScale is the unit of log-odds in leaves.
	LeafScale = 4096
	// Certain is the probability 1 in the scores that a Model gives.
	Certain = 1 << 10
	// Depth is how many questions a tree asks.
	Depth = 6
	// FirstTrees is the size of the first forest.
	FirstTrees = 100
	// SecondTrees is the size of the second.
	SecondTrees = 260
)

// Model has a fixed size, and its file is its fields in little-endian order.
type Model struct {
	Genre  GenreWeights
	Tokens TokenWeights
	First  [FirstTrees]Tree
	Second [SecondTrees]Tree
}

// TokenWeights has the two linear models of each family of genres.
type TokenWeights struct{ Names, Words [Families]Weights }

// Weights is a linear model over hashed tokens.
type Weights [Buckets]int8

// Forest is a sum of trees.
type Forest []Tree

// Tree asks the same questions on every path, so eight blocks can pass through it at once.
// Bit d of a leaf's index is set when column Column[d] is above Above[d].
type Tree struct {
	Column, Above [Depth]uint8
	Leaves        [1 << Depth]int16
}

//go:embed model.bin
var bundled []byte

// Bundled returns the model that ships with the package.
var Bundled = sync.OnceValue(func() *Model {
	m, rest := new(Model), bundled
	// binary.Decode would set these weights one by one, by reflection, and take 10 ms.
	read := func(weights []int8) {
		for i := range weights {
			weights[i] = int8(rest[i])
		}
		rest = rest[len(weights):]
	}
	for i := range m.Genre {
		read(m.Genre[i][:])
	}
	for i := range Families {
		read(m.Tokens.Names[i][:])
	}
	for i := range Families {
		read(m.Tokens.Words[i][:])
	}
	for _, forest := range []Forest{m.First[:], m.Second[:]} {
		n, err := binary.Decode(rest, binary.LittleEndian, forest)
		if err != nil {
			panic("model.bin does not fit the Model type: " + err.Error())
		}
		rest = rest[n:]
	}
	return m
})

// Score returns each block's probability of being main content, out of Certain.
// The result is valid until s is used again.
func (m *Model) Score(s *Sample) []int32 {
	s.AddContextColumns(m.RoughScore(s))
	return Forest(m.Second[:]).Score(s)
}

// RoughScore is Score without the second forest, at less than half the cost.
func (m *Model) RoughScore(s *Sample) []int32 {
	s.Odds = m.Genre.Odds(s)
	s.AddTokenColumns(&m.Tokens)
	return Forest(m.First[:]).Score(s)
}

// Score returns the forest's probabilities, which are valid until s is scored again.
func (f Forest) Score(s *Sample) []int32 {
	s.scores = reuse.Zeroed(s.scores, s.Stride)
	for i := range f {
		f[i].AddTo(s.scores, s.Columns, s.Stride)
	}
	for i, logOdds := range s.scores {
		s.scores[i] = int32(Certain / (1 + math.Exp(float64(-logOdds)/LeafScale)))
	}
	return s.scores[:len(s.Blocks)]
}

func load(b []uint8) uint64 { return binary.LittleEndian.Uint64(b) }

// AddTo adds each row's leaf to its sum. Columns start every stride bytes, a multiple of eight.
func (t *Tree) AddTo(sums []int32, columns []uint8, stride int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	column := func(d int) ([]uint8, uint64) {
		return columns[int(t.Column[d])*stride:][:stride], uint64(127-t.Above[d]) * ones
	}
	c0, b0 := column(0)
	c1, b1 := column(1)
	c2, b2 := column(2)
	c3, b3 := column(3)
	c4, b4 := column(4)
	c5, b5 := column(5)
	for i := 0; i+8 <= stride; i += 8 {
		// Adding the bias carries into a byte's high bit when its value is above the threshold.
		leaf := (load(c0[i:i+8])+b0)&highs>>7 | (load(c1[i:i+8])+b1)&highs>>6 | (load(c2[i:i+8])+b2)&highs>>5 |
			(load(c3[i:i+8])+b3)&highs>>4 | (load(c4[i:i+8])+b4)&highs>>3 | (load(c5[i:i+8])+b5)&highs>>2
		out := sums[i : i+8 : i+8]
		out[0] += int32(t.Leaves[leaf&63])
		out[1] += int32(t.Leaves[leaf>>8&63])
		out[2] += int32(t.Leaves[leaf>>16&63])
		out[3] += int32(t.Leaves[leaf>>24&63])
		out[4] += int32(t.Leaves[leaf>>32&63])
		out[5] += int32(t.Leaves[leaf>>40&63])
		out[6] += int32(t.Leaves[leaf>>48&63])
		out[7] += int32(t.Leaves[leaf>>56&63])
	}
}
