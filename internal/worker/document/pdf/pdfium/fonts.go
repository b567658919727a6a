package pdfium

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"baleen/internal/worker/document/pdf/page"
)

// font is what a page says of a font, and what its glyphs there show.
type font struct {
	style    page.Style
	embedded bool
	// symbols is set for a font of bullets and arrows, whose letters are not what it draws.
	symbols bool
	// operators is set for TeX's font of large operators and brackets.
	operators bool

	// narrow and wide are the advances of such letters as i and such as n. tallest is the height of the tallest letter.
	// All are shares of the font's size.
	narrow, wide, tallest float64
	// unmapped counts the glyphs without a meaning, and vowels those of them whose code is that of a small vowel.
	unmapped, vowels int
}

// The names of TeX's fonts give their traits in two or three letters.
var (
	boldName      = regexp.MustCompile(`bold|black|heavy|demi|-medi(ital)?$|-bd|^(cm|ec|sf)(ss)?(bx|b\d|sx)`)
	italicName    = regexp.MustCompile(`ital|obli|slant|-(bold)?it$|^(cm|ec|sf)(bx)?(ti|sl)`)
	mathName      = regexp.MustCompile(`math|^cm(mi|sy)`)
	monospaceName = regexp.MustCompile(`mono([^t]|$)|courier|consol|typewriter|menlo|nimbusmon|^(cm|ec|sf|tx)(sl|i)?tt`)
	symbolsName   = regexp.MustCompile(`wingding|webding`)
)

func (r *reader) readFont(id handle) *font {
	const italicFlag, boldFlag = 1 << 6, 1 << 18
	name := strings.ToLower(r.utf8("FPDFFont_GetBaseFontName", id))
	name = name[strings.IndexByte(name, '+')+1:]
	flags := max(r.int("FPDFFont_GetFlags", id), 0)
	f := &font{embedded: r.ok("FPDFFont_GetIsEmbedded", id), symbols: symbolsName.MatchString(name)}
	f.operators = strings.HasPrefix(name, "cmex") || strings.HasPrefix(name, "lmmathextension")
	if flags&boldFlag != 0 || boldName.MatchString(name) {
		f.style |= page.Bold
	}
	if (flags&italicFlag != 0 || italicName.MatchString(name)) && !mathName.MatchString(name) {
		f.style |= page.Italic
	}
	if monospaceName.MatchString(name) {
		f.style |= page.Monospace
	}
	return f
}

// describeFonts gives each glyph its style, its true size and its final text. What fonts declare is often wrong.
func (r *reader) describeFonts() {
	for i := range r.glyphs {
		r.glyphs[i].object.font.observe(&r.glyphs[i])
	}
	for i := range r.glyphs {
		g := &r.glyphs[i]
		f := g.object.font
		g.Style = f.style
		if f.narrow > 0.52 && math.Abs(f.narrow-f.wide) < 0.01 { // The half-width letters of CJK fonts are no code.
			g.Style |= page.Monospace
		}
		if f.tallest > 0 && (f.tallest < 0.25 || f.tallest > 3.5) { // A Type 3 font has a scale of its own.
			const capitalHeight = 0.72
			g.Size *= f.tallest / capitalHeight
		}
		g.Text = f.meaning(g)
		// TeX hangs these from a raised baseline, which would make a line of its own.
		if (f.operators || g.Text == "√") && g.Turns == 0 && g.ink.MidY() > g.Y {
			const mathAxis = 0.25
			g.Y = g.ink.MidY() + mathAxis*g.Size
			g.Box.Top, g.Box.Bottom = g.ink.Top, g.ink.Bottom
		}
	}
}

func (f *font) observe(g *glyph) {
	c, size := utf8.DecodeRuneInString(g.Text)
	if g.unmapped {
		f.unmapped++
		if strings.ContainsRune("aeiou", c) {
			f.vowels++
		}
	}
	if size != len(g.Text) || g.Size == 0 || !unicode.IsLetter(c) && !unicode.IsDigit(c) {
		return
	}
	advance, height := g.Box.Width(), g.ink.Height()
	if g.Turns%2 == 1 {
		advance, height = g.Box.Height(), g.ink.Width()
	}
	if f.embedded {
		f.tallest = max(f.tallest, height/g.Size)
	}
	switch c {
	case 'i', 'l', 't', 'I':
		f.narrow = advance / g.Size
	case 'n', 'e', 'o', 'a', 'E':
		f.wide = advance / g.Size
	}
}

// meaning returns a glyph's text, which is empty if it is unknown.
func (f *font) meaning(g *glyph) string {
	c, _ := utf8.DecodeRuneInString(g.Text)
	switch {
	case f.symbols && (c < 0x100 || c >= 0xF000), c == 0xF0B7, c == 0xF0A7:
		return "•"
	case f.operators && g.unmapped:
		return texOperators[c]
	case g.unmapped:
		// Old fonts without a table use ASCII, with TeX's ligatures. In others the codes are arbitrary.
		const sample = 30
		if f.unmapped >= sample && f.vowels*8 < f.unmapped {
			return ""
		}
		if f.vowels > 0 && texLigatures[c] != "" {
			return texLigatures[c]
		}
		if c <= ' ' || c > '~' {
			return ""
		}
	case unicode.IsControl(c), c == 0xFFFD, c == 0xFFFE:
		return ""
	case 0xF020 < c && c < 0xF040: // The digits and signs of the Symbol font.
		return string(c - 0xF000)
	}
	return g.Text
}

// texLigatures has the codes of the OT1 and T1 encodings.
var texLigatures = map[rune]string{
	11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl", 16: "“", 17: "”", 21: "–", 22: "—",
	27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl", 136: "•",
}

// texOperators has the commonest codes of the OMX encoding, which has each sign in several sizes.
var texOperators = map[rune]string{
	0: "(", 1: ")", 2: "[", 3: "]", 8: "{", 9: "}", 16: "(", 17: ")", 18: "(", 19: ")", 20: "[", 21: "]", 26: "{", 27: "}",
	'h': "[", 'i': "]", 'n': "{", 'o': "}", 'P': "∑", 'X': "∑", 'Q': "∏", 'Y': "∏", 'R': "∫", 'Z': "∫",
	'S': "⋃", '[': "⋃", 'T': "⋂", '\\': "⋂", 'p': "√", 'q': "√", 'r': "√", 's': "√",
}
