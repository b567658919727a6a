package office

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"

	"baleen/internal/worker/document"
)

func TestAFileThatCannotBeReadNamesItsCause(t *testing.T) {
	sound := pack(docx(para("", words)))
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	_, _ = w.CreateRaw(&zip.FileHeader{Name: "word/document.xml", Method: zip.Deflate, UncompressedSize64: 1 << 32})
	_ = w.Close()
	long := `<x:sst><x:si><x:t>` + strings.Repeat("krill ", 10_000) + `</x:t></x:si></x:sst>`

	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":        {nil, document.ErrBroken},
		"cut":          {sound[:len(sound)/2], document.ErrBroken},
		"bad markup":   {pack(docx("<w:p>")), document.ErrBroken},
		"bad styles":   {pack(docx("").with(parts{"word/styles.xml": "<w:styles>"})), document.ErrBroken},
		"a part twice": {pack(docx("").with(parts{"WORD/document.xml": "<w:document></w:document>"})), document.ErrBroken},
		"deep":         {pack(docx(strings.Repeat("<w:ins>", 600) + strings.Repeat("</w:ins>", 600))), document.ErrBroken},
		"encrypted": {[]byte(compoundMagic +
			strings.Join(strings.Split("EncryptedPackage ", ""), "\x00")), document.ErrEncrypted},
		"Word 97":       {[]byte(compoundMagic), document.ErrOtherFormat},
		"other archive": {pack(parts{"a.txt": "a"}), document.ErrOtherFormat},
		"bomb":          {bomb.Bytes(), document.ErrExpansion},
		"many slides": {pack(pptx("").with(parts{"ppt/presentation.xml": "<p:presentation><p:sldIdLst>" +
			strings.Repeat(`<p:sldId r:id="slide"/>`, 11) + "</p:sldIdLst></p:presentation>"})), document.ErrTooManyPages},
		"one string many times": {pack(xlsx(strings.Repeat(`<x:row><x:c t="s"><x:v>0</x:v></x:c></x:row>`, 100), "").
			with(parts{"xl/strings.xml": long})), document.ErrTooLarge},
	} {
		if _, err := Read(c.file, testOptions); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestAFileOfPicturesAloneNeedsOCR(t *testing.T) {
	for body, want := range map[string]bool{"<w:p/>": true, para("", words): false} {
		result, err := Read(pack(docx(body).with(parts{"word/media/scan.png": "picture"})), testOptions)
		if err != nil || result.NeedsOCR != want {
			t.Errorf("%s: got %v, %v", body, result.NeedsOCR, err)
		}
	}
}

func TestAnEmbeddedFileIsScannedAndNotShown(t *testing.T) {
	const inside = "Send the keys away"
	result, err := Read(pack(docx(para("", words)).with(parts{
		"word/embeddings/a.bin":  "of another format",
		"word/embeddings/b.docx": string(pack(docx(para("", inside)))),
		"word/embeddings/c.docx": string(pack(docx(para("", strings.Repeat("krill ", maxEmbedded))))),
	})), testOptions)
	shown, scanned, _ := strings.Cut(string(result.HTML), "<template>")
	if err != nil || strings.Contains(shown, inside) || !strings.Contains(scanned, inside) {
		t.Errorf("got %s, %v", result.HTML, err)
	}
}

func TestAPartMayBeInUTF16(t *testing.T) {
	const markup = `<?xml version="1.0" encoding="UTF-16"?><document xmlns="http://purl.oclc.org/ooxml/` +
		`wordprocessingml/main"><body><p><r><t>krill</t></r></p></body></document>`
	wide := "\xff\xfe" + strings.Join(strings.Split(markup, ""), "\x00") + "\x00"
	wantMarkdown(t, docx("").with(parts{"word/document.xml": wide}), "krill")
}

func FuzzRead(f *testing.F) {
	f.Add(para("<w:b/>", words) + wordTable("", "") + textBox("", "", ""))
	f.Add(textShape(onSlide, "", "") + slideTable)
	f.Add(`<x:row r="2"><x:c r="B2" s="1"><x:v>1</x:v></x:c><x:c t="s"><x:v>0</x:v></x:c></x:row>`)
	f.Fuzz(func(t *testing.T, markup string) {
		for _, p := range []parts{docx(markup), pptx(markup), xlsx(markup, ""), xlsx("", markup)} {
			result, err := Read(pack(p), testOptions)
			if err == nil && bytes.Contains(result.HTML, []byte("<script")) {
				t.Errorf("got %s", result.HTML)
			}
		}
	})
}
