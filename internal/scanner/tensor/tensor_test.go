package tensor

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func floats(rng *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(3 * rng.NormFloat64())
	}
	return x
}

func wantClose(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s: element %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

type tileKernel = func(*[tileRows * TileColumns]int32, []int8, int, []byte)

func wantPlainIntegers(t *testing.T, kernel tileKernel) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 60 {
		inputs, stride := 4*(1+rng.IntN(400)), 1+rng.IntN(500)
		values, weights := make([]int8, 3*stride+inputs), make([]byte, TileColumns*inputs)
		// The first two rounds have the extremes, at which 16-bit sums would saturate.
		for i := range values {
			values[i] = []int8{127, -127, int8(rng.IntN(255) - 127)}[min(round, 2)]
		}
		for i := range weights {
			weights[i] = []byte{127, 127, byte(rng.IntN(128))}[min(round, 2)]
		}
		var got, want [tileRows * TileColumns]int32
		kernel(&got, values, stride, weights)
		multiplyTilePlain(&want, values, stride, weights)
		if got != want {
			t.Fatalf("%d inputs at stride %d: the sums differ", inputs, stride)
		}
	}
}

func TestVectorCodeGivesThePlainIntegers(t *testing.T) {
	wantPlainIntegers(t, multiplyTile)
	x := floats(rand.New(rand.NewPCG(1, 2)), 384)
	x[7] = 0.25 // a tie at a factor of 10
	got, want := make([]int8, len(x)), make([]int8, len(x))
	if round(got, x, 10) != roundPlain(want, x, 10) || !slices.Equal(got, want) || maxAbs(x) != maxAbsPlain(x) {
		t.Errorf("rounded to %v, want %v", got, want)
	}
}

func randomLinear(rng *rand.Rand, inputs, outputs int) *Linear {
	l := &Linear{Weights: make([]byte, inputs*outputs), Scales: floats(rng, outputs), Bias: floats(rng, outputs)}
	for i := range l.Weights {
		l.Weights[i] = byte(1 + rng.IntN(127))
	}
	return l
}

func TestALinearLayerIsItsFormulaForAnyNumberOfRows(t *testing.T) {
	const inputs, outputs = 96, 128
	rng := rand.New(rand.NewPCG(3, 4))
	l := randomLinear(rng, inputs, outputs)
	for count := range 10 {
		var rows Rows
		rows.Quantize(floats(rng, count*inputs), inputs, inputs)
		want := make([]float32, count*outputs)
		for i := range want {
			row, column, sum := i/outputs, i%outputs, 0
			for k := range inputs {
				at := column/TileColumns*TileColumns*inputs + k/4*TileColumns*4 + column%TileColumns*4 + k%4
				sum += int(rows.Values[row*inputs+k]) * (int(l.Weights[at]) - weightZero)
			}
			want[i] = float32(sum)*rows.Scales[row]*l.Scales[column] + l.Bias[column]
		}
		wantClose(t, "the product", l.Apply(nil, &rows), want, 1e-5)
	}
}

func TestAConvolutionIsItsFormulaWithinRounding(t *testing.T) {
	const vocabulary, scale = 20, 0.001
	rng := rand.New(rand.NewPCG(9, 10))
	l, embeddings := randomLinear(rng, Span*embeddingWidth, Filters), make([]int8, vocabulary*embeddingWidth)
	for f := range l.Scales {
		l.Scales[f] = 0.05 + 0.05*rng.Float32()
	}
	for i := range embeddings {
		embeddings[i] = int8(rng.IntN(255) - 127)
	}
	c := NewConvolution(*l, embeddings, scale)
	for count := range 12 {
		ids, rows := make([]uint16, count), Rows{Stride: embeddingWidth}
		for i := range ids {
			ids[i] = uint16(rng.IntN(vocabulary))
			rows.Values = append(rows.Values, embeddings[int(ids[i])*embeddingWidth:][:embeddingWidth]...)
		}
		for i := range count - Span + 1 {
			var sum int32
			for _, v := range rows.Values[i*embeddingWidth:][:Span*embeddingWidth] {
				sum += int32(v)
			}
			rows.Scales, rows.Sums = append(rows.Scales, scale), append(rows.Sums, sum)
		}
		var got, want [Filters]float32
		for i, v := range l.Apply(nil, &rows) {
			want[i%Filters] = max(want[i%Filters], v)
		}
		c.Pool(&got, ids)
		wantClose(t, "the maxima", got[:], want[:], 0.01)
		plain := c.zero
		maxOfSpansPlain(&plain, c.tokens)
		if plain != c.most {
			t.Fatalf("%d tokens: vector code gives other integers", count)
		}
	}
}

func TestActivationsAreTheirFormulas(t *testing.T) {
	x := floats(rand.New(rand.NewPCG(5, 6)), 256)
	x[0], x[1] = -1e9, -40
	var wantGELU, wantExp []float32
	var wantSum float32
	for _, v := range x {
		wantGELU = append(wantGELU, v*float32(1+math.Erf(float64(v)/math.Sqrt2))/2)
		wantExp = append(wantExp, float32(math.Exp(float64(v-slices.Max(x)))))
		wantSum += wantExp[len(wantExp)-1]
	}
	for _, kernel := range []func([]float32){GELU, geluPlain} {
		got := slices.Clone(x)
		kernel(got)
		wantClose(t, "GELU", got, wantGELU, 1e-3)
	}
	for i := range wantExp {
		wantExp[i] /= wantSum
	}
	for _, kernel := range []func([]float32){Softmax, softmaxPlain} {
		got := slices.Clone(x)
		kernel(got)
		wantClose(t, "the softmax", got, wantExp, 1e-4)
	}
}

func TestFloatKernelsAgreeWithThePlainOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	x, other, norm := floats(rng, 64), floats(rng, 640), Norm{floats(rng, 64), floats(rng, 64)}

	got, want := slices.Clone(x), slices.Clone(x)
	norm.AddAndApply(got, other)
	sum, squares := addAndSumPlain(want, other)
	normalizePlain(want, norm.Weight, norm.Bias, sum/64, float32(1/math.Sqrt(float64(squares/64-sum*sum/64/64))))
	wantClose(t, "the norm", got, want, 1e-4)

	weights := &Pair{x[:13], x[20:33]}
	WeightedSums(&Pair{got, got[Lanes:]}, weights, other, 40)
	weightedSumsPlain(&Pair{want, want[Lanes:]}, weights, other, 40)
	wantClose(t, "the weighted sums", got, want, 1e-4)

	ReLU(got)
	reluPlain(want)
	wantClose(t, "the ReLU", got, want, 1e-4)
	wantClose(t, "the scalar product", []float32{Dot(x, other)}, []float32{dotPlain(x, other[:64])}, 1e-4)
}

func BenchmarkLinear(b *testing.B) {
	const count, inputs, outputs = 48, 384, 1536
	rng := rand.New(rand.NewPCG(1, 2))
	l := randomLinear(rng, inputs, outputs)
	var rows Rows
	rows.Quantize(floats(rng, count*inputs), inputs, inputs)
	var out []float32
	for b.Loop() {
		out = l.Apply(out, &rows)
	}
	b.ReportMetric(float64(b.N)*count*inputs*outputs/b.Elapsed().Seconds()/1e9, "GMAC/s")
}
