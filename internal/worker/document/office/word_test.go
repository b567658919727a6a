package office

import (
	"fmt"
	"slices"
	"testing"

	"baleen/pkg/extract"
)

const wordTestStyles = `<w:styles>
<w:style w:styleId="H1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="Code"><w:name w:val="Source Code"/></w:style>
<w:style w:styleId="Gone"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Heir"><w:basedOn w:val="Gone"/></w:style>
<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
<w:style w:styleId="Pale"><w:rPr><w:color w:val="FFFFFF"/></w:rPr></w:style>
<w:style w:styleId="Banner"><w:tblStylePr w:type="firstRow"><w:rPr><w:color w:val="FFFFFF"/></w:rPr>
<w:tcPr><w:shd w:val="clear" w:themeFill="accent1"/></w:tcPr></w:tblStylePr></w:style>
</w:styles>`

const wordTestNumbering = `<w:numbering><w:abstractNum w:abstractNumId="0">
<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
<w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="%1(%2)"/></w:lvl>
<w:lvl w:ilvl="2"><w:numFmt w:val="bullet"/></w:lvl>
<w:lvl w:ilvl="3"><w:lvlText w:val="krill swarm"/><w:rPr><w:vanish/></w:rPr></w:lvl></w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>
<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num></w:numbering>`

func docx(body string) parts {
	return parts{
		"_rels/.rels":       links("officeDocument", "word/document.xml"),
		"word/document.xml": "<w:document><w:body>" + body + "</w:body></w:document>",
		"word/_rels/document.xml.rels": links("styles", "styles.xml", "numbering", "/word/numbering.xml",
			"theme", "theme.xml", "footnotes", "footnotes.xml", "hyperlink", "https://b.example/"),
		"word/styles.xml": wordTestStyles, "word/numbering.xml": wordTestNumbering, "word/theme.xml": theme,
	}
}

func textRun(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

func para(runProperties, text string) string {
	return "<w:p>" + textRun(runProperties, text) + "</w:p>"
}

func styled(properties, text string) string {
	return "<w:p><w:pPr>" + properties + "</w:pPr>" + textRun("", text) + "</w:p>"
}

func numbered(list, level int, text string) string {
	return styled(fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, level, list), text)
}

func wordTable(tableProperties, rowProperties string) string {
	return "<w:tbl><w:tblPr>" + tableProperties + "</w:tblPr><w:tr><w:trPr>" + rowProperties + "</w:trPr><w:tc>" +
		para("", words) + "</w:tc></w:tr></w:tbl>"
}

func textBox(anchor, shape, runProperties string) string {
	return `<w:p><w:r><w:drawing><wp:anchor>` + anchor + `<a:graphic><a:graphicData><wps:wsp><wps:spPr>` + shape +
		`<a:xfrm><a:ext cx="2000000" cy="500000"/></a:xfrm></wps:spPr><wps:txbx><w:txbxContent>` +
		para(runProperties, words) + `</w:txbxContent></wps:txbx></wps:wsp></a:graphicData></a:graphic></wp:anchor>` +
		`</w:drawing></w:r></w:p>`
}

func legacyBox(attributes string) string {
	return `<w:p><w:r><w:pict><v:shape ` + attributes + `><v:textbox><w:txbxContent>` + para("", words) +
		`</w:txbxContent></v:textbox></v:shape></w:pict></w:r></w:p>`
}

func fieldMark(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }

func alternatives(requires, choice, fallback string) string {
	return `<mc:AlternateContent><mc:Choice Requires="` + requires + `">` + choice + "</mc:Choice><mc:Fallback>" +
		fallback + "</mc:Fallback></mc:AlternateContent>"
}

const (
	whiteText = `<w:color w:val="FFFFFF"/>`
	darkFill  = `<a:solidFill><a:schemeClr val="accent1"/></a:solidFill>`
)

