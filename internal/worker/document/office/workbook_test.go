package office

import (
	"fmt"
	"html"
	"strings"
	"testing"
)

const cellStyles = `<x:styleSheet><x:numFmts><x:numFmt numFmtId="164" formatCode=";;;"/>
<x:numFmt numFmtId="165" formatCode="[White]@"/></x:numFmts>
<x:fonts><x:font/><x:font><x:color theme="0"/></x:font><x:font><x:sz val="1"/></x:font></x:fonts>
<x:fills><x:fill/><x:fill><x:patternFill patternType="solid"><x:fgColor indexed="8"/></x:patternFill></x:fill></x:fills>
<x:cellXfs><x:xf/><x:xf fontId="1"/><x:xf fontId="2"/><x:xf fillId="1"/><x:xf numFmtId="164"/><x:xf numFmtId="165"/>
<x:xf fontId="1" fillId="1"/></x:cellXfs>
<x:dxfs><x:dxf><x:font><x:color rgb="FFFFFFFF"/></x:font></x:dxf></x:dxfs></x:styleSheet>`

// The styles above, by their index.
const (
	plainCell = iota
	whiteCell
	tinyCell
	blackCell
	blankFormatCell
	whiteFormatCell
	invertedCell
)

func workbookPart(properties, state string) string {
	return "<x:workbook>" + properties + `<x:sheets><x:sheet name="Tides" state="` + state +
		`" r:id="worksheet"/></x:sheets></x:workbook>`
}

func xlsx(rows, more string) parts {
	return parts{
		"_rels/.rels":     links("officeDocument", "xl/workbook.xml"),
		"xl/workbook.xml": workbookPart("", "visible"),
		"xl/_rels/workbook.xml.rels": links("worksheet", "sheet.xml", "styles", "styles.xml",
			"sharedStrings", "strings.xml"),
		"xl/sheet.xml":   "<x:worksheet><x:sheetData>" + rows + "</x:sheetData>" + more + "</x:worksheet>",
		"xl/styles.xml":  cellStyles,
		"xl/strings.xml": "<x:sst><x:si><x:t>" + words + "</x:t></x:si></x:sst>",
	}
}

// wordsRow has words in B1.
func wordsRow(attributes string, style int) string {
	return fmt.Sprintf(`<x:row %s><x:c r="B1" t="s" s="%d"><x:v>0</x:v></x:c></x:row>`, attributes, style)
}

func whiteWhen(areas, rule string) string {
	return `<x:conditionalFormatting sqref="` + areas + `"><x:cfRule dxfId="0" ` + rule + `/></x:conditionalFormatting>`
}

func TestWhatExcelDoesNotShowIsOnlyScanned(t *testing.T) {
	row := wordsRow("", plainCell)
	wantVisibility(t, false, map[string]parts{
		"hidden sheet":      xlsx(row, "").with(parts{"xl/workbook.xml": workbookPart("", "hidden")}),
		"very hidden sheet": xlsx(row, "").with(parts{"xl/workbook.xml": workbookPart("", "veryHidden")}),
		"hidden row":        xlsx(wordsRow(`hidden="1"`, plainCell), ""),
		"flat row":          xlsx(wordsRow(`ht="0.5"`, plainCell), ""),
		"flat rows": xlsx(row, "").with(parts{"xl/sheet.xml": `<x:worksheet><x:sheetFormatPr customHeight="1" ` +
			`defaultRowHeight="0"/><x:sheetData>` + row + "</x:sheetData></x:worksheet>"}),
		"hidden column":   xlsx(row, `<x:cols><x:col min="2" max="9" hidden="true"/></x:cols>`),
		"narrow column":   xlsx(row, `<x:cols><x:col min="2" max="2" width="0"/></x:cols>`),
		"white":           xlsx(wordsRow("", whiteCell), ""),
		"tiny":            xlsx(wordsRow("", tinyCell), ""),
		"black on black":  xlsx(wordsRow("", blackCell), ""),
		"blank format":    xlsx(wordsRow("", blankFormatCell), ""),
		"white format":    xlsx(wordsRow("", whiteFormatCell), ""),
		"white by a rule": xlsx(row, whiteWhen("A1:C9", `type="expression"`)),
		"a cell's rule":   xlsx(row, whiteWhen("B1", `type="expression"`)),
		"a column's rule": xlsx(row, whiteWhen("$B:$B", `type="expression"`)),
		"a row's rule":    xlsx(row, whiteWhen("1:3", `type="expression"`)),
		"swapped corners": xlsx(row, whiteWhen("C9:A1", `type="expression"`)),
		"merged over":     xlsx(row, `<x:mergeCells><x:mergeCell ref="A1:C2"/></x:mergeCells>`),
		"unused string":   xlsx("", ""),
		"formula": xlsx(`<x:row><x:c><x:f>IF(1,2,"krill swarm")</x:f></x:c></x:row>`, "").
			with(parts{"xl/strings.xml": "<x:sst></x:sst>"}),
		"white run": xlsx(row, "").with(parts{"xl/strings.xml": `<x:sst><x:si><x:r><x:t>a</x:t></x:r><x:r><x:rPr>` +
			`<x:color rgb="FFFFFFFF"/></x:rPr><x:t>` + words + "</x:t></x:r></x:si></x:sst>"}),
		"comment": xlsx("", "").with(parts{
			"xl/strings.xml": "<x:sst></x:sst>", "xl/comments1.xml": "<x:comments><x:t>" + words + "</x:t></x:comments>",
		}),
	})
}

