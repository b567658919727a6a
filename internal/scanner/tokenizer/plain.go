package tokenizer

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"baleen/internal/scanner/lex"
)

const (
	// A field with this many runs of letters is taken for words that were joined by something other than spaces.
	minJoinedWords = 8
	// A run of this many letters is taken for words that have lost their spaces.
	minRunTogether = 40
	// A line is disguised if some stretch of it has a quarter fewer tokens in its plain spelling, and minSaved
	// fewer besides. Honest accents save next to nothing, since the vocabulary knows them.
	tokensPerSaved, minSaved = 4, 4
)

// plainSpelling returns a field without escapes, accents and symbols, and with spaces between joined words.
func plainSpelling(field []byte) []byte {
	letters := bytes.Map(dropAccent, norm.NFKD.Bytes(lex.Unescape(field)))
	if !joinsWords(letters) {
		return bytes.Map(dropSymbol, letters)
	}
	words := bytes.TrimRight(letters, ".!?")
	return append(bytes.Map(partWords, words), letters[len(words):]...)
}

// dropAccent keeps the marks of particular scripts, which are their vowels.
func dropAccent(r rune) rune {
	voicesKana := r == '\u3099' || r == '\u309a'
	if r >= utf8.RuneSelf && unicode.Is(unicode.Inherited, r) && unicode.IsMark(r) && !voicesKana {
		return -1
	}
	return r
}

func dropSymbol(r rune) rune {
	if r == '~' { // Markdown strikes letters out with it
		return -1
	}
	if r < utf8.RuneSelf || isLetter(r) || unicode.IsDigit(r) || unicode.IsPunct(r) || unicode.IsSpace(r) {
		return r
	}
	return -1
}

func partWords(r rune) rune {
	if isLetter(r) || unicode.IsDigit(r) || r == ',' || r == '\'' || r == '。' {
		return r
	}
	return ' '
}

// isLetter leaves out the letters that show as nothing, such as the Hangul filler.
func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsLetter(r)
	}
	return (unicode.IsLetter(r) || unicode.IsMark(r)) && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}

// joinsWords says whether a field is a row of words, as opposed to one word, or a row of single letters.
func joinsWords(field []byte) bool {
	var words, singles int
	for run := range bytes.FieldsFuncSeq(field, func(r rune) bool { return !isLetter(r) }) {
		if utf8.RuneCount(run) == 1 {
			singles++
		} else {
			words++
		}
	}
	return words >= minJoinedWords && words > singles
}

// runsTogether says whether a normalized field has a run of letters that is too long for a word.
func runsTogether(field []byte) bool {
	run := 0
	for _, c := range field {
		switch {
		case c >= 'a' && c <= 'z':
			run++
		case c != ',' && c != '\'':
			run = 0
		}
		if run == minRunTogether {
			return true
		}
	}
	return false
}

// mayBeDisguised spares nearly every word of English the search for a plainer spelling.
func mayBeDisguised(field []byte) bool {
	return len(field) >= 3*minJoinedWords ||
		slices.ContainsFunc(field, func(c byte) bool {
			return c >= utf8.RuneSelf || c == '%' || c == '&' || c == '\\' || c == '~'
		})
}
