//go:build !unix

package worker

import "math"

// openFileLimit stands for no limit: Windows has none on sockets that a crawl could reach.
func openFileLimit() int { return math.MaxInt32 }
