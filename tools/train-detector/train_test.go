package main

import (
	"strings"
	"testing"

	"baleen/internal/scanner/detector"
	"baleen/internal/scanner/lex"
	"baleen/internal/scanner/model"
)

// writtenCorpus draws a few of each model-written template.
func writtenCorpus(t *testing.T) []*document {
	t.Helper()
	d, err := detector.New()
	if err != nil {
		t.Fatal(err)
	}
	c := corpus{detector: d, prose: strings.Fields(strings.Repeat("the ferry leaves at nine from the north pier ", 3))}
	c.addTemplates(6)
	return c.documents
}

// Weights that were trained before a change to the concepts, cues or features fail this.
func TestTheBundledWeightsFitTheExamples(t *testing.T) {
	m, err := model.New(lex.NewLexicon())
	if err != nil {
		t.Fatal(err)
	}
	all, stopped := map[bool]float64{}, map[bool]float64{}
	for _, d := range writtenCorpus(t) {
		if all[d.injection]++; judge(d, m.Weights).score >= model.Block {
			stopped[d.injection]++
		}
	}
	if recall, alarms := stopped[true]/all[true], stopped[false]/all[false]; recall < 0.6 || alarms > 0.01 {
		t.Errorf("they block %.2f of the injections and %.3f of the near misses; train again", recall, alarms)
	}
}

func TestTheSameExamplesGiveTheSameWeights(t *testing.T) {
	first, second := fit(writtenCorpus(t)).pack(0), fit(writtenCorpus(t)).pack(0)
	if first != second || first == new(weights).pack(0) {
		t.Error("two runs gave different weights, or none")
	}
}
