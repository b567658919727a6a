package cli

import "strings"

const (
	// A folder is shown with its largest folders, down to a level, so that the counts fit a few screens.
	maxPathLevel = 2
	// minShare leaves out the folders that have less than one in so many of all URLs.
	minShare = 100
)

// pathCount is how many URLs start with a path. Level 0 is an origin.
type pathCount struct {
	Path  string `json:"path"`
	Level int    `json:"level"`
	URLs  int    `json:"urls"`
}

// countByPath returns each origin and below it its folders, the largest first.
func countByPath(urls []string) (counts []pathCount) {
	byOrigin := groupByFolder(urls, func(address string) int { return strings.Index(address, "://") + len("://") })
	least := max(2, len(urls)/minShare)
	for _, origin := range largestFirst(byOrigin) {
		counts = append(counts, pathCount{Path: origin, URLs: len(byOrigin[origin])})
		counts = append(counts, countBelow(origin, byOrigin[origin], len(origin)-1, 1, least)...)
	}
	return counts
}

// countBelow counts the folders in a folder. Their paths start at an offset, which cuts the origin off.
func countBelow(folder string, urls []string, offset, level, least int) (counts []pathCount) {
	groups := groupByFolder(urls, func(string) int { return len(folder) })
	for _, sub := range largestFirst(groups) {
		inside := groups[sub]
		switch {
		case len(inside) < least:
			return counts
		case len(inside) == len(urls): // a folder that has them all tells nothing, unless it is the last such
			if deeper := countBelow(sub, inside, offset, level, least); len(deeper) > 0 {
				return deeper
			}
		}
		counts = append(counts, pathCount{Path: sub[offset:], Level: level, URLs: len(inside)})
		if level < maxPathLevel && len(inside) < len(urls) {
			counts = append(counts, countBelow(sub, inside, offset, level+1, least)...)
		}
	}
	return counts
}

// groupByFolder groups URLs by their start, up to the first slash of the path from an offset on.
func groupByFolder(urls []string, from func(string) int) map[string][]string {
	groups := map[string][]string{}
	for _, address := range urls {
		withoutQuery, _, _ := strings.Cut(address, "?")
		start := from(withoutQuery)
		if slash := strings.IndexByte(withoutQuery[start:], '/'); slash >= 0 {
			folder := withoutQuery[:start+slash+1]
			groups[folder] = append(groups[folder], address)
		}
	}
	return groups
}

func largestFirst(groups map[string][]string) []string {
	sizes := map[string]int{}
	for folder, urls := range groups {
		sizes[folder] = len(urls)
	}
	return byCountDescending(sizes)
}
