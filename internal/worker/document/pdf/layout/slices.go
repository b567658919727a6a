package layout

import (
	"cmp"
	"slices"
)

// commonest returns the key with the highest count, or 0.
func commonest(counts map[float64]int) (best float64) {
	for key, count := range counts {
		if count > counts[best] || count == counts[best] && key < best {
			best = key
		}
	}
	return best
}

func count[T any](items []T, match func(T) bool) (n int) {
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}

// partition returns the items that match, and the rest.
func partition[T any](items []T, match func(T) bool) (matching, rest []T) {
	for _, item := range items {
		if match(item) {
			matching = append(matching, item)
		} else {
			rest = append(rest, item)
		}
	}
	return matching, rest
}

func last[T any](items []T) T { return items[len(items)-1] }

func sortBy[T any, K cmp.Ordered](items []T, key func(T) K) {
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
}

// runsOf cuts items wherever two neighbours do not belong together.
func runsOf[T any](items []T, together func(a, b T) bool) (runs [][]T) {
	start := 0
	for i := 1; i <= len(items); i++ {
		if i == len(items) || !together(items[i-1], items[i]) {
			runs = append(runs, items[start:i:i])
			start = i
		}
	}
	return runs
}