func TestWhatWordDoesNotShowIsOnlyScanned(t *testing.T) {
	files := map[string]parts{}
	for name, properties := range map[string]string{
		"hidden": "<w:vanish/>", "hidden by a style": `<w:rStyle w:val="Heir"/>`, "white": whiteText,
		"nearly white": `<w:color w:val="F7F7F7"/>`, "white by a style": `<w:rStyle w:val="Pale"/>`,
		"white by the theme": `<w:color w:val="000000" w:themeColor="background1"/>`,
		"tinted white":       `<w:color w:val="000000" w:themeColor="accent1" w:themeTint="05"/>`,
		"like its shading":   `<w:color w:val="204080"/><w:shd w:val="solid" w:color="204080"/>`,
		"black highlight":    `<w:highlight w:val="black"/>`, "unfilled": "<w14:textFill><w14:noFill/></w14:textFill>",
		"clear": `<w14:textFill><w14:solidFill><w14:srgbClr w14:val="000000"><w14:alpha w14:val="100000"/>` +
			`</w14:srgbClr></w14:solidFill></w14:textFill>`,
		"tiny": `<w:sz w:val="2"/>`, "tiny with a unit": `<w:sz w:val="1pt"/>`, "narrow": `<w:w w:val="1"/>`,
		"crushed": `<w:spacing w:val="-200"/>`, "raised away": `<w:position w:val="3000"/>`,
		"in pictures": `<w:rFonts w:ascii="Wingdings"/>`,
	} {
		files[name] = docx(para(properties, words))
	}
	for name, body := range map[string]string{
		"split":       "<w:p>" + textRun("<w:vanish/>", "kri") + textRun("<w:vanish/>", "ll swarm") + "</w:p>",
		"deleted":     "<w:p><w:del><w:r><w:delText>" + words + "</w:delText></w:r></w:del></w:p>",
		"moved away":  "<w:p><w:moveFrom>" + textRun("", words) + "</w:moveFrom></w:p>",
		"field code":  "<w:p>" + fieldMark("begin") + textRun("", words) + fieldMark("end") + "</w:p>",
		"paragraph":   styled(`<w:pStyle w:val="Heir"/>`, words),
		"indented":    styled(`<w:ind w:left="30000"/>`, words),
		"framed away": styled(`<w:framePr w:x="-30000"/>`, words),
		"flat lines":  styled(`<w:spacing w:line="1" w:lineRule="exact"/>`, words),
		"list label":  numbered(1, 3, "item"),
		"deleted row": wordTable("", "<w:del/>"), "flat row": wordTable("", `<w:trHeight w:val="2" w:hRule="exact"/>`),
		"white table":    wordTable(`<w:tblStyle w:val="Pale"/>`, ""),
		"hidden box":     textBox(`<wp:docPr hidden="1"/>`, "", ""),
		"distant box":    textBox(`<wp:positionH><wp:posOffset>90000000</wp:posOffset></wp:positionH>`, "", ""),
		"tiny box":       textBox("", `<a:xfrm><a:ext cx="9" cy="9"/></a:xfrm>`, ""),
		"white in a box": textBox("", "", whiteText), "hidden VML": legacyBox(`style="visibility:hidden"`),
		"alt text": `<w:p><w:r><w:drawing><wp:inline><wp:docPr descr="` + words +
			`"/></wp:inline></w:drawing></w:r></w:p>`,
		"foreign element": "<w:p><w:r><other:t>" + words + "</other:t></w:r></w:p>",
		"fallback":        alternatives("wps", "", para("", words)),
		"foreign choice":  alternatives("other", para("", words), ""),
		"unknown version": alternatives("w99", para("", words), para("", words)),
		"hidden math":     "<w:p><m:oMath><m:r><w:rPr><w:vanish/></w:rPr><m:t>" + words + "</m:t></m:r></m:oMath></w:p>",
	} {
		files[name] = docx(body)
	}
	for _, name := range []string{"word/comments.xml", "word/footnotes.xml", "word/header1.xml", "customXml/item1.xml"} {
		files[name] = docx("").with(parts{name: "<w:any>" + para("", words) + "</w:any>"})
	}
	files["title"] = docx("").with(parts{"docProps/core.xml": "<other:title>" + words + "</other:title>"})
	wantVisibility(t, false, files)
}

func TestWhatWordShowsIsKept(t *testing.T) {
	wantVisibility(t, true, map[string]parts{
		"white on dark":     docx(para(whiteText+`<w:shd w:val="clear" w:fill="202020"/>`, words)),
		"automatic on dark": docx(styled(`<w:shd w:val="clear" w:fill="000000"/>`, words)),
		"grey":              docx(para(`<w:color w:val="BFBFBF"/>`, words)),
		"shown again":       docx(para(`<w:rStyle w:val="Gone"/><w:vanish w:val="0"/>`, words)),
		"circular style":    docx(styled(`<w:pStyle w:val="Loop"/>`, words)),
		"inserted":          docx("<w:p><w:ins>" + textRun("", words) + "</w:ins></w:p>"),
		"control":           docx("<w:sdt><w:sdtContent>" + para("", words) + "</w:sdtContent></w:sdt>"),
		"styled header":     docx(wordTable(`<w:tblStyle w:val="Banner"/>`, "")),
		"dark box":          docx(alternatives("wps", textBox("", darkFill, whiteText), "")),
		"VML":               docx(legacyBox(`style="width:100pt;height:30pt"`)),
	})
}

