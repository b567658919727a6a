package office

import (
	"fmt"
	"strings"
	"testing"
)

const (
	blackFill = `<a:solidFill><a:srgbClr val="000000"/></a:solidFill>`
	clearFill = `<a:solidFill><a:srgbClr val="FFFF00"><a:alpha val="30000"/></a:srgbClr></a:solidFill>`

	inFront, behindText = `relativeHeight="9"><wp:wrapNone/>`, `behindDoc="1"><wp:wrapNone/>`
)

// floatingShape is a paragraph with a shape of 400 by 60 points, which starts some points below its top.
func floatingShape(kind, from string, down int, fill, content string) string {
	return fmt.Sprintf(`<w:p><w:r><w:drawing><wp:anchor %s<wp:positionV relativeFrom="%s"><wp:posOffset>%d`+
		`</wp:posOffset></wp:positionV><wp:extent cx="5080000" cy="762000"/><a:graphic><a:graphicData><wps:wsp>`+
		`<wps:spPr>%s</wps:spPr>%s</wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing></w:r></w:p>`,
		kind, from, down*emus, fill, content)
}

func TestFloatingShapesDecideWhatWordShows(t *testing.T) {
	text, pale := para("", words), para(whiteText, words)
	cover := floatingShape(inFront, "paragraph", 0, whiteFill, "")
	boxed := "<wps:txbx><w:txbxContent>" + text + "</w:txbxContent></wps:txbx>"
	const pageBreak = `<w:p><w:r><w:br w:type="page"/></w:r></w:p>`
	wantVisibility(t, false, map[string]parts{
		"covered":               docx(cover + text),
		"covered from below":    docx(text + floatingShape(inFront, "paragraph", -30, whiteFill, "")),
		"covered on the page":   docx(text + strings.Repeat("<w:p/>", 20) + floatingShape(inFront, "page", 60, darkFill, "")),
		"covered table":         docx(cover + wordTable("", "")),
		"covered box":           docx(cover + floatingShape(`relativeHeight="1">`, "paragraph", -12, "", boxed)),
		"black on a black one":  docx(floatingShape(behindText, "paragraph", 0, blackFill, "") + text),
		"white beside dark one": docx(floatingShape(behindText, "paragraph", 99, darkFill, "") + pale),
		"white on a deleted one": docx(strings.NewReplacer("<w:r>", "<w:del><w:r>", "</w:r>", "</w:r></w:del>").
			Replace(floatingShape(behindText, "paragraph", 0, darkFill, "")) + pale),
		"covered by VML": docx(`<w:p><w:r><w:pict><v:rect style="position:absolute;width:300pt;height:50pt"/>` +
			`</w:pict></w:r></w:p>` + text),
	})
	wantVisibility(t, true, map[string]parts{
		"white on a dark one": docx(floatingShape(behindText, "paragraph", 0, darkFill, "") + pale),
		"above":               docx(text + cover),
		"below":               docx(cover + strings.Repeat("<w:p/>", 6) + text),
		"on the next page":    docx(cover + pageBreak + text),
		"wrapped around":      docx(floatingShape(`><wp:wrapSquare/>`, "paragraph", 0, whiteFill, "") + text),
		"under a clear one":   docx(floatingShape(inFront, "paragraph", 0, clearFill, "") + text),
		"box on top":          docx(cover + floatingShape(`relativeHeight="10">`, "paragraph", -12, "", boxed)),
	})
}

// anchored is a shape from the top of a column, counted from 0, over three columns and rows.
func anchored(column int, fill, content string) string {
	return fmt.Sprintf(`<xdr:twoCellAnchor><xdr:from><xdr:col>%d</xdr:col></xdr:from><xdr:to><xdr:col>%d</xdr:col>`+
		`<xdr:row>3</xdr:row></xdr:to><xdr:sp><xdr:spPr>%s</xdr:spPr>%s</xdr:sp></xdr:twoCellAnchor>`,
		column, column+3, fill, content)
}

func drawnOn(rows, anchors string) parts {
	return xlsx(rows, `<x:drawing r:id="drawing"/>`).with(parts{
		"xl/_rels/sheet.xml.rels": links("drawing", "drawing.xml"), "xl/drawing.xml": "<xdr:wsDr>" + anchors + "</xdr:wsDr>",
	})
}

func TestShapesAndDistanceDecideWhatExcelShows(t *testing.T) {
	row := wordsRow("", plainCell)
	label := func(color string) string {
		return `<xdr:txBody><a:p><a:r><a:rPr sz="1100">` + color + "</a:rPr><a:t>" + words + "</a:t></a:r></a:p></xdr:txBody>"
	}
	wantVisibility(t, false, map[string]parts{
		"covered cell": drawnOn(row, anchored(0, whiteFill, "")),
		"covered box":  drawnOn("", anchored(0, "", label(""))+anchored(0, whiteFill, "")),
		"far down":     xlsx(wordsRow(`r="5000"`, plainCell), ""),
		"far across":   xlsx(strings.Replace(row, "B1", "ZZ1", 1), ""),
	})
	wantVisibility(t, true, map[string]parts{
		"beside a shape":      drawnOn(row, anchored(2, whiteFill, "")),
		"under a clear one":   drawnOn(row, anchored(0, clearFill, "")),
		"white on a dark one": drawnOn("", anchored(0, blackFill, "")+anchored(0, "", label(whiteFill))),
		"a little way down":   xlsx(wordsRow(`r="500"`, plainCell), ""),
		"where the sheet opens": xlsx(wordsRow(`r="5000"`, plainCell),
			`<x:sheetViews><x:sheetView topLeftCell="A4990"/></x:sheetViews>`),
	})
}
