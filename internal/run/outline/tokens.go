package outline

import (
	"math"
	"unicode/utf8"
)

// Cost is an estimate of a text's size for a tokenizer, in eighths of a token. The weights err on the high side:
// docs/export.md compares them with real tokenizers.
type Cost int

// Token is the cost of one token.
const Token Cost = 8

const (
	// A word's letters past shortWord cost more, as long words are rare. A capital adds to its letter, and a capital
	// after a small letter adds again.
	shortWord                                         = 5
	letterCost, lateLetterCost, capitalCost, humpCost = 2, 3, 3, 6
	firstDigitCost, digitCost                         = 15, 2
	spaceCost, newlineCost                            = 3, 4
)

// CostOf returns the cost of a text. Lines cost together what they cost apart.
func CostOf(text string) Cost {
	_, cost := spend(text, math.MaxInt)
	return cost
}

// FitCost is Fit for a limit on the cost. It takes one character at least.
func FitCost(text string, limit Cost) int {
	_, first := utf8.DecodeRuneInString(text)
	if n := Within(text, limit); n > utf8.UTFMax {
		return Fit(text, n)
	}
	return first
}

// Within returns the length of the longest start of text that costs at most limit.
func Within(text string, limit Cost) int {
	n, _ := spend(text, limit)
	return n
}

func spend(text string, limit Cost) (n int, total Cost) {
	letters, previous := 0, ' '
	for at, r := range text {
		var cost Cost
		if isSmall(r) || 'A' <= r && r <= 'Z' {
			letters++
			cost = costOfLetter(r, previous, letters)
		} else {
			letters = 0
			cost = costOfOther(r, previous)
		}
		if total+cost > limit {
			return at, total
		}
		total += cost
		previous = r
	}
	return len(text), total
}

func isSmall(r rune) bool { return 'a' <= r && r <= 'z' }
func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func costOfLetter(r, previous rune, place int) Cost {
	cost := Cost(letterCost)
	if place > shortWord {
		cost = lateLetterCost
	}
	switch {
	case isSmall(r):
		return cost
	case isSmall(previous):
		return cost + capitalCost + humpCost
	}
	return cost + capitalCost
}

func costOfOther(r, previous rune) Cost {
	switch {
	case r == ' ':
		return spaceCost
	case r == '\n':
		return newlineCost
	case isDigit(r) && isDigit(previous):
		return digitCost
	case isDigit(r):
		return firstDigitCost
	case r < utf8.RuneSelf:
		return Token
	}
	return costBeyondASCII(r)
}

func costBeyondASCII(r rune) Cost {
	switch {
	case r < 0x370: // an accented letter, which also breaks its word
		return 18
	case 0x400 <= r && r < 0x460: // Cyrillic
		return 5
	case r < 0x800: // Greek, Hebrew, Arabic
		return 9
	case 0x2000 <= r && r < 0xA000, 0xAC00 <= r && r < 0xD7B0, 0xFF00 <= r && r < 0xFFF0: // symbols and CJK
		return 13
	case r < 0x10000:
		return 17
	}
	return 3 * Token
}
