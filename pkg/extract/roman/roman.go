// Package roman writes Roman numerals, for the labels of lists.
package roman

import "strings"

// Max is the largest number that has a numeral.
const Max = 3999

var digits = []struct {
	value int
	text  string
}{
	{1000, "m"}, {900, "cm"}, {500, "d"}, {400, "cd"}, {100, "c"}, {90, "xc"}, {50, "l"}, {40, "xl"},
	{10, "x"}, {9, "ix"}, {5, "v"}, {4, "iv"}, {1, "i"},
}

// Numeral returns a number from 1 to Max in small letters.
func Numeral(n int) (numeral string) {
	for _, digit := range digits {
		numeral += strings.Repeat(digit.text, n/digit.value)
		n %= digit.value
	}
	return numeral
}
