package classifier

import "baleen/internal/scanner/tensor"

const (
	headWidth = tensor.Lanes
	// projectedWidth holds a token's queries, which are already scaled, its keys and its values.
	projectedWidth = 3 * width
)

// attention is one layer's multi-head attention over the tokens of a window.
type attention struct {
	projected []float32
	// count is the number of tokens, and padded that rounded up to whole lanes.
	count, padded int
	// keys has a column for each token.
	keys []float32

	weights, sums, parts tensor.Pair
}

func (a *attention) load(projected []float32) {
	a.projected = projected
	a.count = len(projected) / projectedWidth
	a.padded = (a.count + tensor.Lanes - 1) / tensor.Lanes * tensor.Lanes
	a.keys = tensor.Resize(a.keys, width*a.padded)
	for half := range a.weights {
		a.weights[half] = tensor.Resize(a.weights[half], a.padded)
	}
	for token := range a.count {
		for i, v := range projected[token*projectedWidth+width:][:width] {
			a.keys[i*a.padded+token] = v
		}
	}
}

// attend writes a row of out for each token between from and to.
func (a *attention) attend(out []float32, from, to int) {
	for column := 0; column < width; column += headWidth {
		for token := from; token < to; token += 2 {
			other := min(token+1, to-1) // an odd token pairs with itself
			a.weigh(token, other, column)
			a.mix(out[(token-from)*width+column:], out[(other-from)*width+column:], column)
		}
	}
}

// weigh sets the weights to the products of two tokens' queries with every key, in the head at column.
func (a *attention) weigh(token, other, column int) {
	a.parts[0] = a.projected[token*projectedWidth+column:][:headWidth]
	a.parts[1] = a.projected[other*projectedWidth+column:][:headWidth]
	for at := 0; at < a.padded; at += tensor.Lanes {
		a.sums[0] = a.weights[0][at:]
		a.sums[1] = a.weights[1][at:]
		tensor.WeightedSums(&a.sums, &a.parts, a.keys[column*a.padded+at:], a.padded)
	}
}

// mix sets first and second to the values of the head at column, averaged by the softmax of their weights.
func (a *attention) mix(first, second []float32, column int) {
	for half, weights := range a.weights {
		for at := a.count; at < a.padded; at++ {
			weights[at] = -1e9
		}
		tensor.Softmax(weights)
		a.parts[half] = weights[:a.count]
	}
	a.sums[0] = first
	a.sums[1] = second
	tensor.WeightedSums(&a.sums, &a.parts, a.projected[2*width+column:], projectedWidth)
}
