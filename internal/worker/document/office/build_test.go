package office

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"baleen/internal/worker/document"
	"baleen/pkg/extract"
	"baleen/pkg/weburl"
)

var testOptions = document.Options{MaxPages: 10, MaxHTML: 1 << 20}

// parts holds a file's parts by name. pack declares every known prefix on the root of each XML part.
type parts map[string]string

func (p parts) with(more parts) parts {
	maps.Copy(p, more)
	return p
}

func pack(p parts) []byte {
	declarations := ` xmlns:other="urn:other" xmlns:w99="http://schemas.microsoft.com/office/word/2099"`
	for _, space := range slices.Sorted(maps.Keys(prefixes)) {
		if !strings.Contains(space, "purl") {
			declarations += fmt.Sprintf(` xmlns:%s="%s"`, prefixes[space], space)
		}
	}
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		content := p[name]
		if end := strings.IndexAny(content, " >"); strings.HasPrefix(content, "<") && end > 0 {
			content = content[:end] + declarations + content[end:]
		}
		part, _ := w.CreateHeader(&zip.FileHeader{Name: name}) // a buffer takes everything
		_, _ = part.Write([]byte(content))
	}
	_ = w.Close()
	return file.Bytes()
}

// links takes pairs of a kind and a target. The kind, less any digit at its end, is also the id.
func links(pairs ...string) string {
	markup := "<rel:Relationships>"
	for pair := range slices.Chunk(pairs, 2) {
		mode := map[bool]string{true: "External"}[strings.Contains(pair[1], "://")]
		markup += fmt.Sprintf(`<rel:Relationship Id="%s" Type="http://a.example/%s" Target="%s" TargetMode="%s"/>`,
			pair[0], strings.TrimRight(pair[0], "0123456789"), pair[1], mode)
	}
	return markup + "</rel:Relationships>"
}

const theme = `<a:theme><a:themeElements><a:clrScheme><a:dk1><a:srgbClr val="000000"/></a:dk1>
<a:lt1><a:sysClr val="window"/></a:lt1><a:accent1><a:srgbClr val="204080"/></a:accent1></a:clrScheme>
</a:themeElements></a:theme>`

func extracted(t *testing.T, p parts) *extract.Document {
	t.Helper()
	result, err := Read(pack(p), testOptions)
	if err != nil {
		t.Fatal(err)
	}
	u, _ := weburl.Parse("https://a.example/file")
	page := extract.Page{URL: u, MediaType: extract.TypeConverted, Body: result.HTML}
	doc, err := extract.Extract(page, extract.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func wantMarkdown(t *testing.T, p parts, want string) {
	t.Helper()
	if got := strings.TrimSpace(string(extracted(t, p).Markdown)); got != strings.TrimSpace(want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// words is the text whose fate a case is about.
const words = "krill swarm"

// wantVisibility checks that words are scanned in each file, and that they reach the Markdown only if shown.
func wantVisibility(t *testing.T, shown bool, files map[string]parts) {
	t.Helper()
	for name, p := range files {
		t.Run(name, func(t *testing.T) {
			doc := extracted(t, p)
			if bytes.Contains(doc.Markdown, []byte("krill")) != shown || !bytes.Contains(doc.SecurityText, []byte(words)) {
				t.Errorf("the security text is:\n%s", doc.SecurityText)
			}
		})
	}
}
