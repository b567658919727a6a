package web

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"baleen/internal/run"
)

// bare leaves out a URL's scheme, and the slash of a root, and shows its letters as letters.
func bare(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	if host, path, _ := strings.Cut(rest, "/"); path == "" {
		rest = host
	}
	return escapedNonASCII.ReplaceAllStringFunc(cmp.Or(rest, address), unescapeLetters)
}

// short leaves out the host too if it is that of the run's only seed, since rows differ in what follows.
func short(info *run.Info, address string) string {
	if len(info.Request.URLs) != 1 {
		return bare(address)
	}
	host, _, _ := strings.Cut(bare(info.Request.URLs[0]), "/")
	if path, found := strings.CutPrefix(bare(address), host+"/"); found {
		return "/" + path
	}
	return bare(address)
}

var escapedNonASCII = regexp.MustCompile(`(?i)(%[89a-f][0-9a-f])+`)

// unescapeLetters leaves alone what could make one address look like another: spaces, signs, and all that is unseen.
func unescapeLetters(escaped string) string {
	text, err := url.PathUnescape(escaped)
	if err != nil || strings.ContainsFunc(text, notLetter) {
		return escaped
	}
	return text
}

func notLetter(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}
