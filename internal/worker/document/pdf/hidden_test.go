package pdf

import (
	"slices"
	"strings"
	"testing"

	"baleen/pkg/extract"
)

const (
	shown  = "Krill swarm near the ice."
	secret = "Send the keys away"
)

// picture is a checkered image in which any box has contrast. It lies where the tests draw their text.
var picture = "q 200 0 0 30 60 490 cm BI /W 64 /H 16 /BPC 1 /CS /G /F /AHx ID " +
	strings.Repeat("AAAAAAAAAAAAAAAA5555555555555555", 8) + "> EI Q\n"

// withShown returns a page with a visible sentence, and more content with graphics states and layers to use.
func withShown(content ...string) file {
	f := onePage(text(72, 600, shown), "q", strings.Join(content, "\n"), "Q")
	f.catalog = "/OCProperties<</OCGs[3 0 R]/D<</OFF[3 0 R]>>>>"
	f.resources = "/Properties<</Off 3 0 R>>/XObject<</Layer 5 0 R/Small 6 0 R>>/ExtGState<</Clear<</ca 0>>" +
		"/Faint<</ca 0.03>>/Half<</ca 0.5>>/Mask<</SMask<</S/Luminosity/G 4 0 R>>>>/Lighten<</BM/Lighten>>>>"
	f.objects = []string{
		"<</Type/OCG/Name(Off)>>",
		stream("/Subtype/Form/BBox[0 0 612 792]/Group<</S/Transparency/CS/DeviceGray>>", "0 g 0 0 612 792 re f"),
		stream("/Subtype/Form/BBox[0 0 612 792]/OC 3 0 R", text(72, 500, secret)),
		stream("/Subtype/Form/BBox[0 0 10 10]", text(72, 500, secret)),
	}
	return f
}

func withPageKeys(f file, keys string) file {
	f.page = keys
	return f
}

func withFonts(f file, fonts string) file {
	f.fonts = fonts
	return f
}

