package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"baleen/pkg/extract/model"
)

const (
	// minHosts keeps out the names and words of single sites.
	minHosts = 5
	epochs   = 4
	// tokenRate and tokenDamping set AdaGrad's step: damping holds back tokens with little evidence.
	tokenRate, tokenDamping = 0.25, 0.02
)

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(float64(-x)))) }

// fitWeights fits a logistic model to the names of each block's boxes, or else to its own tokens.
func fitWeights(pages []*page, byBox bool) *model.Weights {
	allowed := commonBuckets(pages, byBox)
	var weights, squares, gradient [model.Buckets]float32
	random := rand.New(rand.NewPCG(1, 1))
	for range epochs {
		for _, index := range random.Perm(len(pages)) {
			p := pages[index]
			spans := tokenSpans(p.sample, byBox)
			for i, e := range spanErrors(p, spans, weights[:], byBox) {
				for _, token := range p.sample.Tokens[spans[i].Start:spans[i].End] {
					gradient[token%model.Buckets] += e
				}
			}
			for _, token := range p.sample.Tokens {
				bucket := token % model.Buckets
				if g := gradient[bucket]; g != 0 && allowed[bucket] {
					squares[bucket] += g * g
					weights[bucket] -= tokenRate * g / float32(math.Sqrt(float64(squares[bucket]+tokenDamping)))
				}
				gradient[bucket] = 0
			}
		}
	}
	var fitted model.Weights
	for i, w := range weights {
		fitted[i] = int8(min(max(math.Round(float64(w)*model.TokenScale), -127), 127))
	}
	return &fitted
}

func tokenSpans(s *model.Sample, byBox bool) []model.Span {
	var spans []model.Span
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
func spanErrors(p *page, spans []model.Span, weights []float32, byBox bool) []float32 {
	s := p.sample
	sums, errors := make([]float32, len(spans)), make([]float32, len(spans))
	for i, span := range spans {
		for _, token := range s.Tokens[span.Start:span.End] {
			sums[i] += weights[token%model.Buckets]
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
