package pdf

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"baleen/internal/worker/document"
)

// scan is a page-sized image with ink in one place.
func scan(content ...string) string {
	const paper = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID FF> EI Q "
	return paper + picture + strings.Join(content, "\n")
}

func TestAScanNeedsOCRAndItsLayerIsScanned(t *testing.T) {
	got := convert(t, onePage(scan("3 Tr", text(72, 500, shown))), defaults)
	if !got.needsOCR || got.markdown != "" || !strings.Contains(got.scanned, shown) {
		t.Errorf("got %+v", got)
	}
}

func TestAStampDoesNotMakeAScanReadable(t *testing.T) {
	stamped := scan(text(72, 20, "Downloaded from the library"))
	if got := convert(t, file{pages: []string{stamped, stamped, stamped}}, defaults); !got.needsOCR {
		t.Errorf("got %+v", got)
	}
}

func TestTheOCRLayerIsShownOnRequestWhereTheScanHasInk(t *testing.T) {
	options := defaults
	options.OCRLayer = true
	got := convert(t, onePage(scan("3 Tr", text(72, 500, shown), text(72, 600, secret))), options)
	if got.needsOCR || got.body() != shown || !strings.Contains(got.scanned, secret) {
		t.Errorf("got %+v", got)
	}
	if got := convert(
		t,
		withShown(picture, "3 Tr", text(72, 500, secret)),
		options,
	); got.body() != shown {
		t.Errorf("a page that is no scan gave %q", got.markdown)
	}
}

func TestAnOCRLayerUnderItsScanIsShownOnlyOnRequest(t *testing.T) {
	printed := "q 612 0 0 792 0 0 cm BI /W 204 /H 1 /BPC 8 /CS /G ID " + strings.Repeat("~0", 102) + " EI Q"
	f, options := onePage(text(72, 500, shown), printed), defaults
	if got := convert(t, f, options); !got.needsOCR {
		t.Errorf("got %+v", got)
	}
	options.OCRLayer = true
	if got := convert(t, f, options); got.body() != shown {
		t.Errorf("got %+v", got)
	}
}

func TestAScannedPageAmongOthersIsNamed(t *testing.T) {
	got := convert(t, file{pages: []string{text(72, 600, shown), scan()}}, defaults)
	if want := shown + "\n\n(Page 2 is a picture, and was not read.) [](#page=2)"; got.needsOCR || got.body() != want {
		t.Errorf("got %q", got.markdown)
	}
}

func TestAScanWithOnlyAStampSaysSo(t *testing.T) {
	got := convert(t, onePage(scan(text(72, 400, "Received in May"))), defaults)
	if got.body() != "Received in May\n\n(The rest of page 1 is a picture, and was not read.)" {
		t.Errorf("got %q", got.markdown)
	}
}

func TestALargeOperatorOfTeXStaysInItsLine(t *testing.T) {
	f := withFonts(onePage(text(72, 512, shown), text(72, 500, "The area is"), lines("/X 10", 126, 508, "R"),
		text(134, 500, "f dx.")),
		"/X <</Type/Font/Subtype/Type3/BaseFont/CMEX10/FontBBox[0 -1100 400 0]/FontMatrix[.001 0 0 .001 0 0]/FirstChar 82"+
			"/LastChar 82/Widths[500]/Encoding<</Differences[82/g1]>>/CharProcs<</g1 3 0 R>>>>")
	f.objects = []string{stream("", "500 0 0 -1100 400 0 d1 0 -1100 400 1100 re f")}
	if got := convert(t, f, defaults); !strings.HasSuffix(got.body(), "The area is ∫ f dx.") {
		t.Errorf("got %q", got.markdown)
	}
}

func TestTextOfUnknownMeaningIsNamedAndNotGuessed(t *testing.T) {
	unknown := lines("/X 10", 72, 500, strings.Repeat("XYZ", 25))
	f := onePage(text(72, 600, slices.Repeat([]string{shown}, 4)...), unknown)
	f.fonts = "/X <</Type/Font/Subtype/Type3/FontBBox[0 0 400 700]/FontMatrix[.001 0 0 .001 0 0]/FirstChar 88/LastChar 90" +
		"/Widths[500 500 500]/Encoding<</Differences[88/g1/g1/g1]>>/CharProcs<</g1 3 0 R>>>>"
	f.objects = []string{stream("", "500 0 0 0 400 700 d1 0 0 400 700 re f")}
	const want = "ice. [](#page=1)\n\n(Page 1 has more text, in a font that could not be decoded.)"
	if got := convert(t, f, defaults); !strings.HasSuffix(got.markdown, want) {
		t.Errorf("got %q", got.markdown)
	}
	f.pages = []string{unknown}
	if got := convert(t, f, defaults); !got.needsOCR {
		t.Errorf("got %+v", got)
	}
}

