package madeup

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"slices"
)

const (
	schemas    = "http://schemas.openxmlformats.org/"
	namespaces = ` xmlns:w="` + schemas + `wordprocessingml/2006/main" xmlns:p="` + schemas + `presentationml/2006/main"` +
		` xmlns:a="` + schemas + `drawingml/2006/main" xmlns:r="` + schemas + `officeDocument/2006/relationships"` +
		` xmlns="` + schemas + `spreadsheetml/2006/main"`
)

func docx(p *prose, size int) []byte {
	const textOfSection = 300
	var body []byte
	for range size / textOfSection {
		body = fmt.Appendf(body, `<w:p><w:pPr><w:outlineLvl w:val="1"/></w:pPr><w:r><w:t>%s</w:t></w:r></w:p>`+
			`<w:p><w:r><w:t>%s, </w:t></w:r><w:r><w:rPr><w:i/></w:rPr><w:t>%s</w:t></w:r><w:r><w:t>. %s.</w:t></w:r></w:p>`,
			p.words(3), p.words(20), p.words(2), p.words(30))
	}
	return pack("word/document.xml", map[string][]byte{
		"word/document.xml": root("w:document", "<w:body>%s</w:body>", body),
	})
}

func pptx(p *prose, size int) []byte {
	const textOfSlide = 500
	const shape = `<p:sp><p:nvSpPr><p:nvPr><p:ph type="%s"/></p:nvPr></p:nvSpPr><p:spPr><a:xfrm><a:off x="0" y="%d"/>` +
		`<a:ext cx="9000000" cy="%d"/></a:xfrm></p:spPr><p:txBody><a:p><a:r><a:t>%s</a:t></a:r></a:p></p:txBody></p:sp>`
	parts := map[string][]byte{}
	var slides []string
	var list []byte
	for i := range size / textOfSlide {
		slides = append(slides, fmt.Sprintf("slide%d.xml", i))
		list = fmt.Appendf(list, `<p:sldId r:id="r%d"/>`, i)
		parts["ppt/"+slides[i]] = root("p:sld", "<p:cSld><p:spTree>"+shape+shape+"</p:spTree></p:cSld>",
			"title", 0, 1_000_000, p.words(3), "body", 1_000_000, 5_000_000, p.words(90))
	}
	parts["ppt/presentation.xml"] = root("p:presentation", "<p:sldIdLst>%s</p:sldIdLst>", list)
	parts["ppt/_rels/presentation.xml.rels"] = relationships("slide", slides...)
	return pack("ppt/presentation.xml", parts)
}

func xlsx(p *prose, size int) []byte {
	const textOfRow = 50
	const text, number = `<c t="inlineStr"><is><t>%s</t></is></c>`, "<c><v>%d</v></c>"
	var rows []byte
	for i := range size / textOfRow {
		rows = fmt.Appendf(rows, "<row>"+number+text+text+number+"</row>", i, p.words(2), p.words(6), p.ranks.Uint64())
	}
	return pack("xl/workbook.xml", map[string][]byte{
		"xl/workbook.xml":            root("workbook", `<sheets><sheet name="%s" r:id="r0"/></sheets>`, p.words(1)),
		"xl/_rels/workbook.xml.rels": relationships("worksheet", "sheet.xml"),
		"xl/sheet.xml":               root("worksheet", "<sheetData>%s</sheetData>", rows),
	})
}

func root(name, format string, args ...any) []byte {
	return fmt.Appendf(nil, "<"+name+namespaces+">"+format+"</"+name+">", args...)
}

// relationships gives the targets the ids r0, r1 and so on.
func relationships(kind string, targets ...string) []byte {
	list := []byte(`<Relationships xmlns="` + schemas + `package/2006/relationships">`)
	for i, target := range targets {
		list = fmt.Appendf(list, `<Relationship Id="r%d" Type="%sofficeDocument/2006/relationships/%s" Target="%s"/>`,
			i, schemas, kind, target)
	}
	return append(list, "</Relationships>"...)
}

func pack(mainPart string, parts map[string][]byte) []byte {
	parts["_rels/.rels"] = relationships("officeDocument", mainPart)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		part, _ := archive.Create(name) // a buffer takes everything
		_, _ = part.Write(parts[name])
	}
	_ = archive.Close()
	return file.Bytes()
}
