package model

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"
)

func TestTheBundledFileFitsTheModel(t *testing.T) {
	encoded, err := binary.Append(nil, binary.LittleEndian, Bundled())
	if err != nil || !bytes.Equal(encoded, bundled) {
		t.Errorf("the model encodes to %d bytes that are not the %d of model.bin: %v", len(encoded), len(bundled), err)
	}
}

func TestEightRowsAtOnceReachTheLeavesThatOneWould(t *testing.T) {
	const stride, width = 64, 10
	random := rand.New(rand.NewPCG(1, 1))
	columns := make([]uint8, stride*width)
	for i := range columns {
		columns[i] = uint8(random.IntN(Levels))
	}
	var tree Tree
	for i := range tree.Leaves {
		tree.Leaves[i] = int16(i)
	}
	for range 100 {
		for d := range Depth {
			tree.Column[d], tree.Above[d] = uint8(random.IntN(width)), uint8(random.IntN(Levels))
		}
		got := make([]int32, stride)
		tree.AddTo(got, columns, stride)
		for row := range stride {
			want := int32(0)
			for d := range Depth {
				if columns[int(tree.Column[d])*stride+row] > tree.Above[d] {
					want |= 1 << d
				}
			}
			if got[row] != want {
				t.Fatalf("row %d reached leaf %d, want %d", row, got[row], want)
			}
		}
	}
}

func TestLevelsRiseAndStayInRange(t *testing.T) {
	for n := int32(-5); n < 200_000; n++ {
		if Log(n) > Log(n+1) || Share(n, 1000) > Share(n+1, 1000) || max(Log(n), Share(n, 1000), Signed(n)) >= Levels {
			t.Fatalf("at %d", n)
		}
	}
}
