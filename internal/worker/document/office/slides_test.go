package office

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
)

const (
	onSlide    = `<a:xfrm><a:off x="1000000" y="1000000"/><a:ext cx="4000000" cy="2000000"/></a:xfrm>`
	whiteFill  = `<a:solidFill><a:schemeClr val="bg1"/></a:solidFill>`
	slideTable = `<p:graphicFrame><p:xfrm><a:off x="0" y="0"/></p:xfrm><a:graphic><a:graphicData><a:tbl>
<a:tblPr firstRow="1"><a:tableStyleId>` + usualTableStyle + `</a:tableStyleId></a:tblPr>
<a:tblGrid><a:gridCol w="900000"/><a:gridCol w="900000"/></a:tblGrid>
<a:tr><a:tc><a:txBody><a:p><a:r><a:t>Port</a:t></a:r></a:p></a:txBody></a:tc>
<a:tc><a:txBody><a:p><a:r><a:t>Hour</a:t></a:r></a:p></a:txBody></a:tc></a:tr>
<a:tr><a:tc gridSpan="2"><a:txBody><a:p><a:r><a:t>Closed</a:t></a:r></a:p></a:txBody></a:tc>
<a:tc hMerge="1"><a:txBody><a:p><a:r><a:t>unseen</a:t></a:r></a:p></a:txBody></a:tc></a:tr>
</a:tbl></a:graphicData></a:graphic></p:graphicFrame>`
	chartFrame = `<p:graphicFrame><p:xfrm><a:off x="0" y="0"/><a:ext cx="4000000" cy="3000000"/></p:xfrm>
<a:graphic><a:graphicData><c:chart r:id="chart"/></a:graphicData></a:graphic></p:graphicFrame>`
)

func slidePart(root, attributes, background, shapes string) string {
	return "<p:" + root + " " + attributes + "><p:cSld>" + background + "<p:spTree>" + shapes +
		"</p:spTree></p:cSld></p:" +
		root + ">"
}

func pptx(shapes string) parts {
	return parts{
		"_rels/.rels":                     links("officeDocument", "ppt/presentation.xml"),
		"ppt/presentation.xml":            `<p:presentation><p:sldIdLst><p:sldId r:id="slide"/></p:sldIdLst></p:presentation>`,
		"ppt/_rels/presentation.xml.rels": links("slide", "slide.xml"),
		"ppt/slide.xml":                   slidePart("sld", "", "", shapes),
		"ppt/_rels/slide.xml.rels":        links("slideLayout", "layout.xml", "image", "media/a.png", "chart", "chart.xml"),
		"ppt/layout.xml":                  slidePart("sldLayout", "", "", ""),
		"ppt/_rels/layout.xml.rels":       links("slideMaster", "master.xml"),
		"ppt/_rels/master.xml.rels":       links("theme", "theme.xml"),
		"ppt/theme.xml":                   theme,
		"ppt/master.xml": `<p:sldMaster><p:cSld><p:spTree>` + placeholder("title", onSlide, "Edit the title") +
			placeholder("body", onSlide, "Edit the text") + `</p:spTree></p:cSld><p:txStyles><p:bodyStyle>
<a:lvl1pPr><a:buChar/></a:lvl1pPr><a:lvl2pPr><a:buAutoNum/></a:lvl2pPr>
<a:lvl3pPr><a:defRPr sz="100"/></a:lvl3pPr></p:bodyStyle></p:txStyles></p:sldMaster>`,
	}
}

// placeholder has a paragraph for each text, one level down for each ">" before it.
func placeholder(kind, properties string, texts ...string) string {
	markup := `<p:sp><p:nvSpPr><p:nvPr><p:ph type="` + kind + `"/></p:nvPr></p:nvSpPr><p:spPr>` + properties +
		"</p:spPr><p:txBody>"
	for _, text := range texts {
		level := string(rune('0' + strings.Count(text, ">")))
		markup += `<a:p><a:pPr lvl="` + level + `"/><a:r><a:t>` + strings.TrimLeft(text, ">") + "</a:t></a:r></a:p>"
	}
	return markup + "</p:txBody></p:sp>"
}

func textShape(properties, runAttributes, runFill string) string {
	return "<p:sp><p:spPr>" + properties + "</p:spPr><p:txBody><a:p><a:r><a:rPr " + runAttributes + ">" + runFill +
		"</a:rPr><a:t>" + words + "</a:t></a:r></a:p></p:txBody></p:sp>"
}

func rectangle(properties string) string { return "<p:sp><p:spPr>" + properties + "</p:spPr></p:sp>" }

const pictureShape = `<p:pic><p:blipFill><a:blip r:embed="image"/></p:blipFill><p:spPr>` + onSlide + "</p:spPr></p:pic>"

func picturePart(c color.Color) parts {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 4, 4), color.Palette{c})) // a buffer takes everything
	return parts{"ppt/media/a.png": file.String()}
}

