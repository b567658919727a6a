package scanproc

import (
	"testing"
	"time"
)

func TestATextGetsOneTimeoutForEachTwoMiBBegun(t *testing.T) {
	for size, want := range map[int]time.Duration{0: 1, 1: 1, 2 << 20: 1, 2<<20 + 1: 2, 16 << 20: 8} {
		if got := timeLimit(time.Second, size); got != want*time.Second {
			t.Errorf("%d bytes get %v", size, got)
		}
	}
}
