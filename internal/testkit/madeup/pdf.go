package madeup

import "fmt"

// pdf has a heading and eight paragraphs on each page.
func pdf(p *prose, size int) []byte {
	const textOfPage = 3000
	objects, kids := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}, ""
	for range size / textOfPage {
		content := fmt.Sprintf("BT /F 16 Tf 13 TL 60 730 Td (%s) Tj /F 10 Tf", p.words(3))
		for range 8 {
			content += fmt.Sprintf(" T* (%s)' (%s)' (%s)' (%s)' (%s.)'",
				p.words(16), p.words(16), p.words(16), p.words(16), p.words(8))
		}
		content += " ET"
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/Contents %d 0 R/Resources<</Font<</F 3 0 R>>>>>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/MediaBox[0 0 612 792]/Kids[%s]/Count %d>>", kids, size/textOfPage)
	file, index := []byte("%PDF-1.7\n"), []byte("0000000000 65535 f \n")
	for i, object := range objects {
		index = fmt.Appendf(index, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "xref\n0 %d\n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n",
		len(objects)+1, index, len(file))
}
