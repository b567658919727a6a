package model

// Threshold returns the score from which to keep blocks. It falls on a page where the model is unsure, so that
// doubt keeps text. It is lower still in a shop, whose short descriptions and names are easily missed.
func (s *Sample) Threshold(scores []int32) int32 {
	const productLeniency, collectionLeniency = 0.25, 0.7
	leniency := productLeniency*s.Odds[Product] + collectionLeniency*s.Odds[Collection]
	return int32(float32(s.bestForF1(scores)) * (1 - leniency))
}

// bestForF1 returns the threshold that gives the best expected F1.
func (s *Sample) bestForF1(scores []int32) int32 {
	const bins, width = 64, Certain / 64
	var words, mass [bins + 1]int64
	var total int64
	for i, score := range scores {
		n := int64(s.Blocks[i].Words)
		words[score/width] += n * Certain
		mass[score/width] += n * int64(score)
		total += n * int64(score)
	}
	var kept, hits int64
	best, bestF1 := 0, 0.0
	for bin := bins; bin >= 0; bin-- {
		kept += words[bin]
		hits += mass[bin]
		if f1 := float64(hits) / float64(kept+total+1); f1 > bestF1 {
			best, bestF1 = bin, f1
		}
	}
	return int32(best * width)
}
