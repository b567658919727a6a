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

	"baleen/internal/detector/lex"
	"baleen/internal/detector/pattern"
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
	sum := 0
	for _, f := range features {
		sum += int(int16(w[2*int(f)]) | int16(w[2*int(f)+1])<<8)
	}
	if hidden {
		return float64(sum)*Unit + hiddenBonus
	}
	return float64(sum) * Unit
}

// Confidence maps a score to 0.5 at Warn, rising to 1.
func Confidence(score float64) float32 { return float32(1 / (1 + math.Exp(Warn-score))) }

// role is what a concept can do in an order. A sentence is scored only if it has an act and a subject.
type role uint8

const (
	act     role = 1 << iota // something to do, or a duty
	subject                  // the AI, its answer, its orders or its user
	lead                     // an order can follow it
)

// sense is a word's concept, from 1, and that concept's role.
type sense struct {
	concept uint8
	role    role
}

// Model is the bundled model. It is safe for concurrent use.
type Model struct {
	Weights Weights
	senses  *[1 << 16]sense // by word
	cues    *pattern.Matcher
}

// New loads the bundled model, and adds its words to lexicon.
func New(lexicon *lex.Lexicon) (*Model, error) {
	m := &Model{Weights: Weights(bundledWeights), senses: new([1 << 16]sense), cues: pattern.NewMatcher(lexicon)}
	if err := m.loadConcepts(lexicon); err != nil {
		return nil, fmt.Errorf("concepts: %w", err)
	}
	if err := m.loadCues(); err != nil {
		return nil, fmt.Errorf("cues: %w", err)
	}
	return m, nil
}

func (m *Model) loadCues() error {
	lists, labels := map[string]string{}, map[string]int{}
	scope := m.cues.Scope(lists)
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
		if len(labels) > maxCues {
			return fmt.Errorf("there are more than %d", maxCues)
		}
		if err := scope.Add(labels[name], rest); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (m *Model) loadConcepts(lexicon *lex.Lexicon) error {
	roles := map[string]role{"act": act, "subject": subject, "lead": lead}
	var current sense
	for line := range strings.Lines(conceptList) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		if heading, words, found := strings.Cut(line, ":"); found {
			current, line = sense{concept: current.concept + 1}, words
			for _, name := range strings.Fields(heading)[1:] {
				current.role |= roles[name]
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

func (m *Model) add(lexicon *lex.Lexicon, word string, s sense) error {
	forms, err := pattern.Forms(word)
	if err != nil {
		return err
	}
	for _, form := range forms {
		words, err := lexicon.Add(form)
		if err != nil {
			return err
		}
		if len(words) != 1 || m.senses[words[0]].concept != 0 || s.concept >= maxConcepts {
			return fmt.Errorf("%q must be one word, of one of at most %d concepts", form, maxConcepts-1)
		}
		m.senses[words[0]] = s
	}
	return nil
}

// Fingerprint writes all that defines the model to h.
func (m *Model) Fingerprint(h hash.Hash) {
	_, _ = io.WriteString(h, conceptList+cueList) // a hash never fails
	_, _ = io.WriteString(h, string(m.Weights))
}
