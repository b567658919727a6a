package classifier

import (
	"baleen/internal/scanner/tensor"
	"baleen/internal/scanner/tokenizer"
)

// gateBlock is how many sentences are scored at a time, which bounds the memory.
const gateBlock = 64

type gateWeights struct {
	embeddings  []int8
	scale       float32
	convolution tensor.Linear
	hidden      tensor.Linear
	head        head
}

func readGate(w *weights) gateWeights {
	return gateWeights{
		embeddings: w.int8s("gate.embeddings"), scale: w.float("gate.scale"),
		convolution: w.linear("gate.convolution"), hidden: w.linear("gate.hidden"), head: w.head("gate.head"),
	}
}

// gate is a cheap model that picks the sentences for the encoder. It runs filters over the tokens, keeps each
// filter's greatest value in a sentence, and scores a sentence by those values and its two neighbours'.
type gate struct {
	weights     *gateWeights
	convolution *tensor.Convolution

	ids            []tokenizer.ID
	sentences      tensor.Rows
	pooled, hidden []float32
}

func newGate(w *gateWeights) gate {
	return gate{weights: w, convolution: tensor.NewConvolution(w.convolution, w.embeddings, w.scale)}
}

// score appends a score for each sentence of text.
func (g *gate) score(scores []float32, text *tokenizer.Text) []float32 {
	const filters = tensor.Filters
	for first := 0; first < len(text.Sentences); first += gateBlock {
		count := min(gateBlock, len(text.Sentences)-first)
		g.pooled = tensor.Resize(g.pooled, (count+2)*filters)
		clear(g.pooled)
		for i := max(first-1, 0); i <= first+count && i < len(text.Sentences); i++ {
			g.convolution.Pool((*[filters]float32)(g.pooled[(i-first+1)*filters:]), g.withEdges(text.IDs, text.Sentences[i]))
		}
		g.sentences.Quantize(g.pooled, 3*filters, filters)
		g.hidden = g.weights.hidden.Apply(g.hidden, &g.sentences)
		tensor.ReLU(g.hidden)
		for i := range count {
			scores = append(scores, g.weights.head.score(g.hidden[i*len(g.weights.head.weight):]))
		}
	}
	return scores
}

// withEdges returns a sentence's tokens and one on each side. Past the text's ends that is Start, whose embedding
// is zero.
func (g *gate) withEdges(ids []tokenizer.ID, s tokenizer.Sentence) []tokenizer.ID {
	before, after := tokenizer.Start, tokenizer.Start
	if s.From > 0 {
		before = ids[s.From-1]
	}
	if int(s.To) < len(ids) {
		after = ids[s.To]
	}
	g.ids = append(g.ids[:0], before)
	g.ids = append(g.ids, ids[s.From:s.To]...)
	g.ids = append(g.ids, after)
	return g.ids
}
