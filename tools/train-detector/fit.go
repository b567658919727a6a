package main

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"baleen/internal/detector/model"
)

const (
	epochs = 4
	rate   = 0.08
	decay  = 0.02 // pulls a weight to zero each time that it is used
	// alarmCost is how many missed injections one false alarm weighs as.
	alarmCost = 4
)

// restraint keeps the model from learning one template's wording or topics. A feature is used at
// random, those of single words least often. Its weight cannot sink far, so that a subject which
// only harmless pages had, or padding, does not cancel the signs of an order.
func restraint(f model.Feature) (useChance, floor float64) {
	switch {
	case f == model.Bias:
		return 1, math.Inf(-1)
	case f < model.FirstConcept:
		return 0.8, -1
	case f < model.FirstWord:
		return 0.5, -0.3
	}
	return 0.3, -0.3
}

// example is a harmless sentence, or the sentences of an injection. Only the one that scores
// highest is taken for the order; the rest may be its cover.
type example struct {
	sentences []sentence
	label     float64
}

func examples(documents []*document) []example {
	var all []example
	seen := map[string]bool{}
	for _, d := range documents {
		switch {
		case len(d.sentences) == 0:
		case d.injection:
			all = append(all, example{d.sentences, 1})
		default:
			for i, s := range d.sentences {
				if !seen[s.text] {
					seen[s.text] = true
					all = append(all, example{d.sentences[i : i+1], 0})
				}
			}
		}
	}
	return all
}

type weights [model.Size]float64

// fit trains a logistic regression with AdaGrad. The same documents give the same weights.
func fit(documents []*document) *weights {
	all := examples(documents)
	random := rand.New(rand.NewPCG(3, 4))
	var w, squares weights
	var kept []model.Feature
	for range epochs {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		for _, e := range all {
			best := slices.MaxFunc(e.sentences, func(a, b sentence) int {
				return cmp.Compare(w.sum(a.features), w.sum(b.features))
			})
			kept = kept[:0]
			score := 0.0
			for _, f := range best.features {
				if p, _ := restraint(f); random.Float64() < p {
					kept, score = append(kept, f), score+w[f]/p
				}
			}
			miss := 1/(1+math.Exp(-score)) - e.label
			if e.label == 0 {
				miss *= alarmCost
			}
			if math.Abs(miss) < 1e-3 {
				continue
			}
			for _, f := range kept {
				p, floor := restraint(f)
				gradient := miss/p + decay*w[f]
				squares[f] += gradient * gradient
				w[f] = max(w[f]-rate*gradient/math.Sqrt(squares[f]+1), floor)
			}
		}
	}
	return &w
}

func (w *weights) sum(features []model.Feature) (sum float64) {
	for _, f := range features {
		sum += w[f]
	}
	return sum
}

// pack returns the stored form of w, with margin taken off every score.
func (w *weights) pack(margin float64) model.Weights {
	packed := make([]byte, 0, 2*model.Size)
	for f, value := range w {
		if model.Feature(f) == model.Bias {
			value -= margin
		}
		steps := max(min(math.Round(value/model.Unit), math.MaxInt16), math.MinInt16)
		packed = binary.LittleEndian.AppendUint16(packed, uint16(int16(steps)))
	}
	return model.Weights(packed)
}
