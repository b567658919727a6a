// Package reuse empties the buffers that one page leaves to the next.
package reuse

import "slices"

// Map returns an empty map, which is m unless m is large: clearing a large map would slow every page that follows.
func Map[K comparable, V any](m map[K]V) map[K]V {
	const largest = 4096
	if m == nil || len(m) > largest {
		return map[K]V{}
	}
	clear(m)
	return m
}

// Zeroed returns n zero values, in the memory of s if they fit.
func Zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