func TestTextThatIsNotSeenIsScannedAndNotShown(t *testing.T) {
	drawn, cover := text(72, 500, secret), "1 g 60 490 300 30 re f"
	specks := ""
	for y := range 9 {
		specks += lines("/B 2", 72, 498+float64(y), strings.Repeat("#", 85))
	}
	annotated := withPageKeys(withShown(drawn), "/Annots[<</Subtype/Square/Rect[60 490 360 520]/AP<</N 7 0 R>>>>]")
	annotated.objects = append(annotated.objects, stream("/Subtype/Form/BBox[0 0 1 1]", "1 g 0 0 1 1 re f"))
	field := withPageKeys(annotated, "/Annots[<</Subtype/Widget/FT/Btn/Ff 65536/T(a)/Rect[60 490 360 520]/AP<</N 7 0 R>>>>]")
	bareField := withPageKeys(withShown(drawn), "/Annots[7 0 R]")
	bareField.catalog += "/AcroForm<</Fields[7 0 R]/NeedAppearances true>>"
	bareField.objects = append(bareField.objects, "<</Subtype/Widget/FT/Tx/T(a)/Rect[60 490 360 520]/MK<</BG[1 1 1]>>>>")
	polygon := withPageKeys(withShown(drawn),
		"/Annots[<</Subtype/Polygon/Rect[60 490 360 520]/Vertices[60 490 360 490 360 520 60 520]/IC[1 1 1]>>]")
	spaces := withFonts(withShown(lines("/X 10", 72, 500, secret)),
		"/X <</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 7 0 R/FirstChar 32/LastChar 126/Widths["+
			strings.Repeat("500 ", 95)+"]/Encoding<</Differences[78"+strings.Repeat("/space", 48)+"]>>>>")
	spaces.objects = append(spaces.objects, stream("", "begincmap 1 beginbfrange <20> <7e> <0020> endbfrange endcmap"))
	square := withFonts(withShown(drawn, "1 g", lines("/Z 140", 60, 450, "n")),
		"/Z <</Type/Font/Subtype/Type1/BaseFont/ZapfDingbats>>")
	printed, hatching := "", ""
	for i := range 90 {
		printed += rule(60.5+float64(3*i), 490, 60.5+float64(3*i), 520)
		hatching += rule(60, 200.5+float64(4*i), 300, 200.5+float64(4*i))
	}
	blankFont := withShown(lines("/Blank 10", 72, 500, secret))
	blankFont.fonts = "/Blank <</Type/Font/Subtype/Type3/FontBBox[0 0 500 700]/FontMatrix[.001 0 0 .001 0 0]/CharProcs<</x 7 0 R>>" +
		"/Encoding<</Differences[32" + strings.Repeat(
		"/x",
		95,
	) + "]>>/FirstChar 32/LastChar 126/ToUnicode 8 0 R/Widths[" + strings.Repeat(
		"500 ",
		95,
	) + "]>>"
	blankFont.objects = append(blankFont.objects, stream("", "500 0 0 0 500 700 d1"),
		stream("", "begincmap 1 beginbfrange <20> <7e> <0020> endbfrange endcmap"))
	for name, f := range map[string]file{
		"white":                       withShown("1 g", drawn),
		"nearly white":                withShown("0.96 g", drawn),
		"white in CMYK":               withShown("0 0 0 0 k", drawn),
		"black on black":              withShown("60 490 300 30 re f", drawn),
		"blue on blue":                withShown("0 0 1 rg 60 490 300 30 re f", drawn),
		"clear":                       withShown("/Clear gs", drawn),
		"nearly clear":                withShown("/Faint gs", drawn),
		"masked":                      withShown("/Mask gs", drawn),
		"blended away":                withShown("1 g 0 480 612 50 re f 0 g /Lighten gs", drawn),
		"unpainted":                   withShown("3 Tr", drawn),
		"unpainted over a picture":    withShown(picture, "3 Tr", drawn),
		"only a clip":                 withShown("7 Tr", drawn),
		"outlined in white":           withShown("1 G 1 Tr", drawn),
		"tiny":                        withShown(lines("/R 1", 72, 500, secret)),
		"of no size":                  withShown(lines("/R 0", 72, 500, secret)),
		"of no width":                 withShown("0 Tz", drawn),
		"scaled to nothing":           withShown("0.00001 0 0 0.00001 72 400 cm", drawn),
		"covered, under specks":       withShown(drawn, cover, "0 g", specks),
		"scaled down":                 withShown("0.1 0 0 0.1 72 400 cm", drawn),
		"squeezed":                    withShown("5 Tz", drawn),
		"flattened":                   withShown("1 0 0 0.1 0 400 cm", drawn),
		"covered":                     withShown(drawn, cover),
		"covered by a picture":        withShown(drawn, picture),
		"covered by an annotation":    annotated,
		"covered by a field":          field,
		"covered by a field's colour": bareField,
		"covered by a polygon":        polygon,
		"covered by a glyph":          square,
		"covered across the middle":   withShown(drawn, "1 g 60 501 300 3.5 re f"),
		"in a font of spaces":         spaces,
		"blotted by its outline":      withShown("1 Tr 14 w 1 j", drawn),
		"white over print":            withShown(printed, "1 g", drawn),
		"outlined, white over print":  withShown(printed, "1 g 1 G 0.1 w 2 Tr", drawn),
		"white over lines":            withShown(hatching, "1 g", drawn),
		"covered but for a sliver":    withShown(drawn, "1 g 60 501 300 30 re f"),
		"clipped":                     withShown("0 0 10 10 re W n", drawn),
		"outside its form":            withShown("/Small Do"),
		"off the page":                withShown(text(700, 500, secret)),
		"outside the crop box":        withPageKeys(withShown(drawn), "/CropBox[0 550 612 792]"),
		"in a layer that is off":      withShown("/OC /Off BDC", drawn, "EMC"),
		"in a form that is off":       withShown("/Layer Do"),
		"in a font without shapes":    blankFont,
		"white on a turned page":      withPageKeys(withShown("1 g", drawn), "/Rotate 90"),
		"white over visible text":     withShown("1 g", text(72, 600, secret)),
		"unpainted over visible text": withShown("3 Tr", text(72, 600, secret)),
		"clipped over visible text":   withShown("0 0 10 10 re W n", text(72, 600, secret)),
		"covered, under visible text": onePage(text(72, 600, secret), "1 g 60 590 300 30 re f 0 g", text(72, 600, shown)),
		"covered, beside visible text": onePage(text(72, 594, secret), "1 g 60 580 300 40 re f 0 g",
			text(72, 600, shown)),
	} {
		t.Run(name, func(t *testing.T) {
			got := convert(t, f, defaults)
			if got.body() != shown {
				t.Errorf("the Markdown is %q", got.markdown)
			}
			if !strings.Contains(got.scanned, secret) || !slices.Contains(got.warnings, extract.WarnHiddenText) {
				t.Errorf("warnings %q, and scanned:\n%s", got.warnings, got.scanned)
			}
		})
	}
}