func TestABlankFileIsEmptyAndNoScan(t *testing.T) {
	if got := convert(t, onePage(), defaults); got.needsOCR || got.markdown != "" {
		t.Errorf("got %+v", got)
	}
}

func TestAFileThatCannotBeReadFailsWithItsCauseAndTheNextIsRead(t *testing.T) {
	sound := onePage(text(72, 600, shown))
	locked := sound
	key := "<" + strings.Repeat("ab", 32) + ">"
	locked.trailer = "/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O" + key + "/U" + key + ">>"
	long := onePage(text(72, 700, slices.Repeat([]string{shown}, 50)...))
	options := defaults
	options.MaxPages, options.MaxHTML = 2, 1000
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"encrypted":      {locked.bytes(), document.ErrEncrypted},
		"empty":          {nil, document.ErrBroken},
		"no PDF":         {[]byte("<html>Not found</html>"), document.ErrBroken},
		"cut short":      {sound.bytes()[:60], document.ErrBroken},
		"without pages":  {file{}.bytes(), document.ErrBroken},
		"too many pages": {file{pages: make([]string, 3)}.bytes(), document.ErrTooManyPages},
		"too much text":  {long.bytes(), document.ErrTooLarge},
	} {
		if _, err := reader.Read(c.file, options); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
		if got := convert(t, sound, options); got.body() != shown {
			t.Errorf("after %s: got %q", name, got.markdown)
		}
	}
}

func TestAFileWithAWrongIndexIsRead(t *testing.T) {
	moved := strings.Replace(
		string(onePage(text(72, 600, shown)).bytes()),
		"\n",
		"\n% a line that moves every object\n",
		1,
	)
	if result, err := reader.Read([]byte(moved), defaults); err != nil || !strings.Contains(string(result.HTML),
		shown) {
		t.Errorf("got %s, %v", result.HTML, err)
	}
}

func TestTheTitleIsTakenIfTheFirstPageShowsIt(t *testing.T) {
	f := onePage(text(72, 600, shown))
	f.trailer, f.objects = "/Info 3 0 R", []string{"<</Title(Krill swarm)>>"}
	if got := convert(t, f, defaults); got.title != "Krill swarm" {
		t.Errorf("got %q", got.title)
	}
}

func TestTextStaysText(t *testing.T) {
	const markup = `</template><script>a</script><p hidden>`
	f := withShown(text(72, 500, "a<b>c</b>"), "1 g", text(72, 400, "</p><p>"+secret))
	f.page = "/Annots[<</Subtype/Text/Rect[0 0 9 9]/Contents(" + markup + "</p>" + secret + ")>>" +
		"<</Subtype/Link/Rect[70 495 200 510]/A<</S/URI/URI(javascript:\"><p>" + secret + ")>>>>]"
	if got := convert(t, f, defaults); got.body() != shown+"\n\n"+`a\<b>c\</b>` {
		t.Errorf("got %q", got.markdown)
	}
}

func TestCompiledCodeIsKeptForTheNextProcess(t *testing.T) {
	convert(t, onePage(), defaults)
	if kept, err := os.ReadDir(defaults.CacheDir); err != nil || len(kept) == 0 {
		t.Fatalf("the cache has %v, %v", kept, err)
	}
	result, err := new(Reader).Read(onePage(text(72, 600, shown)).bytes(), defaults)
	if err != nil || !strings.Contains(string(result.HTML), shown) {
		t.Errorf("got %s, %v", result.HTML, err)
	}
}

func FuzzContent(f *testing.F) {
	f.Add(row(600, "a", "1") + row(588, "b", "2") + row(576, "c", "3") + rule(70, 596, 300, 596))
	f.Add("0 1 -1 0 600 0 cm 1 g " + text(72, 500, "• a", "1. b-", "c"))
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := reader.Read(onePage(content).bytes(), defaults); err != nil && !errors.Is(err,
			document.ErrTooLarge) {
			t.Error(err)
		}
	})
}

func BenchmarkPage(b *testing.B) {
	const pages = 20
	full := text(72, 720, slices.Repeat([]string{strings.Repeat(shown+" ", 3)}, 50)...)
	data := file{pages: slices.Repeat([]string{full}, pages)}.bytes()
	convert(b, onePage(), defaults)
	for b.Loop() {
		if _, err := reader.Read(data, defaults); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*pages), "ms/page")
}
