package tensor

import "math"

// The shape of a Convolution.
const (
	// Span is how many tokens a filter sees.
	Span           = 3
	Filters        = 128
	embeddingWidth = 64
	// termUnit divides a term, so that a span's sum, at most 3 * 64 * 127 * 64 / termUnit, fits in 16 bits.
	termUnit = 64
)

// terms is what one token adds to each filter, from each place of a span.
type terms [Span][Filters]int16

// Convolution runs filters over tokens. Texts repeat their tokens, so it multiplies each only once, and keeps
// 768 bytes for it. It is not safe for concurrent use.
type Convolution struct {
	embeddings []int8
	// unscaled is the layer without its scales and bias, which are applied after the maximum.
	unscaled     Linear
	scales, bias [Filters]float32
	// zero is the sum at which each filter gives 0.
	zero  [Filters]int16
	known []*terms

	tokens   []*terms
	most     [Filters]int16
	rows     Rows
	products []float32
}

// NewConvolution takes a layer over the embeddings of a span. An embedding stands for its values times scale.
func NewConvolution(l Linear, embeddings []int8, scale float32) *Convolution {
	c := &Convolution{
		embeddings: embeddings, known: make([]*terms, len(embeddings)/embeddingWidth), bias: [Filters]float32(l.Bias),
		unscaled: Linear{Weights: l.Weights, Scales: make([]float32, Filters), Bias: make([]float32, Filters)},
	}
	for f := range Filters {
		c.unscaled.Scales[f] = 1.0 / termUnit
		c.scales[f] = l.Scales[f] * scale * termUnit
		c.zero[f] = int16(min(max(math.Round(float64(-c.bias[f]/c.scales[f])), math.MinInt16), math.MaxInt16))
	}
	return c
}

// Pool sets out to each filter's greatest value over the spans of ids, after a ReLU.
func (c *Convolution) Pool(out *[Filters]float32, ids []uint16) {
	c.tokens = Resize(c.tokens, len(ids))
	for i, id := range ids {
		if c.known[id] == nil {
			c.known[id] = c.multiply(c.embeddings[int(id)*embeddingWidth:][:embeddingWidth])
		}
		c.tokens[i] = c.known[id]
	}
	c.most = c.zero
	if len(ids) >= Span {
		maxOfSpans(&c.most, c.tokens)
	}
	widen(out, &c.most, &c.scales, &c.bias)
}

func (c *Convolution) multiply(embedding []int8) *terms {
	var sum int32
	for _, v := range embedding {
		sum += int32(v)
	}
	// With zeros on both sides, overlapping rows have the embedding at each place, the last one first.
	c.rows.Stride = embeddingWidth
	c.rows.Values = Resize(c.rows.Values, (2*Span-1)*embeddingWidth)
	clear(c.rows.Values)
	copy(c.rows.Values[(Span-1)*embeddingWidth:], embedding)
	c.rows.Scales = append(c.rows.Scales[:0], 1, 1, 1)
	c.rows.Sums = append(c.rows.Sums[:0], sum, sum, sum)
	c.products = c.unscaled.Apply(c.products, &c.rows)
	own := new(terms)
	for place := range own {
		for f, v := range (*[Filters]float32)(c.products[(Span-1-place)*Filters:]) {
			own[place][f] = int16(math.RoundToEven(float64(v)))
		}
	}
	return own
}