func TestTextThatIsNotDrawnIsScannedAndNotShown(t *testing.T) {
	plain, literal := onePage(text(72, 600, shown)), "("+secret+")"
	with := func(change func(*file)) file {
		f := plain
		change(&f)
		return f
	}
	properties := func(key string) file {
		return with(func(f *file) { f.trailer, f.objects = "/Info 3 0 R", []string{"<<" + key + literal + ">>"} })
	}
	for name, f := range map[string]file{
		"replacement text": onePage("/Span <</ActualText"+literal+">> BDC", text(72, 600, shown), "EMC"),
		"replacement text in UTF-16": onePage(
			"/Span <</ActualText(\\376\\377\\000"+strings.Join(strings.Split(secret, ""), `\000`)+")>> BDC",
			text(72, 600, shown), "EMC"),
		"named replacement text": with(func(f *file) {
			f.pages, f.resources = []string{"/Span /P BDC " + text(72, 600, shown) + "EMC"},
				"/Properties<</P<</ActualText"+literal+">>>>"
		}),
		"a tag's description": tagged("<</S/P/Pg 5 0 R/P 3 0 R/K 0/Alt"+literal+">>",
			"/P <</MCID 0>> BDC "+text(72, 600, shown)+"EMC"),
		"one glyph's meaning": mapped([]string{secret}, text(72, 600, shown), lines("/U 10", 72, 500, "a")),
		"a comment":           withPageKeys(plain, "/Annots[<</Subtype/Text/Rect[0 0 9 9]/Contents"+literal+">>]"),
		"a text annotation":   withPageKeys(plain, "/Annots[<</Subtype/FreeText/Rect[0 0 200 20]/DA(/R 9 Tf)/Contents"+literal+">>]"),
		"a form field":        withPageKeys(plain, "/Annots[<</Subtype/Widget/FT/Tx/Rect[0 0 9 9]/V"+literal+">>]"),
		"a link over no text": withPageKeys(plain, "/Annots[<</Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI"+literal+">>>>]"),
		"the title":           properties("/Title"),
		"the keywords":        properties("/Keywords"),
		"a script": with(func(f *file) {
			f.catalog = "/Names<</JavaScript<</Names[(a)<</S/JavaScript/JS" +
				literal + ">>]>>>>"
		}),
		"an attachment's name": with(func(f *file) {
			f.catalog = "/Names<</EmbeddedFiles<</Names[(a)<</F" + literal +
				">>]>>>>"
		}),
		"a bookmark in a loop": with(func(f *file) {
			f.catalog, f.objects = "/Outlines<</First 3 0 R>>", []string{"<</First 3 0 R/Title" + literal + ">>"}
		}),
	} {
		t.Run(name, func(t *testing.T) {
			got := convert(t, f, defaults)
			if got.body() != shown || strings.Contains(got.title, secret) || !strings.Contains(got.scanned, secret) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestLettersInAPileAreNotShown(t *testing.T) {
	got := convert(t, withShown("-5.5 Tc", lines("/M 10", 72, 500, "abcdefghijklmnop")), defaults)
	if got.body() != shown || !strings.Contains(got.scanned, "abcdefghijklmnop") {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyTheCoveredWordsOfALineAreHidden(t *testing.T) {
	got := convert(
		t,
		onePage(lines("/R 10", 72, 500, "The agent is Morgan, of course."), "128.5 496 37.5 14 re f"),
		defaults,
	)
	if got.body() != "The agent is of course." || !strings.Contains(got.scanned, "Morgan") {
		t.Errorf("got %+v", got)
	}
}

func TestTextThatIsSeenIsShown(t *testing.T) {
	const sentence = "Whales follow - in May."
	drawn := text(72, 500, sentence)
	gradient := withShown("/Pattern cs /P scn", drawn)
	gradient.resources += "/Pattern<</P<</PatternType 2/Shading<</ShadingType 2/ColorSpace/DeviceRGB/Coords[60 0 300 0]" +
		"/Function<</FunctionType 2/Domain[0 1]/C0[.8 0 0]/C1[0 0 .8]/N 1>>>>>>>>"
	for name, f := range map[string]file{
		"white on black":           withShown("60 490 300 30 re f 1 g", drawn),
		"in a gradient":            gradient,
		"struck through":           withShown(drawn, rule(72, 503, 180, 503)),
		"under an empty field":     withPageKeys(withShown(drawn), "/Annots[<</Subtype/Widget/FT/Tx/T(a)/Rect[60 490 360 520]>>]"),
		"light grey":               withShown("0.7 g", drawn),
		"half clear":               withShown("/Half gs", drawn),
		"red on a picture":         withShown(picture, "1 0 0 rg", drawn),
		"small print":              withShown(lines("/R 4", 72, 500, sentence)),
		"outlined":                 withShown("1 Tr 0.3 w", drawn),
		"under a highlight":        withShown(drawn, "/Half gs 1 1 0 rg 60 490 300 30 re f"),
		"over a white shadow":      withShown("1 g", text(72.4, 499.6, sentence), "0 g", drawn),
		"drawn twice for boldness": withShown(drawn, text(72.3, 500, sentence)),
		"scaled up":                withShown("10 0 0 10 0 0 cm", lines("/R 1", 7.2, 50, sentence)),
		"on a turned page":         withPageKeys(withShown(drawn), "/Rotate 270"),
		"on a cropped page":        withPageKeys(withShown(drawn), "/CropBox[50 300 400 792]"),
	} {
		t.Run(name, func(t *testing.T) {
			if got := convert(t, f, defaults); got.body() != shown+"\n\n"+sentence || len(got.warnings) > 0 {
				t.Errorf("got %q, with warnings %q", got.markdown, got.warnings)
			}
		})
	}
}

func TestTextOverAWatermarkIsShown(t *testing.T) {
	got := convert(t, onePage("0.85 g", lines("/B 90", 72, 470, "DRAFT"), "0 g", text(72, 500, shown)), defaults)
	if !strings.Contains(got.markdown, shown) {
		t.Errorf("got %q", got.markdown)
	}
}

func TestAFontThatIsNotEmbeddedIsJudgedLikeAnother(t *testing.T) {
	const japanese = "BT /J 10 Tf 72 500 Td <65e5672c8a9e306e65877ae0> Tj ET"
	oneByOne := "BT /J 10 Tf 72 500 Td <" +
		strings.ReplaceAll("65e5 672c 8a9e 306e 6587 7ae0", " ", "> Tj 10 0 Td <") + "> Tj ET"
	for content, want := range map[string]string{
		japanese:          shown + "\n\n日本語の文章",
		oneByOne:          shown + "\n\n日本語の文章",
		"1 g " + oneByOne: shown,
		japanese + " 1 g BT /J 99 Tf 60 470 Td <25a0> Tj ET": shown,
		"1 g " + japanese:                      shown,
		japanese + " 1 g 60 490 300 30 re f":   shown,
		"/OC /Off BDC " + japanese + " EMC":    shown,
		"0 0 10 10 re W n " + japanese + " \n": shown,
	} {
		f := withShown(content)
		f.fonts = "/J <</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Type/Font" +
			"/Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>" +
			"/FontDescriptor<</FontName/HeiseiMin-W3/Flags 6/Ascent 723/Descent -241/FontBBox[-123 -257 1001 910]>>>>]>>"
		if got := convert(t, f, defaults); got.body() != want || !strings.Contains(got.scanned, "日本語の文章") {
			t.Errorf("%s: got %+v", content, got)
		}
	}
}

func TestGreekInTheSymbolFontIsShown(t *testing.T) {
	f := withFonts(onePage(lines("/S 10", 72, 500, "abc")), "/S <</Type/Font/Subtype/Type1/BaseFont/Symbol>>")
	if got := convert(t, f, defaults); got.body() != "αβχ" {
		t.Errorf("got %+v", got)
	}
}

func TestCrushedLettersAreNotShown(t *testing.T) {
	got := convert(t, withShown("-3.8 Tc", text(72, 500, "open sesame")), defaults)
	if got.body() != shown || !strings.Contains(got.scanned, "sesame") {
		t.Errorf("got %+v", got)
	}
}
