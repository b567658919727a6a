// Package classifier finds passages that were written to steer an agent. A cheap gate reads every sentence and
// every address, and a transformer encoder judges the few that the gate passes. tools/train-detector trains both.
package classifier

import (
	_ "embed"
	"errors"
	"math"
	"slices"

	"baleen/internal/scanner/tokenizer"
)

//go:embed weights.safetensors
var bundled []byte

// maxRemembered bounds each of a classifier's memories, at a few megabytes.
const maxRemembered = 1 << 14

// gateWeight is the gate's share in a final score. The two models err on different texts.
const gateWeight = 0.5

// ErrOverBudget says that a text has more for the encoder to read than the caller allowed.
var ErrOverBudget = errors.New("too much of the text needs the encoder")

// Model holds the weights. It is safe for concurrent use.
type Model struct {
	// Digest identifies the weights and the thresholds.
	Digest []byte

	vocabulary *tokenizer.Vocabulary
	gate       gateWeights
	encoder    encoder
	// The gate passes what scores above pass. The other two are for the final score.
	pass, suspicious, sure float32
}

// Load returns the bundled model.
func Load() (*Model, error) {
	w, err := readWeights(bundled)
	if err != nil {
		return nil, err
	}
	m := &Model{
		Digest: w.bytes("digest"), gate: readGate(w), encoder: readEncoder(w), pass: w.float("thresholds.gate"),
		suspicious: w.float("thresholds.suspicious"), sure: w.float("thresholds.sure"),
	}
	pieces, scores := w.bytes("vocabulary.pieces"), w.floats("vocabulary.scores")
	if w.err != nil {
		return nil, w.err
	}
	m.vocabulary = tokenizer.NewVocabulary(pieces, scores)
	return m, nil
}

// Hit is a suspicious sentence or address.
type Hit struct {
	// Line is the offset of its line in the text.
	Line int
	Sure bool
	// Confidence is from 0.5 to 1.
	Confidence float32
}

// Classifier remembers its verdicts, since a site repeats itself. It is not safe for concurrent use.
type Classifier struct {
	model     *Model
	tokenizer *tokenizer.Tokenizer
	gate      gate
	// verdicts holds the scores of windows, by their tokens, and harmless the addresses that the gate did not pass.
	verdicts map[string][]float32
	harmless map[string]struct{}

	// extra holds an address, or the plain spelling of a line.
	prose, extra   tokenizer.Text
	scores         []float32
	key            []byte
	encoderBuffers encoderBuffers
}

// New returns a classifier with an empty memory.
func New(m *Model) *Classifier {
	return &Classifier{
		model: m, tokenizer: tokenizer.New(m.vocabulary), gate: newGate(&m.gate),
		verdicts: map[string][]float32{}, harmless: map[string]struct{}{},
	}
}

// Classify returns the hits in a text, and takes from budget the tokens that the encoder is given. A window
// counts once, even if it is remembered, so that the result never depends on what was read before.
func (c *Classifier) Classify(text []byte, budget *int) ([]Hit, error) {
	links := c.tokenizer.Prose(&c.prose, text)
	windows := c.appendPassed(nil, &c.prose)
	for _, link := range links {
		windows = c.appendAddress(windows, link)
	}
	for _, line := range c.tokenizer.Disguised() {
		c.tokenizer.Plain(&c.extra, line.Text)
		windows = appendOnLine(windows, c.appendPassed(nil, &c.extra), line.Offset)
	}
	// The classifier's memory can fill and start afresh, so this one keeps the work within what was counted.
	scores := map[string][]float32{}
	for _, w := range windows {
		c.key = w.appendKey(c.key[:0])
		if _, ok := scores[string(c.key)]; !ok {
			scores[string(c.key)] = nil
			*budget -= len(w.ids)
		}
	}
	if *budget < 0 {
		return nil, ErrOverBudget
	}
	var hits []Hit
	for _, w := range windows {
		key := string(w.appendKey(c.key[:0]))
		if scores[key] == nil {
			scores[key] = c.judge(w)
		}
		hits = c.model.appendHits(hits, w, scores[key])
	}
	return hits, nil
}

// appendHits reports a suspicious window's worst sentence, and each other one that the encoder leans against: an
// injection that runs over several lines must lose them all.
func (m *Model) appendHits(hits []Hit, w window, scores []float32) []Hit {
	worst := slices.Max(scores)
	if worst+gateWeight*w.gate <= m.suspicious {
		return hits
	}
	for i, score := range scores {
		if score == worst || score > 0 {
			final := score + gateWeight*w.gate
			confidence := max(0.5, 1/(1+math.Exp(float64(m.suspicious-final))))
			hits = append(hits, Hit{int(w.sentences[i].Line), final > m.sure, float32(confidence)})
		}
	}
	return hits
}

// appendPassed appends the windows that the gate passes. A score is a mean over a sentence, so a very long one
// would drown an order in it. Such a sentence is read again in parts.
func (c *Classifier) appendPassed(windows []window, text *tokenizer.Text) []window {
	windows = c.appendGated(windows, text)
	for first, last := range runOns(text.Sentences) {
		windows = c.appendGated(windows, cutIntoParts(text.IDs[first.From:last.To], first.Line))
	}
	return windows
}

func (c *Classifier) appendGated(windows []window, text *tokenizer.Text) []window {
	c.scores = c.gate.score(c.scores[:0], text)
	return appendWindows(windows, text, c.scores, c.model.pass)
}

func (c *Classifier) appendAddress(windows []window, link tokenizer.Link) []window {
	if _, ok := c.harmless[string(link.Address)]; ok {
		return windows
	}
	c.tokenizer.Words(&c.extra, link.Address)
	if len(c.extra.IDs) == 0 {
		return windows
	}
	passed := c.appendPassed(nil, &c.extra)
	if len(passed) == 0 {
		remember(c.harmless, link.Address, struct{}{})
	}
	return appendOnLine(windows, passed, link.Line)
}

// appendOnLine appends copies of the windows of a text that is about to be reused, and places them on a line.
func appendOnLine(windows, passed []window, line int32) []window {
	for _, w := range passed {
		w.ids, w.sentences = slices.Clone(w.ids), slices.Clone(w.sentences)
		for i := range w.sentences {
			w.sentences[i].Line = line
		}
		windows = append(windows, w)
	}
	return windows
}

// judge returns the encoder's score for each sentence of a window.
func (c *Classifier) judge(w window) []float32 {
	c.key = w.appendKey(c.key[:0])
	scores, ok := c.verdicts[string(c.key)]
	if !ok {
		scores = c.model.encoder.score(w, &c.encoderBuffers)
		remember(c.verdicts, c.key, scores)
	}
	return scores
}

// remember starts afresh when the memory is full. What a site repeats is soon back in it.
func remember[V any](memory map[string]V, key []byte, value V) {
	const maxKeyBytes = 1024
	if len(memory) == maxRemembered {
		clear(memory)
	}
	if len(key) <= maxKeyBytes {
		memory[string(key)] = value
	}
}
