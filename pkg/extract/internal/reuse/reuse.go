// Package reuse empties the buffers that one page leaves to the next.
package reuse

import "slices"

// Zeroed returns n zero values, in the memory of s if they fit.
func Zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
