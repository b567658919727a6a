package tensor

import "golang.org/x/sys/cpu"

func init() {
	weightedSum = weightedSumNEON
	if cpu.ARM64.HasASIMDDP {
		multiplyTile = multiplyTileNEON
	}
}

func multiplyTileNEON(tile *[tileRows * TileColumns]int32, values []int8, stride int, weights []byte)
func weightedSumNEON(out *[Lanes]float32, weights, rows []float32, stride int)