func chartPart(series, more string) parts {
	return parts{"ppt/chart.xml": `<c:chartSpace><c:chart><c:plotArea><c:barChart><c:ser>
<c:tx><c:pt idx="0"><c:v>` + series + `</c:v></c:pt></c:tx><c:cat><c:pt idx="0"><c:v>May</c:v></c:pt></c:cat>
<c:val><c:pt idx="0"><c:v>4.0999999999999996</c:v></c:pt></c:val></c:ser></c:barChart><c:catAx/></c:plotArea>` + more +
		"</c:chart></c:chartSpace>"}
}

func TestWhatASlideShowDoesNotShowIsOnlyScanned(t *testing.T) {
	plain, pale := textShape(onSlide, "", ""), textShape(onSlide, "", whiteFill)
	wantVisibility(t, false, map[string]parts{
		"hidden slide": pptx("").with(parts{"ppt/slide.xml": slidePart("sld", `show="0"`, "", plain)}),
		"unlisted":     pptx("").with(parts{"ppt/slide2.xml": slidePart("sld", "", "", plain)}),
		"notes":        pptx("").with(parts{"ppt/notesSlides/a.xml": slidePart("notes", "", "", plain)}),
		"comment": pptx("").with(parts{"ppt/comments/a.xml": "<p:cmLst><p:cm><p:text>" + words +
			"</p:text></p:cm></p:cmLst>"}),
		"hidden group": pptx(`<p:grpSp><p:nvGrpSpPr><p:cNvPr hidden="1"/></p:nvGrpSpPr>` + plain + "</p:grpSp>"),
		"off the slide": pptx(textShape(`<a:xfrm><a:off x="9900000" y="0"/><a:ext cx="900000" cy="900000"/></a:xfrm>`,
			"", "")),
		"moved by its group": pptx(`<p:grpSp><p:grpSpPr><a:xfrm><a:off x="0" y="-9000000"/><a:ext cx="900" cy="900"/>
<a:chOff x="0" y="0"/><a:chExt cx="900" cy="900"/></a:xfrm></p:grpSpPr>` + plain + "</p:grpSp>"),
		"pushed off":     pptx(placeholder("body", "", append(make([]string, 90), words)...)),
		"white":          pptx(pale),
		"like its shape": pptx(textShape(onSlide+darkFill, "", darkFill)),
		"unfilled":       pptx(textShape(onSlide, "", "<a:noFill/>")),
		"clear": pptx(textShape(onSlide, "",
			`<a:solidFill><a:prstClr val="black"><a:alpha val="1000"/></a:prstClr></a:solidFill>`)),
		"tiny":                 pptx(textShape(onSlide, `sz="100"`, "")),
		"tiny by its master":   pptx(placeholder("body", "", ">>"+words)),
		"covered":              pptx(plain + rectangle(onSlide+whiteFill)),
		"under a picture":      pptx(plain + pictureShape).with(picturePart(color.Black)),
		"on a white picture":   pptx(pictureShape + pale).with(picturePart(color.White)),
		"inside a dark border": pptx(rectangle(onSlide+`<a:prstGeom prst="frame"/>`+darkFill) + pale),
		"white in a table with no style": pptx(strings.NewReplacer(usualTableStyle, "{A}",
			"<a:t>Port", "<a:rPr>"+whiteFill+"</a:rPr><a:t>"+words).Replace(slideTable)),
		"series with no key": pptx(chartFrame).with(chartPart(words, "")),
	})
}

func TestWhatASlideShowShowsIsKept(t *testing.T) {
	plain, pale := textShape(onSlide, "", ""), textShape(onSlide, "", whiteFill)
	dark := "<p:bg><p:bgPr>" + darkFill + "</p:bgPr></p:bg>"
	wantVisibility(t, true, map[string]parts{
		"on its own fill":      pptx(textShape(onSlide+darkFill, "", whiteFill)),
		"on another shape":     pptx(rectangle(onSlide+darkFill) + pale),
		"on a dark background": pptx(pale).with(parts{"ppt/layout.xml": slidePart("sldLayout", "", dark, "")}),
		"on the layout's shape": pptx(pale).
			with(parts{"ppt/layout.xml": slidePart("sldLayout", "", "", rectangle(onSlide+darkFill))}),
		"on a dark picture":     pptx(pictureShape + pale).with(picturePart(color.Black)),
		"under a clear picture": pptx(plain + pictureShape).with(picturePart(color.Transparent)),
		"under an outline":      pptx(plain + rectangle(onSlide+"<a:noFill/>")),
		"above a cover": pptx(plain + rectangle(
			`<a:xfrm><a:off x="0" y="1400000"/><a:ext cx="9000000" cy="4000000"/></a:xfrm>`+darkFill)),
	})
}

func TestASlideBecomesASectionUnderItsTitle(t *testing.T) {
	shapes := placeholder("body", "", "Ebb", ">one", ">two") + slideTable + chartFrame +
		placeholder("sldNum", onSlide, "12") + placeholder("title", "", "Tides")
	wantMarkdown(t, pptx(shapes).with(chartPart("Metres", "<c:legend/>")), `## Tides

- Ebb
  1. one
  2. two

| Port | Hour |
| --- | --- |
| Closed | |

| | Metres |
| --- | --- |
| May | 4.1 |`)
}
