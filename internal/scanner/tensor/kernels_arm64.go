package tensor

import "golang.org/x/sys/cpu"

func init() {
	weightedSums = weightedSumsNEON
	if cpu.ARM64.HasASIMDDP {
		multiplyTile = multiplyTileNEON
	}
}

func multiplyTileNEON(tile *[tileRows * TileColumns]int32, values []int8, stride int, weights []byte)
func weightedSumsNEON(out, weights *Pair, rows []float32, stride int)
