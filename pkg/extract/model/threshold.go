package model

import "slices"

// keepShares are the shares of a page's best score from which a block is kept. They are low in a shop, whose short
// descriptions and names are easily missed.
var keepShares = [Genres]float32{
	Article: 0.55, Documentation: 0.5, Service: 0.55, Forum: 0.45, Product: 0.26, Listing: 0.5, Collection: 0.07,
}

// Threshold returns the score from which to keep blocks. It falls on a page where the model is unsure of every block,
// so that doubt keeps text.
func (s *Sample) Threshold(scores []int32) int32 {
	var share float32
	for genre, odds := range s.Odds {
		share += odds * keepShares[genre]
	}
	return int32(share * float32(slices.Max(scores)))
}
