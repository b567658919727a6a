package model

import "math"

// Genre is a kind of page. Readers' posts are the content of a forum and not of an article, and so on.
type Genre uint8

// The genres.
const (
	Article Genre = iota
	Documentation
	Service
	Forum
	Product
	Listing
	Collection

	Genres = 7
)

// Families is how many groups of genres have token weights of their own.
const Families = 4

// Family groups the genres in which a name or a word means much the same.
func (g Genre) Family() int { return [Genres]int{Forum: 1, Product: 2, Listing: 3, Collection: 3}[g] }

const (
	// GenreBuckets is how many weights a genre has.
	GenreBuckets = 1 << 15
	// GenreScale is the unit of log-odds in those weights.
	GenreScale = 32
)

// GenreWeights is a linear model that tells a page's genre from its tokens.
type GenreWeights [GenreBuckets][Genres]int8

// Odds holds the probability of each genre.
type Odds [Genres]float32

// Odds returns the probability of each genre.
func (w *GenreWeights) Odds(s *Sample) Odds {
	var logOdds Odds
	for _, set := range s.PageTokens {
		var sums [Genres]int32
		for _, bucket := range set {
			for g, weight := range &w[bucket%GenreBuckets] {
				sums[g] += int32(weight)
			}
		}
		norm := SetNorm(set) / GenreScale
		for g, sum := range sums {
			logOdds[g] += float32(sum) * norm
		}
	}
	return logOdds.Softmax()
}

// SetNorm is what each token of a set counts for, so that long and short pages weigh alike.
func SetNorm(set []uint16) float32 { return float32(1 / math.Sqrt(float64(len(set)+1))) }

// Softmax turns log-odds into probabilities.
func (o Odds) Softmax() Odds {
	most := o[o.Likeliest()]
	var total float32
	for g := range o {
		o[g] = float32(math.Exp(float64(o[g] - most)))
		total += o[g]
	}
	for g := range o {
		o[g] /= total
	}
	return o
}

// Likeliest returns the genre with the best odds.
func (o Odds) Likeliest() Genre {
	best := Article
	for g := range Genre(Genres) {
		if o[g] > o[best] {
			best = g
		}
	}
	return best
}
