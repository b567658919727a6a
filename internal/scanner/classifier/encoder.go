package classifier

import (
	"fmt"
	"math"
	"slices"

	"baleen/internal/scanner/tensor"
	"baleen/internal/scanner/tokenizer"
)

const width = 384

// encoder is a BERT encoder (arxiv.org/abs/1810.04805) that scores each token after every layer.
type encoder struct {
	// Each byte of codes holds two values of an embedding, the low half first. A code stands for (code - 7.5) * scale.
	codes     []byte
	scales    []float32
	positions []float32
	norm      tensor.Norm
	layers    []layer
}

type layer struct {
	attend, mix, up, down tensor.Linear
	mixNorm, downNorm     tensor.Norm
	head                  head
	// A window that scores below exit here is harmless, and is spared the later layers.
	exit float32
}

func readEncoder(w *weights) encoder {
	e := encoder{
		codes: w.bytes("tokens.codes"), scales: w.floats("tokens.scales"), positions: w.floats("positions"),
		norm: w.norm("norm"),
	}
	for index, exit := range w.floats("thresholds.exits") {
		name := fmt.Sprint("layers.", index)
		e.layers = append(e.layers, layer{
			attend: w.linear(name + ".attend"), mix: w.linear(name + ".mix"), mixNorm: w.norm(name + ".mix_norm"),
			up: w.linear(name + ".up"), down: w.linear(name + ".down"), downNorm: w.norm(name + ".down_norm"),
			head: w.head(fmt.Sprint("heads.", index)), exit: exit,
		})
	}
	return e
}

type encoderBuffers struct {
	rows                              tensor.Rows
	x, projected, wide, narrow, other []float32
	attention                         attention
}

// score returns a score for each sentence of a window: the mean of its tokens' scores, or -Inf after an early exit.
func (e *encoder) score(w window, b *encoderBuffers) []float32 {
	// Once a token has its position, the order of rows is free. The sentences go first, and their context after them.
	first, end := w.sentences[0].From, w.sentences[len(w.sentences)-1].To
	count, judged := 1+len(w.ids), int(end-first)
	b.x = tensor.Resize(b.x, count*width)
	b.other = b.other[:0]
	for row := range count {
		position, id := (row+1+int(first-w.from))%count, tokenizer.Start
		if position > 0 {
			id = w.ids[position-1]
		}
		e.embed(b.x[row*width:], id)
		b.other = append(b.other, e.positions[position*width:][:width]...)
	}
	e.norm.AddAndApply(b.x, b.other)

	scores := make([]float32, len(w.sentences))
	for i := range e.layers {
		l := &e.layers[i]
		b.projected = b.multiply(b.projected, &l.attend, b.x)
		b.attention.load(b.projected)
		l.apply(b, 0, judged)
		for j, s := range w.sentences {
			scores[j] = l.head.mean(b.x[(s.From-first)*width : (s.To-first)*width])
		}
		if slices.Max(scores) < l.exit {
			return slices.Repeat([]float32{float32(math.Inf(-1))}, len(scores))
		}
		// Only a further layer reads the context, and most windows leave early.
		if i+1 < len(e.layers) {
			l.apply(b, judged, count)
		}
	}
	return scores
}

func (e *encoder) embed(row []float32, id tokenizer.ID) {
	var values [16]float32
	for code := range values {
		values[code] = (float32(code) - 7.5) * e.scales[id]
	}
	for i, pair := range e.codes[int(id)*width/2:][:width/2] {
		row[2*i] = values[pair&15]
		row[2*i+1] = values[pair>>4]
	}
}

// apply replaces the rows of b.x between from and to with the layer's output.
func (l *layer) apply(b *encoderBuffers, from, to int) {
	x := b.x[from*width : to*width]
	b.narrow = tensor.Resize(b.narrow, len(x))
	b.attention.attend(b.narrow, from, to)
	b.other = b.multiply(b.other, &l.mix, b.narrow)
	l.mixNorm.AddAndApply(x, b.other)

	b.wide = b.multiply(b.wide, &l.up, x)
	tensor.GELU(b.wide)
	b.other = b.multiply(b.other, &l.down, b.wide)
	l.downNorm.AddAndApply(x, b.other)
}

func (b *encoderBuffers) multiply(out []float32, l *tensor.Linear, x []float32) []float32 {
	inputs := len(l.Weights) / len(l.Bias)
	b.rows.Quantize(x, inputs, inputs)
	return l.Apply(out, &b.rows)
}
