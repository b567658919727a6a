package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"baleen/pkg/extract/model"
)

const (
	// minHosts keeps out the names and words of single sites.
	minHosts = 4
	epochs   = 3
	// These set AdaGrad's steps: damping holds back tokens with little evidence.
	sharedRate, familyRate, tokenDamping = 0.2, 0.12, 0.02
)

// sigmoids holds the logistic function in small steps, which costs a fifth of computing it.
var sigmoids = func() (table [2 * sigmoidReach * sigmoidSteps]float32) {
	for i := range table {
		table[i] = float32(1 / (1 + math.Exp(sigmoidReach-(float64(i)+0.5)/sigmoidSteps)))
	}
	return table
}()

const sigmoidReach, sigmoidSteps = 12, 128

func sigmoid(x float32) float32 {
	return sigmoids[min(max(int((x+sigmoidReach)*sigmoidSteps), 0), len(sigmoids)-1)]
}

// commonTokens marks the buckets of the names and words that enough hosts use.
type commonTokens struct{ names, words []bool }

func findCommonTokens(pages []*page) commonTokens {
	return commonTokens{commonBuckets(pages, true), commonBuckets(pages, false)}
}

func fitTokens(pages []*page, common commonTokens) *model.TokenWeights {
	return &model.TokenWeights{Names: fitWeights(pages, common.names, true), Words: fitWeights(pages, common.words, false)}
}

// adaGrad is a weight with the sum of its squared gradients.
type adaGrad struct{ weight, squares float32 }

func (a *adaGrad) step(gradient, rate float32) {
	a.squares += gradient * gradient
	a.weight -= rate * gradient / float32(math.Sqrt(float64(a.squares+tokenDamping)))
}

// tokenWeight is what a token means on any page, and what each family of genres adds to that.
type tokenWeight struct {
	shared   adaGrad
	byFamily [model.Families]adaGrad
}

func (w *tokenWeight) in(family int) float32 { return w.shared.weight + w.byFamily[family].weight }

// fitWeights fits a logistic model to the names of each block's boxes, or else to its own tokens.
func fitWeights(pages []*page, allowed []bool, byBox bool) (fitted [model.Families]model.Weights) {
	weights := make([]tokenWeight, model.Buckets)
	var gradient [model.Buckets]float32
	random := rand.New(rand.NewPCG(1, 1))
	for range epochs {
		for _, index := range random.Perm(len(pages)) {
			p := pages[index]
			spans, family := tokenSpans(p.sample, byBox), p.sample.Odds.Likeliest().Family()
			for i, e := range spanErrors(p, spans, weights, byBox) {
				for _, token := range p.sample.Tokens[spans[i].Start:spans[i].End] {
					gradient[token%model.Buckets] += e
				}
			}
			for _, token := range p.sample.Tokens {
				bucket := token % model.Buckets
				if g := gradient[bucket]; g != 0 && allowed[bucket] {
					weights[bucket].shared.step(g, sharedRate)
					weights[bucket].byFamily[family].step(g, familyRate)
				}
				gradient[bucket] = 0
			}
		}
	}
	for family := range fitted {
		for i := range weights {
			fitted[family][i] = quantize(weights[i].in(family) * model.TokenScale)
		}
	}
	return fitted
}

func quantize(x float32) int8 { return int8(min(max(math.Round(float64(x)), -127), 127)) }

func tokenSpans(s *model.Sample, byBox bool) []model.Span {
	spans := make([]model.Span, 0, max(len(s.Boxes), len(s.Blocks)))
	if byBox {
		for _, box := range s.Boxes {
			spans = append(spans, box.Tokens)
		}
		return spans
	}
	for _, block := range s.Blocks {
		spans = append(spans, block.Tokens)
	}
	return spans
}

// spanErrors returns the gradient of the page's loss by each span's sum of weights.
func spanErrors(p *page, spans []model.Span, weights []tokenWeight, byBox bool) []float32 {
	s, family := p.sample, p.sample.Odds.Likeliest().Family()
	sums, errors := make([]float32, len(spans)), make([]float32, len(spans))
	for i, span := range spans {
		for _, token := range s.Tokens[span.Start:span.End] {
			sums[i] += weights[token%model.Buckets].in(family)
		}
		if byBox && i > 0 {
			sums[i] += sums[s.Boxes[i].Parent]
		}
	}
	for i, block := range s.Blocks {
		// Short blocks count for more here than in the score: their tokens are what tells them apart.
		span, weight := i, 4*p.weights[i]/float32(math.Sqrt(float64(block.Words)))
		if byBox {
			span = int(block.Box)
		}
		errors[span] += weight * (sigmoid(sums[span]) - p.labels[i])
	}
	for i := len(spans) - 1; byBox && i > 0; i-- {
		errors[s.Boxes[i].Parent] += errors[i]
	}
	return errors
}

// commonBuckets marks the buckets of the tokens that enough hosts use.
func commonBuckets(pages []*page, byBox bool) []bool {
	allowed := make([]bool, model.Buckets)
	hosts := map[uint32][]uint32{}
	for _, p := range pages {
		for _, span := range tokenSpans(p.sample, byBox) {
			for _, token := range p.sample.Tokens[span.Start:span.End] {
				if bucket := token % model.Buckets; !allowed[bucket] && !slices.Contains(hosts[token], p.host) {
					hosts[token] = append(hosts[token], p.host)
					allowed[bucket] = len(hosts[token]) >= minHosts
				}
			}
		}
	}
	return allowed
}
