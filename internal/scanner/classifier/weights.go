package classifier

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"baleen/internal/scanner/tensor"
)

// weights is a safetensors file (github.com/huggingface/safetensors): the length of a JSON header, the header,
// and the tensors' bytes. A missing tensor is remembered in err, so that a model can be read without a check
// on each line.
type weights struct {
	header map[string]entry
	data   []byte
	err    error
}

type entry struct {
	Offsets [2]int `json:"data_offsets"`
}

func readWeights(file []byte) (*weights, error) {
	size := binary.LittleEndian.Uint64(file)
	w := &weights{data: file[8+size:]}
	if err := json.Unmarshal(file[8:8+size], &w.header); err != nil {
		return nil, fmt.Errorf("reading the model's header: %w", err)
	}
	return w, nil
}

func (w *weights) has(name string) bool {
	_, ok := w.header[name]
	return ok
}

// bytes returns a tensor in place, so that starting costs nothing and all processes share the binary's pages.
func (w *weights) bytes(name string) []byte {
	if !w.has(name) {
		w.err = fmt.Errorf("the model has no tensor %s", name)
	}
	offsets := w.header[name].Offsets
	return w.data[offsets[0]:offsets[1]:offsets[1]]
}

func (w *weights) int8s(name string) []int8 {
	data := w.bytes(name)
	return unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(data))), len(data))
}

func (w *weights) floats(name string) []float32 {
	data := w.bytes(name)
	values := make([]float32, len(data)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}

func (w *weights) float(name string) float32 {
	values := w.floats(name)
	if len(values) != 1 {
		w.err = fmt.Errorf("the model's %s is not one number", name)
		return 0
	}
	return values[0]
}

func (w *weights) linear(name string) tensor.Linear {
	return tensor.Linear{
		Weights: w.bytes(name + ".weight"), Scales: w.floats(name + ".scales"), Bias: w.floats(name + ".bias"),
	}
}

func (w *weights) norm(name string) tensor.Norm {
	return tensor.Norm{Weight: w.floats(name + ".weight"), Bias: w.floats(name + ".bias")}
}

// head turns a row of features into a score, the log-odds of an injection.
type head struct {
	weight []float32
	bias   float32
}

func (w *weights) head(name string) head {
	return head{w.floats(name + ".weight"), w.float(name + ".bias")}
}

func (h *head) score(features []float32) float32 { return tensor.Dot(h.weight, features) + h.bias }

// mean returns the mean score of rows.
func (h *head) mean(rows []float32) float32 {
	var sum float32
	for row := range slices.Chunk(rows, len(h.weight)) {
		sum += h.score(row)
	}
	return sum / float32(len(rows)/len(h.weight))
}
