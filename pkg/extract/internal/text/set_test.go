package text

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestASetAgreesWithAMapAsItGrowsAndAfterAReset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var set Set
	for _, size := range []int{10, 10, 50_000, 10, 2000} {
		set.Reset()
		seen := map[string]bool{}
		for range 2 * size {
			v := strconv.Itoa(random.IntN(size))
			if set.Add(v) == seen[v] {
				t.Fatalf("among %d: Add(%q) is wrong, seen before: %v", size, v, seen[v])
			}
			seen[v] = true
		}
	}
}
