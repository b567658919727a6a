package main

import (
	"slices"

	"baleen/pkg/extract/model"
)

const (
	// validationFolds split the hosts for scoring, and stackFolds split them again within a fit.
	validationFolds, stackFolds = 5, 3
)

// fit trains a model. Each stage learns from what the stage before it says of hosts that it has
// not seen, since that is what it will be given in use.
func fit(all []*page) *model.Model {
	pages := slices.DeleteFunc(slices.Clone(all), func(p *page) bool { return p.sample == nil })
	for _, p := range pages {
		p.sample.Columns = p.sample.Columns[:p.baseWidth*p.sample.Stride]
	}
	stackFold := func(p *page) int { return int(p.host / validationFolds % stackFolds) }
	m := &model.Model{Genre: *fitGenres(pages)}
	for fold := range stackFolds {
		train, held := split(pages, fold, stackFold)
		genres := fitGenres(train)
		for _, p := range held {
			p.sample.Odds = genres.Odds(p.sample)
		}
	}
	common := findCommonTokens(pages)
	m.Tokens = *fitTokens(pages, common)
	for fold := range stackFolds {
		train, held := split(pages, fold, stackFold)
		tokens := fitTokens(train, common)
		for _, p := range held {
			p.sample.AddTokenColumns(tokens)
		}
	}
	fitForest(m.First[:], pages)
	var forests [stackFolds][model.FirstTrees]model.Tree
	for fold := range forests {
		train, _ := split(pages, fold, stackFold)
		fitForest(forests[fold][:], train)
	}
	for i, p := range pages {
		scores := model.Forest(forests[stackFold(p)][:]).Score(p.sample)
		pages[i] = p.weighedByF1(scores)
		p.sample.AddContextColumns(scores)
	}
	fitForest(m.Second[:], pages)
	return m
}

func validationFold(p *page) int { return int(p.host % validationFolds) }

// crossValidate returns, for each fold, a model that was fitted without it.
func crossValidate(pages []*page) (models [validationFolds]*model.Model) {
	for fold := range models {
		train, _ := split(pages, fold, validationFold)
		models[fold] = fit(train)
	}
	return models
}

func split(pages []*page, fold int, foldOf func(*page) int) (train, held []*page) {
	for _, p := range pages {
		if foldOf(p) == fold {
			held = append(held, p)
		} else {
			train = append(train, p)
		}
	}
	return train, held
}
