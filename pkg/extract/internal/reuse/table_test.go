package reuse

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestATableCountsAsAMapDoesAndForgetsAllOnReset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table Table[string, int]
	for _, keys := range []int{10, 20_000, 1, 600} {
		want := map[string]int{}
		for range 3 * keys {
			key := strconv.Itoa(random.IntN(keys))
			count := table.At(key)
			if *count != want[key] {
				t.Fatalf("%q has %d, want %d", key, *count, want[key])
			}
			*count++
			want[key]++
		}
		if table.Len() != len(want) {
			t.Errorf("got %d keys, want %d", table.Len(), len(want))
		}
		table.Reset()
	}
}
