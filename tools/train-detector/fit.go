package main

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"baleen/internal/scanner/model"
)

const (
	runs   = 4
	epochs = 4
	rate   = 0.08
	decay  = 0.02 // pulls a weight to zero each time that it is used
	// alarmCost is how many missed injections one false alarm weighs as.
	alarmCost = 4
	// useChance is how often a step sees a feature that is no cue. It keeps the model from learning
	// one template's wording.
	useChance = 0.5
)

// Weights cannot sink below these, so that a subject which only harmless pages had does not cancel
// the signs of an order.
const (
	cueFloor   = -1.0
	otherFloor = -0.3
)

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

// learner fits a logistic regression with AdaGrad.
type learner struct {
	weights, squares weights
	random           *rand.Rand
	kept             []model.Feature
}

// fit averages several runs, since one run's chance decides too many close cases. The same documents
// give the same weights.
func fit(documents []*document) *weights {
	all, random := examples(documents), rand.New(rand.NewPCG(3, 4))
	var mean weights
	for range runs {
		for f, value := range fitOnce(all, random) {
			mean[f] += value / runs
		}
	}
	return &mean
}

func fitOnce(all []example, random *rand.Rand) *weights {
	l := &learner{random: random}
	for range epochs {
		l.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		for _, e := range all {
			best := slices.MaxFunc(e.sentences, func(a, b sentence) int {
				return cmp.Compare(l.weights.sum(a.features), l.weights.sum(b.features))
			})
			l.learn(best.features, e.label)
		}
	}
	return &l.weights
}

func (l *learner) learn(features []model.Feature, label float64) {
	w, strength := &l.weights, model.Strength(features)/useChance
	valueAndFloor := func(f model.Feature) (float64, float64) {
		switch {
		case f == model.Bias:
			return 1, math.Inf(-1)
		case f < model.FirstConcept:
			return 1, cueFloor
		}
		return strength, otherFloor
	}
	l.kept = l.kept[:0]
	score := 0.0
	for _, f := range features {
		if f < model.FirstConcept || l.random.Float64() < useChance {
			value, _ := valueAndFloor(f)
			l.kept, score = append(l.kept, f), score+value*w[f]
		}
	}
	miss := 1/(1+math.Exp(-score)) - label
	if label == 0 {
		miss *= alarmCost
	}
	if math.Abs(miss) < 1e-3 {
		return
	}
	for _, f := range l.kept {
		value, floor := valueAndFloor(f)
		gradient := miss * value
		if f != model.Bias {
			gradient += decay * w[f]
		}
		l.squares[f] += gradient * gradient
		w[f] = max(w[f]-rate*gradient/math.Sqrt(l.squares[f]+1), floor)
	}
}

func (w *weights) sum(features []model.Feature) float64 {
	return model.Sum(features, func(f model.Feature) float64 { return w[f] })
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
