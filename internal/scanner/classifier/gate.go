package classifier

import (
	"baleen/internal/scanner/tensor"
	"baleen/internal/scanner/tokenizer"
)

const (
	gateWidth = 64
	// gateSpan is how many tokens a filter sees.
	gateSpan = 3
	// gateBlock is how many sentences are scored at a time, which bounds the memory.
	gateBlock = 64
)

// gate is a cheap model that picks the sentences for the encoder. It runs filters over the tokens, keeps each
// filter's greatest value in a sentence, and scores a sentence by those values and its two neighbours'.
type gate struct {
	embeddings  []int8
	sums        []int32 // of each token's embedding
	scale       float32
	convolution tensor.Linear
	hidden      tensor.Linear
	head        head
}

func readGate(w *weights) gate {
	g := gate{
		embeddings: w.int8s("gate.embeddings"), scale: w.float("gate.scale"),
		convolution: w.linear("gate.convolution"), hidden: w.linear("gate.hidden"), head: w.head("gate.head"),
	}
	for _, sum := range w.floats("gate.sums") {
		g.sums = append(g.sums, int32(sum))
	}
	return g
}

type gateBuffers struct {
	tokens, sentences         tensor.Rows
	features, pooled, triples []float32
	hidden                    []float32
}

// score appends a score for each sentence of text.
func (g *gate) score(scores []float32, text *tokenizer.Text, b *gateBuffers) []float32 {
	filters := len(g.convolution.Bias)
	for first := 0; first < len(text.Sentences); first += gateBlock {
		count := min(gateBlock, len(text.Sentences)-first)
		b.pooled = tensor.Resize(b.pooled, (count+2)*filters)
		clear(b.pooled) // which makes the maximum a ReLU too
		for i := max(first-1, 0); i <= first+count && i < len(text.Sentences); i++ {
			g.embed(&b.tokens, text.IDs, text.Sentences[i])
			b.features = g.convolution.Apply(b.features, &b.tokens)
			tensor.MaxRows(b.pooled[(i-first+1)*filters:][:filters], b.features)
		}
		b.triples = b.triples[:0]
		for i := range count {
			b.triples = append(b.triples, b.pooled[i*filters:(i+3)*filters]...)
		}
		b.sentences.Quantize(b.triples, 3*filters)
		b.hidden = g.hidden.Apply(b.hidden, &b.sentences)
		for i, v := range b.hidden {
			b.hidden[i] = max(v, 0)
		}
		for i := range count {
			scores = append(scores, g.head.score(b.hidden[i*len(g.head.weight):]))
		}
	}
	return scores
}

// embed gives each token of a sentence a row: the embeddings of the span around it, with zeros past the text's ends.
func (g *gate) embed(rows *tensor.Rows, ids []tokenizer.ID, s tokenizer.Sentence) {
	count := int(s.To - s.From)
	rows.Stride = gateWidth
	rows.Values = tensor.Resize(rows.Values, (count+gateSpan-1)*gateWidth)
	rows.Scales = tensor.Resize(rows.Scales, count)
	rows.Sums = tensor.Resize(rows.Sums, count)
	var running [tokenizer.MaxSentence + gateSpan]int32
	for i := range count + gateSpan - 1 {
		id := tokenizer.Start // whose embedding is zero
		if at := int(s.From) + i - gateSpan/2; at >= 0 && at < len(ids) {
			id = ids[at]
		}
		*(*[gateWidth]int8)(rows.Values[i*gateWidth:]) = [gateWidth]int8(g.embeddings[int(id)*gateWidth:])
		running[i+1] = running[i] + g.sums[id]
	}
	for i := range count {
		rows.Scales[i] = g.scale
		rows.Sums[i] = running[i+gateSpan] - running[i]
	}
}
