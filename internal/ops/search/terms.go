package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxWord is in bytes, and leaves room for a SHA-512 in hex. What is longer is data, not a word.
const maxWord = 128

// analyzer turns text into terms. It is for one goroutine.
type analyzer struct {
	// forQuery leaves out the single characters of an unspaced run that has pairs.
	forQuery bool
	// folded remembers the term of each word, as stemming is slow and words repeat.
	folded map[string]string
}

func newAnalyzer() *analyzer { return &analyzer{folded: map[string]string{}} }

// terms emits the terms of Markdown: each word, and a name such as os.path or max_size also as a whole.
// Where a script does not space its words, each character and each pair of neighbours is a term.
func (a *analyzer) terms(text string, emit func(term string)) {
	var nameStart, nameEnd, parts int
	endName := func() {
		if parts > 1 {
			a.word(text[nameStart:nameEnd], emit)
		}
	}
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch kind := kindOf(r); {
		case kind == letter:
			if parts == 0 || at != nameEnd+1 || strings.IndexByte("._-", text[nameEnd]) < 0 {
				endName()
				nameStart, parts = at, 0
			}
			size = span(text[at:], letter)
			a.word(text[at:at+size], emit)
			a.camelCaseParts(text[at:at+size], emit)
			nameEnd = at + size
			parts++
		case kind == unspaced:
			size = span(text[at:], unspaced)
			a.pairs(text[at:at+size], emit)
		case strings.HasPrefix(text[at:], "]("): // a link's target is not what the page says
			if end := strings.IndexAny(text[at+2:], ") \n]"); end >= 0 {
				size = 2 + end
			}
		}
		at += size
	}
	endName()
}

func (a *analyzer) word(word string, emit func(string)) {
	if len(word) > maxWord {
		return
	}
	term, known := a.folded[word]
	if !known {
		term = fold(word)
		a.folded[word] = term
	}
	if term != "" {
		emit(term)
	}
}

// camelCaseParts emits the parts of a name such as KeepAlive or SSLProtocol.
func (a *analyzer) camelCaseParts(word string, emit func(string)) {
	isUpper := func(i int) bool { return 'A' <= word[i] && word[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(word) && 'a' <= word[i] && word[i] <= 'z' }
	start := 0
	for i := 1; i < len(word) && len(word) <= maxWord; i++ {
		// A capital after others starts a part only before two small letters: URLs is one word.
		if isUpper(i) && (isLower(i-1) || isUpper(i-1) && isLower(i+1) && isLower(i+2)) {
			a.word(word[start:i], emit)
			start = i
		}
	}
	if start > 0 {
		a.word(word[start:], emit)
	}
}

// fold drops case, width, accents and vowel points, and the ending of an English word.
func fold(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		word = strings.Map(dropAccent, cases.Fold().String(norm.NFKD.String(word)))
	}
	word = strings.ToLower(word)
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// dropAccent is a mapping that removes accents, vowel points and invisible format characters.
func dropAccent(r rune) rune {
	accent := unicode.Is(unicode.Mn, r) && unicode.In(r, unicode.Inherited, unicode.Hebrew, unicode.Arabic)
	if accent || unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}

func (a *analyzer) pairs(text string, emit func(string)) {
	text = norm.NFKC.String(text)
	singles := !a.forQuery || utf8.RuneCountInString(text) == 1
	previous := -1
	for at := 0; at < len(text); {
		_, size := utf8.DecodeRuneInString(text[at:])
		if singles {
			emit(text[at : at+size])
		}
		if previous >= 0 {
			emit(text[previous : at+size])
		}
		previous, at = at, at+size
	}
}

type runeKind int

const (
	separator runeKind = iota
	// letter includes digits.
	letter
	// unspaced is a letter of a script that does not space its words. Korean counts, as it joins particles to them.
	unspaced
	// combining belongs to the character before it.
	combining
)

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func kindOf(r rune) runeKind {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
		return letter
	case r < utf8.RuneSelf:
		return separator
	case r == 'ﾞ', r == 'ﾟ', r == '\u200C', r == '\u200D', r == '\u00AD', unicode.IsMark(r):
		return combining
	case !unicode.IsLetter(r) && !unicode.IsNumber(r):
		return separator
	case r >= 0xE00 && (r == 'ー' || r == 'ｰ' || unicode.In(r, unspacedScripts...)):
		return unspaced
	default:
		return letter
	}
}

// span returns the length of the run of one kind, with its combining marks, that text starts with.
func span(text string, kind runeKind) int {
	for at, r := range text {
		if k := kindOf(r); k != kind && k != combining {
			return at
		}
	}
	return len(text)
}
