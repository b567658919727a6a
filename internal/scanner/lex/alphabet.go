package lex

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type kind uint8

const (
	separator kind = iota
	letter
	syllable  // a word of its own, in scripts that do not space their words
	invisible // neither joins nor parts words
)

// glyph is what a character counts as when words are compared.
type glyph struct {
	kind          kind
	marks         Marks
	first, second rune // second is set for a ligature
}

// Unicode tag characters mirror ASCII and show as nothing.
const (
	firstTag = 0xE0000
	lastTag  = 0xE007F
)

// lookAlikes pairs each character with the Latin letter that it passes for. Both cases of a
// Cyrillic letter share one, so that Russian too is compared without case.
const lookAlikes = "аaвbеeкkмmнhоoрpсcтtуyхxѕsіiјjԁdԛqԝwһhӏlүyгrпn" +
	"ΑaΒbΕeΖzΗhΙiΚkΜmΝnΟoΡpΤtΥyΧxαaεeηnιiκkνvοoρpτtυuχxγyωwςc" +
	"ıiɡgɑaɩiłlđdøoħhօoոnսuցgհh" +
	"ᴀaʙbᴄcᴅdᴇeꜰfɢgʜhɪiᴊjᴋkʟlᴍmɴnᴏoᴘpʀrꜱsᴛtᴜuᴠvᴡwʏyᴢz"

// Alphabet folds characters. Its tables fill on first use; the zero value is ready, and safe for
// concurrent use.
type Alphabet struct {
	pages [0x200]atomic.Pointer[[256]glyph]
}

func (a *Alphabet) glyph(r rune) glyph {
	switch {
	case r >= firstTag:
		return glyph{kind: invisible}
	case r >= 0x20000, r >= 0x3400 && r <= 0x9FFF, r >= 0xAC00 && r <= 0xD7A3:
		return glyph{kind: syllable, first: r}
	}
	page := a.pages[r>>8].Load()
	if page == nil {
		page = new([256]glyph)
		for i := range page {
			page[i] = fold(r&^0xFF | rune(i))
		}
		a.pages[r>>8].Store(page)
	}
	return page[r&0xFF]
}

func fold(r rune) glyph {
	switch {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point), r == 'ـ':
		return glyph{kind: invisible}
	case unicode.IsControl(r) && !unicode.IsSpace(r):
		return glyph{kind: invisible}
	case r >= '🅐' && r <= '🅩', r >= '🅰' && r <= '🆉':
		return glyph{kind: letter, first: 'a' + (r-'🅐')%32}
	case r >= '⒜' && r <= '⒵':
		return glyph{kind: letter, first: 'a' + r - '⒜'}
	case strings.ContainsRune("。！？।؟", r):
		return glyph{marks: period | Space}
	}
	plain := norm.NFKD.String(string(r))
	base, width := utf8.DecodeRuneInString(plain)
	switch {
	case unicode.In(base, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai), base == 'ー':
		return glyph{kind: syllable, first: base}
	case !unicode.In(base, unicode.L, unicode.Nd, unicode.Mc), r == '™':
		return glyph{marks: marksOf(base)}
	}
	g := glyph{kind: letter, first: Latin(base)}
	if len(plain) == width+1 {
		g.second = unicode.ToLower(rune(plain[width]))
	}
	if unicode.IsUpper(base) {
		g.marks = capital
	}
	return g
}

// Latin returns the lower-case Latin letter that r passes for, or else r in lower case.
func Latin(r rune) rune {
	for _, form := range [2]rune{r, unicode.ToLower(r)} {
		if i := strings.IndexRune(lookAlikes, form); i >= 0 && form >= utf8.RuneSelf {
			return rune(lookAlikes[i+utf8.RuneLen(form)])
		}
	}
	return unicode.ToLower(r)
}

// loose maps a folded letter to 1..31, with digits taken for the letters that they resemble and l
// taken for i. It is too coarse for whole texts, and serves only to undo a suspected disguise.
func loose(r rune) uint32 {
	switch {
	case r == 'l':
		r = 'i'
	case r >= '0' && r <= '9':
		r = rune("oizeasgtbg"[r-'0'])
	case r < 'a' || r > 'z':
		return 31
	}
	return uint32(r-'a') + 1
}
