package classifier

import (
	"fmt"
	"math"
	"slices"

	"baleen/internal/scanner/tensor"
	"baleen/internal/scanner/tokenizer"
)

const (
	width     = 384
	headWidth = tensor.Lanes
)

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
	rows                   tensor.Rows
	x, wide, narrow, other []float32
	keys, attention        []float32
}

// score returns a score for each sentence of a window: the mean of its tokens' scores, or -Inf after an early exit.
func (e *encoder) score(w window, b *encoderBuffers) []float32 {
	b.x = e.embed(b.x[:0], tokenizer.Start)
	for _, id := range w.ids {
		b.x = e.embed(b.x, id)
	}
	e.norm.AddAndApply(b.x, e.positions)
	scores := make([]float32, len(w.sentences))
	for i := range e.layers {
		l := &e.layers[i]
		l.apply(b)
		for j, s := range w.sentences {
			var sum float32
			for at := s.From; at < s.To; at++ {
				sum += l.head.score(b.x[(1+at-w.from)*width:])
			}
			scores[j] = sum / float32(s.To-s.From)
		}
		if slices.Max(scores) < l.exit {
			return slices.Repeat([]float32{float32(math.Inf(-1))}, len(scores))
		}
	}
	return scores
}

func (e *encoder) embed(x []float32, id tokenizer.ID) []float32 {
	scale := e.scales[id]
	for _, pair := range e.codes[int(id)*width/2:][:width/2] {
		x = append(x, (float32(pair&15)-7.5)*scale, (float32(pair>>4)-7.5)*scale)
	}
	return x
}

// apply replaces b.x with the layer's output.
func (l *layer) apply(b *encoderBuffers) {
	b.wide = b.multiply(b.wide, &l.attend, b.x)
	b.narrow = tensor.Resize(b.narrow, len(b.x))
	for column := 0; column < width; column += headWidth {
		b.attend(b.narrow[column:], b.wide[column:], len(b.x)/width)
	}
	b.other = b.multiply(b.other, &l.mix, b.narrow)
	l.mixNorm.AddAndApply(b.x, b.other)

	b.wide = b.multiply(b.wide, &l.up, b.x)
	tensor.GELU(b.wide)
	b.other = b.multiply(b.other, &l.down, b.wide)
	l.downNorm.AddAndApply(b.x, b.other)
}

func (b *encoderBuffers) multiply(out []float32, l *tensor.Linear, x []float32) []float32 {
	b.rows.Quantize(x, len(l.Weights)/len(l.Bias))
	return l.Apply(out, &b.rows)
}

// attend runs one attention head. A row of in has the queries, which are already scaled, the keys and the values.
func (b *encoderBuffers) attend(out, in []float32, count int) {
	const stride = 3 * width
	padded := (count + tensor.Lanes - 1) / tensor.Lanes * tensor.Lanes
	b.keys = tensor.Resize(b.keys, headWidth*padded)
	b.attention = tensor.Resize(b.attention, padded)
	for token := range count {
		for i, v := range in[token*stride+width:][:headWidth] {
			b.keys[i*padded+token] = v
		}
	}
	for token := range count {
		query := in[token*stride:][:headWidth]
		for at := 0; at < padded; at += tensor.Lanes {
			tensor.WeightedSum((*[tensor.Lanes]float32)(b.attention[at:]), query, b.keys[at:], padded)
		}
		for at := count; at < padded; at++ {
			b.attention[at] = -1e9
		}
		factor := 1 / tensor.Exponentiate(b.attention)
		result := (*[headWidth]float32)(out[token*width:])
		tensor.WeightedSum(result, b.attention[:count], in[2*width:], stride)
		for i := range result {
			result[i] *= factor
		}
	}
}
