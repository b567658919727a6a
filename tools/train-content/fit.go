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
	m := &model.Model{Names: *fitWeights(pages, true), Words: *fitWeights(pages, false)}
	for fold := range stackFolds {
		train, held := split(pages, fold, stackFold)
		names, words := fitWeights(train, true), fitWeights(train, false)
		for _, p := range held {
			p.sample.AddTokenColumns(names, words)
		}
	}
	m.First = *fitForest(pages)
	var forests [stackFolds]*model.Forest
	for fold := range forests {
		train, _ := split(pages, fold, stackFold)
		forests[fold] = fitForest(train)
	}
	for _, p := range pages {
		p.sample.AddContextColumns(forests[stackFold(p)].Score(p.sample))
	}
	m.Second = *fitForest(pages)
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
