package tensor

import (
	"testing"

	"golang.org/x/sys/cpu"
)

func TestAVX2GivesThePlainIntegersWhereVNNIIsPreferred(t *testing.T) {
	if !cpu.X86.HasAVX2 {
		t.Skip("this processor has no AVX2")
	}
	wantPlainIntegers(t, multiplyTileAVX2)
}
