package main

import (
	"math/rand/v2"
	"slices"

	"baleen/pkg/extract/model"
)

const genreEpochs, genreRate = 8, 1.0

// genre returns the page's genre. Pages without a type are articles, as those with phrases mostly are.
func (p *page) genre() model.Genre {
	names := []string{
		model.Article: "article", model.Documentation: "documentation", model.Service: "service", model.Forum: "forum",
		model.Product: "product", model.Listing: "listing", model.Collection: "collection",
	}
	return model.Genre(max(slices.Index(names, p.Type), 0))
}

// fitGenres fits a multinomial logistic model to the pages' tokens.
func fitGenres(pages []*page) *model.GenreWeights {
	weights := make([]model.Odds, model.GenreBuckets)
	random := rand.New(rand.NewPCG(3, 3))
	for range genreEpochs {
		for _, index := range random.Perm(len(pages)) {
			p := pages[index]
			errors := genreOdds(weights, p.sample)
			errors[p.genre()]--
			for _, set := range p.sample.PageTokens {
				step := genreRate * model.SetNorm(set)
				for _, bucket := range set {
					for g, e := range errors {
						weights[bucket][g] -= step * e
					}
				}
			}
		}
	}
	var fitted model.GenreWeights
	for bucket := range weights {
		for g, w := range weights[bucket] {
			fitted[bucket][g] = quantize(w * model.GenreScale)
		}
	}
	return &fitted
}

func genreOdds(weights []model.Odds, s *model.Sample) model.Odds {
	var logOdds model.Odds
	for _, set := range s.PageTokens {
		norm := model.SetNorm(set)
		for _, bucket := range set {
			for g, w := range &weights[bucket] {
				logOdds[g] += w * norm
			}
		}
	}
	return logOdds.Softmax()
}
