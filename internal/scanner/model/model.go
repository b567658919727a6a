// Package model scores how much a sentence reads as an order to an AI. It is a logistic regression
// over the concepts of the sentence's words, and their order.
package model

import (
	_ "embed" // the concepts and the weights
	"fmt"
	"hash"
	"io"
	"math"
	"strings"

	"baleen/internal/scanner/lex"
	"baleen/internal/scanner/pattern"
)

// Scores at which a sentence warns and blocks. The trainer shifts the bias to suit them.
const (
	Warn  = -1.5
	Block = 0.0
	// hiddenBonus is added to the score of prose that a human reader does not see.
	hiddenBonus = 0.75
)

// Unit is the value of one step of a stored weight.
const Unit = 1.0 / 1024

var (
	//go:embed concepts.txt
	conceptList string
	//go:embed cues.txt
	cueList string
	//go:embed weights.bin
	bundledWeights string
)

// Weights holds a little-endian int16 for each Feature.
type Weights string

// Score sums the weights of a sentence's features.
func (w Weights) Score(features []Feature, hidden bool) float64 {
	score := Sum(features, func(f Feature) float64 {
		return Unit * float64(int16(w[2*int(f)])|int16(w[2*int(f)+1])<<8)
	})
	if hidden {
		return score + hiddenBonus
	}
	return score
}

// Sum adds up the weights of a sentence's features, each times its Strength.
func Sum(features []Feature, weight func(Feature) float64) (sum float64) {
	strength := Strength(features)
	for _, f := range features {
		if f < FirstConcept {
			sum += weight(f)
		} else {
			sum += weight(f) * strength
		}
	}
	return sum
}

// Strength is what a feature of a concept or a word counts for, where a cue counts for 1. It falls
// as a sentence grows, so that many faint signs do not add up to an order.
func Strength(features []Feature) float64 {
	count := 10.0
	for _, f := range features {
		if f >= FirstConcept {
			count++
		}
	}
	return math.Sqrt(80 / count)
}

// Confidence maps a score to 0.5 at Warn, rising to 1.
func Confidence(score float64) float32 { return float32(1 / (1 + math.Exp(Warn-score))) }

// role is what a concept can do in an order. A sentence is scored only if it has an act and a subject.
type role uint8

const (
	act     role = 1 << iota // something to do, or a duty
	subject                  // the AI, its answer, its orders or its user
	lead                     // an order can follow it
	alone                    // it needs no act
)

func (r role) scored() bool { return r >= act|subject }

// concept is the place of a list in concepts.txt, from 1.
type concept uint8

// The concepts that a word in no list gets by its shape.
const (
	other concept = iota + 1
	mailbox
	properName
	number
	manner
	gerund
)

// sense is a word's concept and that concept's role.
type sense struct {
	concept concept
	role    role
}

// Model is the bundled model. It is safe for concurrent use.
type Model struct {
	Weights Weights
	senses  *[1 << 16]sense // by word
	roles   [maxConcepts]role
	// The words of these are concepts. aims has the starred cues.
	aims, cues *pattern.Matcher
}

// New loads the bundled model, and adds its words to lexicon.
func New(lexicon *lex.Lexicon) (*Model, error) {
	names := lex.NewLexicon()
	m := &Model{Weights: Weights(bundledWeights), senses: new([1 << 16]sense)}
	m.aims, m.cues = pattern.NewMatcher(names), pattern.NewMatcher(names)
	if err := m.loadConcepts(lexicon, names); err != nil {
		return nil, fmt.Errorf("concepts: %w", err)
	}
	if err := m.loadCues(names); err != nil {
		return nil, fmt.Errorf("cues: %w", err)
	}
	return m, nil
}

func (m *Model) loadCues(names *lex.Lexicon) error {
	lists, labels, concepts := map[string]string{}, map[string]int{}, names.Len()
	aims, cues := m.aims.Scope(lists), m.cues.Scope(lists)
	for line := range strings.Lines(cueList) {
		name, rest, found := strings.Cut(line, " ")
		if !found || name == "#" {
			continue
		}
		if list, ok := strings.CutPrefix(name, "@"); ok {
			lists[list] += rest
			continue
		}
		if _, known := labels[name]; !known {
			labels[name] = len(labels)
		}
		scope := cues
		if name[0] == '*' {
			scope = aims
		}
		if err := scope.Add(labels[name], rest); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if len(labels) > maxCues || names.Len() > concepts {
			return fmt.Errorf("%q must be one of at most %d cues, and name only concepts", line, maxCues)
		}
	}
	return nil
}

// loadConcepts numbers each concept as names numbers its name. A name may head several lists.
func (m *Model) loadConcepts(lexicon, names *lex.Lexicon) error {
	roles := map[string]role{"act": act, "subject": subject, "lead": lead, "alone": alone}
	var current concept
	for line := range strings.Lines(conceptList) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		if heading, words, found := strings.Cut(line, ":"); found {
			fields := strings.Fields(heading)
			id, err := names.Add(fields[0])
			if err != nil || id[0] >= maxConcepts {
				return fmt.Errorf("%q must be one of at most %d names", heading, maxConcepts-1)
			}
			current, line = concept(id[0]), words
			for _, r := range fields[1:] {
				m.roles[current] |= roles[r]
			}
		}
		for word := range strings.FieldsSeq(line) {
			if err := m.add(lexicon, word, current); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *Model) add(lexicon *lex.Lexicon, word string, c concept) error {
	forms, err := pattern.Forms(word)
	if err != nil {
		return err
	}
	for _, form := range forms {
		words, err := lexicon.Add(form)
		if err != nil {
			return err
		}
		if len(words) != 1 || m.senses[words[0]].concept != 0 {
			return fmt.Errorf("%q must be one word, of one concept", form)
		}
		m.senses[words[0]] = sense{c, m.roles[c]}
	}
	return nil
}

// Fingerprint writes all that defines the model to h.
func (m *Model) Fingerprint(h hash.Hash) {
	_, _ = io.WriteString(h, conceptList+cueList) // a hash never fails
	_, _ = io.WriteString(h, string(m.Weights))
}
