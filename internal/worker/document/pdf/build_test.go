package pdf

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"baleen/internal/worker/document"
	"baleen/pkg/extract"
	"baleen/pkg/weburl"
)

// The tests share one reader, since compiling PDFium takes seconds.
var (
	reader   Reader
	defaults = document.Options{MaxPages: 100, MaxHTML: 1 << 20}
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "pdf-cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	defaults.CacheDir = dir
	m.Run()
}

// file is a PDF with US Letter pages. Its fonts are /R, /B, /I and /M: regular, bold, italic and monospace.
type file struct {
	// pages has the content stream of each.
	pages []string
	// These are added to the dictionaries of the catalog, each page, its fonts and resources, and the trailer.
	catalog, page, fonts, resources, trailer string
	// objects are numbered from 3, and the pages follow them.
	objects []string
}

func stream(dictionary, data string) string {
	return fmt.Sprintf("<<%s /Length %d>>\nstream\n%s\nendstream", dictionary, len(data), data)
}

func (f file) bytes() []byte {
	fonts := f.fonts
	for _, font := range []string{"/R Helvetica", "/B Helvetica-Bold", "/I Helvetica-Oblique", "/M Courier"} {
		fonts += fmt.Sprintf("%s <</Type/Font/Subtype/Type1/BaseFont/%s/Encoding/WinAnsiEncoding>>", font[:2], font[3:])
	}
	objects := append([]string{"<</Type/Catalog/Pages 2 0 R " + f.catalog + ">>", ""}, f.objects...)
	kids := ""
	for _, content := range f.pages {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf(
			"<</Type/Page/Parent 2 0 R/Contents %d 0 R/Resources<</Font<<%s>>%s>>%s>>",
			len(objects)+2,
			fonts,
			f.resources,
			f.page,
		), stream("", content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/MediaBox[0 0 612 792]/Kids[%s]/Count %d>>", kids, len(f.pages))
	out, index := []byte("%PDF-1.7\n"), "0000000000 65535 f \n"
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(out))
		out = fmt.Appendf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(out, "xref\n0 %d\n%strailer\n<</Size %[1]d/Root 1 0 R %[3]s>>\nstartxref\n%d\n%%%%EOF\n",
		len(objects)+1, index, f.trailer, len(out))
}

func onePage(content ...string) file { return file{pages: []string{strings.Join(content, "\n")}} }

// lines draws texts in a font such as "/R 10", 12 points apart. y is the first baseline, from the bottom.
func lines(font string, x, y float64, texts ...string) (content string) {
	escape := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "•", `\225`)
	for i, text := range texts {
		content += fmt.Sprintf("BT %s Tf %g %g Td (%s) Tj ET\n", font, x, y-12*float64(i), escape.Replace(text))
	}
	return content
}

func text(x, y float64, texts ...string) string { return lines("/R 10", x, y, texts...) }

// row draws cells 100 points apart.
func row(y float64, cells ...string) (content string) {
	for i, cell := range cells {
		content += text(80+100*float64(i), y, strings.Split(cell, "\n")...)
	}
	return content
}

func rule(x0, y0, x1, y1 float64) string { return fmt.Sprintf("%g %g m %g %g l S\n", x0, y0, x1, y1) }

// mapped returns a file whose font /U draws the letters a, b, c and so on, and gives them other meanings.
func mapped(meanings []string, content ...string) file {
	table := ""
	for i, meaning := range meanings {
		table += fmt.Sprintf("<%02x> <", 'a'+i)
		for _, c := range meaning {
			table += fmt.Sprintf("%04x", c)
		}
		table += ">\n"
	}
	f := onePage(content...)
	f.fonts = "/U <</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 3 0 R>>"
	f.objects = []string{stream("", fmt.Sprintf(
		"begincmap 1 begincodespacerange <00> <ff> endcodespacerange %d beginbfchar\n%sendbfchar endcmap",
		len(meanings),
		table,
	))}
	return f
}

// converted is what an agent and what the scanner would get of a file.
type converted struct {
	markdown, scanned, title string
	warnings                 []string
	needsOCR                 bool
}

func convert(t testing.TB, f file, options document.Options) converted {
	t.Helper()
	result, err := reader.Read(f.bytes(), options)
	if err != nil {
		t.Fatal(err)
	}
	address, err := weburl.Parse("https://a.example/a.pdf")
	if err != nil {
		t.Fatal(err)
	}
	doc, err := extract.Extract(
		extract.Page{URL: address, MediaType: "text/html", Body: result.HTML}, extract.Options{FullPage: true})
	if err != nil {
		t.Fatal(err)
	}
	return converted{
		strings.TrimSpace(string(doc.Markdown)),
		string(doc.SecurityText),
		doc.Title,
		doc.Warnings,
		result.NeedsOCR,
	}
}

// body is the Markdown without the anchor of the first page.
func (c converted) body() string {
	return strings.TrimSpace(strings.NewReplacer(" [](#page=1)", "", "[](#page=1)", "").Replace(c.markdown))
}
