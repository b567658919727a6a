package extract

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/text"
)

const maxTitleRunes = 200

// NormalizeTitle returns s as one filtered line in NFC, of at most 200 characters.
// Normalizing the result again does not change it.
func NormalizeTitle(s string) string {
	// Composing or cutting can strand a joiner, which the next round removes.
	for previous := ""; s != previous; {
		previous = s
		s = norm.NFC.String(string(text.AppendCollapsed(nil, 0, s)))
		s = strings.TrimSpace(firstRunes(s, maxTitleRunes))
	}
	if sectext.IsMarker(s) {
		return "(" + s[1:len(s)-1] + ")"
	}
	return s
}

// reachesTitleLimit allows for a space at the cut, which NormalizeTitle trims.
func reachesTitleLimit(title string) bool { return utf8.RuneCountInString(title) >= maxTitleRunes-1 }

func firstRunes(s string, n int) string {
	for i := range s {
		if n == 0 {
			return s[:i]
		}
		n--
	}
	return s
}
