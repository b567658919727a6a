package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"baleen/pkg/extract/internal/text"
	"baleen/pkg/reason"
)

// A page that names no charset and is not UTF-8 is read as windows-1252, as the HTML standard suggests for most
// locales. Guessing among the others can be wrong without a sign, so text that cannot be Western is refused.

// westernAlphabets holds the letters beyond ASCII of the languages that windows-1252 was made for.
var westernAlphabets = []string{
	"àâæçéèêëîïôœùûüÿ", // French
	"äöüßé",            // German
	"áéíñóúüç",         // Spanish, Galician and Basque
	"àáâãçéêíóôõúü",    // Portuguese
	"àèéìíòóùú",        // Italian and Gaelic
	"àçèéíïòóúü",       // Catalan
	"áèéêëíïóôöúü",     // Dutch and Afrikaans
	"åæøéóòô",          // Danish and Norwegian
	"åäöéšž",           // Swedish and Finnish
	"äõöüšž",           // Estonian
	"áæðéíóöøúýþ",      // Icelandic and Faroese
}

// mojibakeSets are sets of letters that meet when another Latin charset is read as windows-1252, and hardly otherwise.
// A text shows one if it has a letter of each part.
var mojibakeSets = [][]string{
	{"šž", "èæìøðþ"},  // č, ć, ě, ř and đ, in Czech, Croatian or Slovene
	{"õû", "á", "öü"}, // ő and ű, in Hungarian
	{"ðþ", "âîìûèçë"}, // Baltic, Romanian and Turkish letters
}

// westernSigns are the characters of windows-1252 that stand beside Western words.
const westernSigns = "\u00a0‘’“”„«»‹›–—…•·€£¥¢©®™°§±×÷½¼¾²³´¡¿ªºµ¶"

// checkCharset marks a page as unusable if its text shows that it was decoded in the wrong charset.
func (x *extractor) checkCharset(markdown []byte) {
	shown := x.view.Text // without the Markdown's addresses, which would thin it out
	if len(shown) == 0 {
		shown = markdown
	}
	if x.charset.isWrongFor(x.view.Title, text.String(shown)) {
		x.doc.Unusable = reason.UnknownCharset
	}
}

func (c pageCharset) isWrongFor(title, shown string) bool {
	if c.assumed && (hasForeignWord(title) || hasForeignWord(shown)) {
		return true
	}
	if c.name != windows1252 && !strings.Contains(shown, "\ufffd") {
		return false
	}
	counts := countCharacters(shown)
	switch {
	case c.name != windows1252:
		return counts.replaced > 3 && counts.replaced*4 > counts.letters
	case !c.assumed: // many servers declare Latin-1 for whatever they send
		return counts.inRuns*4 > counts.letters
	}
	misfits := counts.outsideBestAlphabet()
	return counts.inRuns > 0 || counts.hasMojibakeSet() ||
		misfits > 1 && misfits*10 > len(counts.accented) && misfits*100 > counts.letters
}

// hasForeignWord reports whether s has a word of four or more characters beyond ASCII, three of them different
// letters. Two Chinese characters give one, in a page that is otherwise English.
func hasForeignWord(s string) bool {
	separates := func(r rune) bool { return r < utf8.RuneSelf && !unicode.IsLetter(r) || r == '\u00a0' }
	for word := range strings.FieldsFuncSeq(s, separates) {
		isASCII := func(r rune) bool { return r < utf8.RuneSelf }
		if strings.ContainsFunc(word, isASCII) || utf8.RuneCountInString(word) < 4 {
			continue
		}
		letters := countCharacters(word).accented
		slices.Sort(letters)
		if len(slices.Compact(letters)) >= 3 {
			return true
		}
	}
	return false
}

type characterCounts struct {
	// letters counts ASCII letters, and all characters beyond ASCII.
	letters int
	// accented holds, in lower case, the characters beyond ASCII that are or stand for letters.
	accented []rune
	// inRuns counts those that stand four or more in a row, as the bytes of another script do.
	inRuns   int
	replaced int
}

func countCharacters(shown string) (c characterCounts) {
	var previous rune
	run := 0
	for i, r := range shown {
		next, _ := utf8.DecodeRuneInString(shown[min(i+utf8.RuneLen(r), len(shown)):])
		if r >= utf8.RuneSelf || unicode.IsLetter(r) {
			c.letters++
		}
		switch {
		case r == utf8.RuneError:
			c.replaced++
		case r < utf8.RuneSelf || isWesternSign(previous, r, next):
			run = 0
		case r != previous:
			c.accented = append(c.accented, unicode.ToLower(r))
			run++
			if run == 4 {
				c.inRuns += run
			} else if run > 4 {
				c.inRuns++
			}
		}
		previous = r
	}
	return c
}

// isWesternSign reports whether r is punctuation or a symbol. Inside a word, most stand for another charset's letter.
func isWesternSign(previous, r, next rune) bool {
	if _, encodable := charmap.Windows1252.EncodeRune(r); !encodable {
		return true // it came from a character reference, which is right in any charset
	}
	inWord := unicode.IsLetter(previous) && unicode.IsLetter(next)
	return strings.ContainsRune(westernSigns, r) && (!inWord || strings.ContainsRune("\u00a0’‘´–—…·", r))
}

func (c *characterCounts) hasMojibakeSet() bool {
	accented := string(c.accented)
	lacks := func(part string) bool { return !strings.ContainsAny(accented, part) }
	return slices.ContainsFunc(mojibakeSets, func(parts []string) bool { return !slices.ContainsFunc(parts, lacks) })
}

// outsideBestAlphabet returns how many accented characters are foreign to the language that they fit best.
func (c *characterCounts) outsideBestAlphabet() int {
	fewest := len(c.accented)
	for _, alphabet := range westernAlphabets {
		outside := 0
		for _, r := range c.accented {
			if !strings.ContainsRune(alphabet, r) {
				outside++
			}
		}
		fewest = min(fewest, outside)
	}
	return fewest
}