func TestOnlyWhatAnAuthorHidEarnsTheWarning(t *testing.T) {
	header := parts{"word/header1.xml": "<w:hdr>" + para("", words) + "</w:hdr>"}
	for properties, want := range map[string]bool{"": false, "<w:vanish/>": true} {
		doc := extracted(t, docx(para("", "a")+para(properties, "two words")).with(header))
		if slices.Contains(doc.Warnings, extract.WarnHiddenText) != want {
			t.Errorf("%q: got %v", properties, doc.Warnings)
		}
	}
}

func TestWordsStructureBecomesMarkdown(t *testing.T) {
	cell := func(properties, text string) string {
		return "<w:tc><w:tcPr>" + properties + "</w:tcPr>" + para("", text) + "</w:tc>"
	}
	body := styled(`<w:pStyle w:val="H1"/>`, "Tides") +
		"<w:p>" + textRun("<w:b/>", "Hi") + textRun("<w:b/>", "gh") + textRun("", " &lt;b&gt; ") +
		`<w:hyperlink r:id="hyperlink">` + textRun("", "one") + "</w:hyperlink>" + textRun("", " and ") +
		fieldMark("begin") + `<w:r><w:instrText> HYPERLINK "https://c.example/"</w:instrText></w:r>` +
		fieldMark("separate") + textRun("", "two") + fieldMark("end") + `<w:r><w:footnoteReference w:id="5"/></w:r></w:p>` +
		numbered(1, 0, "first") + numbered(1, 1, "clause") + numbered(1, 1, "next") + numbered(1, 2, "point") +
		para("", "Between.") + numbered(1, 0, "resumed") + para("", "Anew.") + numbered(2, 0, "restarted") +
		styled(`<w:pStyle w:val="Code"/>`, "if a {") + styled(`<w:pStyle w:val="Code"/>`, "  b }") +
		"<w:tbl><w:tr>" + cell("", "Port") + cell("", "Hour") + "</w:tr><w:tr>" +
		cell(`<w:vMerge w:val="restart"/>`, "Brest") + cell("", "6") + "</w:tr><w:tr>" +
		cell("<w:vMerge/>", "unseen") + cell("", "18") + "</w:tr></w:tbl>"
	notes := `<w:footnotes><w:footnote w:id="5">` + para("", "A note.") + "</w:footnote></w:footnotes>"
	wantMarkdown(t, docx(body).with(parts{"word/footnotes.xml": notes}), `# Tides

**High** \<b> [one](https://b.example/) and [two](https://c.example/) [^1]

1. first
   - 1(i) clause
   - 1(ii) next
     - point

Between.

2. resumed

Anew.

7. restarted

`+"```\nif a {\n  b }\n```"+`

| Port | Hour |
| --- | --- |
| Brest | 6 |
| Brest | 18 |

[^1]: A note.`)
}

func TestEquationsBecomeTeX(t *testing.T) {
	part := func(name, text string) string {
		return "<m:" + name + "><m:r><m:t>" + text + "</m:t></m:r></m:" + name + ">"
	}
	for markup, want := range map[string]string{
		"<m:f>" + part("num", "α+1") + part("den", "𝑥") +
			"</m:f>": `\frac{\alpha +1}{x}`,
		"<m:sSubSup>" + part("e", "ab") + part("sub", "i") + part("sup", "2") + "</m:sSubSup>": `{ab}_{i}^{2}`,
		"<m:rad>" + part("deg", "3") + part("e", "5%") + "</m:rad>":                            `\sqrt[3]{5\%}`,
		"<m:func>" + part("fName", "sin") + part("e", "x") + "</m:func>":                       `\sin {x}`,
		"<m:limLow>" + part("e", "lim") + part("lim", "n→∞") +
			"</m:limLow>": `\lim_{n\to \infty}`,
		"<m:m><m:mr>" + part("e", "a") + part("e", "b") +
			"</m:mr></m:m>": `\begin{matrix}a & b\end{matrix}`,
		`<m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr>` + part("sub", "k") + part("e", "k") + "</m:nary>": `\sum_{k} k`,
		`<m:d><m:dPr><m:begChr m:val="{"/><m:endChr m:val=""/></m:dPr>` + part("e", "x") + "</m:d>":         `\left\{x\right.`,
	} {
		wantMarkdown(t, docx("<w:p><m:oMath>"+markup+"</m:oMath></w:p>"), "$"+want+"$")
	}
}