func TestWhatExcelShowsIsKept(t *testing.T) {
	wantVisibility(t, true, map[string]parts{
		"white on black":    xlsx(wordsRow("", invertedCell), ""),
		"a rule for errors": xlsx(wordsRow("", plainCell), whiteWhen("A1:C9", `type="containsErrors"`)),
		"a rule elsewhere":  xlsx(wordsRow("", plainCell), whiteWhen("A1 C1:C9 D:E 2:3", `type="expression"`)),
		"merged past a hidden column": xlsx(wordsRow("", plainCell),
			`<x:cols><x:col min="2" max="2" hidden="1"/></x:cols><x:mergeCells><x:mergeCell ref="B1:C1"/></x:mergeCells>`),
	})
}

func TestCellsReadAsTheyAreShown(t *testing.T) {
	for _, c := range []struct {
		id                            int
		code, value, properties, want string
	}{
		{value: "0.30000000000000004", want: "0.3"},
		{value: "4006381333931", want: "4006381333931"},
		{id: 4, value: "-1234.5", want: "-1,234.50"},
		{id: 10, value: "0.256", want: "25.60%"},
		{id: 14, value: "45351", want: "2024-02-29"},
		{id: 14, value: "43889", properties: `<x:workbookPr date1904="1"/>`, want: "2024-02-29"},
		{id: 22, value: "45351.75", want: "2024-02-29 18:00"},
		{id: 164, code: "d mmm yyyy", value: "45351", want: "29 Feb 2024"},
		{id: 164, code: `dddd\,\ mmmm d;@`, value: "45351", want: "Thursday, February 29"},
		{id: 164, code: "mm:ss", value: "0.0125", want: "18:00"},
		{id: 164, code: "[h]:mm", value: "1.5", want: "36:00"},
		{id: 164, code: `#,##0.00\ "€";[Red](#,##0.00)`, value: "-7", want: "(7.00)"},
		{id: 164, code: "00000", value: "501", want: "00501"},
		{id: 164, code: ";;;", value: "7", want: ""},
	} {
		styles := fmt.Sprintf(`<x:styleSheet><x:numFmts><x:numFmt numFmtId="164" formatCode="%s"/></x:numFmts>
<x:cellXfs><x:xf numFmtId="%d"/></x:cellXfs></x:styleSheet>`, html.EscapeString(c.code), c.id)
		doc := extracted(t, xlsx("<x:row><x:c><x:f>A9</x:f><x:v>"+c.value+"</x:v></x:c></x:row>", "").
			with(parts{"xl/styles.xml": styles, "xl/workbook.xml": workbookPart(c.properties, "")}))
		if got := strings.TrimSpace(strings.TrimPrefix(string(doc.Markdown), "## Tides")); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestASheetSplitsIntoItsTables(t *testing.T) {
	var rows string
	for _, line := range []string{"Spring", "Port,Hour,,Moon,Age", "Brest,6,,new,0", "", "Cork,7,,full,15", "", "Note"} {
		rows += "<x:row>"
		for value := range strings.SplitSeq(line, ",") {
			if value == "" || value[0] <= '9' {
				rows += "<x:c><x:v>" + value + "</x:v></x:c>"
			} else {
				rows += `<x:c t="inlineStr"><x:is><x:t>` + value + "</x:t></x:is></x:c>"
			}
		}
		rows += "</x:row>"
	}
	wantMarkdown(t, xlsx(rows, ""), `## Tides

Spring

| Port | Hour |
| --- | --- |
| Brest | 6 |
| Cork | 7 |

| Moon | Age |
| --- | --- |
| new | 0 |
| full | 15 |

Note`)
}
