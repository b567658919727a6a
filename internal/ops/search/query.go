package search

import (
	"slices"
	"strings"
)

const (
	// A query is a question if it starts with an opener and has at least minQuestionWords: "where clause" is none.
	minQuestionWords = 3
	openers          = "how what why when where which who can could should do does is are"
	// Openers and fillers are rare in a manual, so at full weight they would put any heading of an FAQ first.
	fillers = "i me my we you there did would a an the to of in on at for from with into by and or it its that this " +
		"these be been has have am was were our your own some any each every everything another other too so if than " +
		"then as about out up one only"
	fillerWeight = 0.1
)

// weights holds how much each term of a query counts.
type weights map[string]float64

func weighQuery(text string) weights {
	words := newAnalyzer()
	words.forQuery = true
	termsOf := func(text string) (terms []string) {
		words.terms(text, func(term string) { terms = append(terms, term) })
		return terms
	}
	terms := termsOf(text)
	var minor []string
	if len(terms) > 0 && len(strings.Fields(text)) >= minQuestionWords && slices.Contains(termsOf(openers), terms[0]) {
		minor = termsOf(openers + " " + fillers)
	}
	weighted := weights{}
	for _, term := range terms {
		weighted[term] = 1
		if slices.Contains(minor, term) {
			weighted[term] = fillerWeight
		}
	}
	return weighted
}
