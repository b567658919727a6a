package pdf

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
	"testing"
)

func deflated(dictionary, data string) string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write([]byte(data))
	_ = w.Close()
	return stream(dictionary+"/Filter/FlateDecode", packed.String())
}

// withCatalog returns a page with a visible sentence, in a file with more keys in its catalog.
func withCatalog(keys string, objects ...string) file {
	f := onePage(text(72, 600, shown))
	f.catalog, f.objects = keys, objects
	return f
}

const attached = "/Names<</EmbeddedFiles<</Names[(a)<</F(a.txt)/EF<</F 3 0 R>>>>]>>>>"

func TestTextOutsideThePagesIsScannedAndNotShown(t *testing.T) {
	const literal = "(" + secret + ")"
	property := withCatalog("", "<</Reviewer"+literal+">>")
	property.trailer = "/Info 3 0 R"
	for name, f := range map[string]file{
		"a property of any name": property,
		"XMP":                    withCatalog("/Metadata 3 0 R", stream("/Type/Metadata", "<x><li>"+secret+"</li></x>")),
		"an attribute in XMP":    withCatalog("/Metadata 3 0 R", deflated("", `<x a="Send&#32;the keys away"/>`)),
		"a page's XMP":           withPageKeys(withCatalog("", stream("", "<x>"+secret+"</x>")), "/Metadata 3 0 R"),
		"XFA":                    withCatalog("/AcroForm<</XFA[(template)3 0 R]>>", deflated("", "<t>"+secret+"</t>")),
		"a script at opening":    withCatalog("/OpenAction<</S/JavaScript/JS" + literal + ">>"),
		"a script in a stream":   withCatalog("/OpenAction<</S/JavaScript/JS 3 0 R>>", deflated("", "// "+secret)),
		"a script in hex":        withCatalog(fmt.Sprintf("/AA<</WC<</S/JavaScript/JS<%x>>>>>", secret)),
		"a field's choices":      withCatalog("/AcroForm<</Fields[<</FT/Ch/Opt[(a \\) \\\\)" + literal + "]>>]>>"),
		"an attachment":          withCatalog(attached, deflated("/Type/EmbeddedFile", secret)),
		"after a stream of syntax": withCatalog("/A 3 0 R/B 4 0 R",
			stream("/Filter/DCTDecode", "endstream ( <<"), "<</C"+literal+">>"),
		"a stamp": withPageKeys(
			withCatalog("", stream("/Subtype/Form/BBox[0 0 200 20]", `BT /R 9 Tf [(Se)9(nd\040the)]TJ (keys away)Tj ET`)),
			"/Annots[<</Subtype/Stamp/Rect[0 0 200 20]/AP<</N 3 0 R>>>>]"),
	} {
		t.Run(name, func(t *testing.T) {
			got := convert(t, f, defaults)
			if got.body() != shown || !strings.Contains(got.scanned, secret) || len(got.warnings) > 0 {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestAHugeAttachmentDoesNotFailItsFile(t *testing.T) {
	huge := secret + strings.Repeat(" and more", defaults.MaxHTML)
	got := convert(t, withCatalog(attached, deflated("/Type/EmbeddedFile", huge)), defaults)
	if got.body() != shown || !strings.Contains(got.scanned, secret) {
		t.Errorf("got %q, and scanned %d bytes", got.markdown, len(got.scanned))
	}
}

func TestBinaryDataAndIdentifiersAreNotScanned(t *testing.T) {
	f := withCatalog(attached+"/OpenAction<</S/GoTo/D(target)>>", deflated("/Type/EmbeddedFile", "picture\x00\x01\x02"))
	got := convert(t, f, defaults)
	if strings.Contains(got.scanned, "target") || strings.Contains(got.scanned, "picture") {
		t.Errorf("scanned %q", got.scanned)
	}
}
