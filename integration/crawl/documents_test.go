package crawl

import (
	"archive/zip"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"baleen/internal/run"
	"baleen/pkg/fetch"
)

// wordFile returns a DOCX file with one visible and one hidden paragraph.
func wordFile(visible, hidden string) string {
	const schemas = "http://schemas.openxmlformats.org/"
	var file strings.Builder
	w := zip.NewWriter(&file)
	for _, part := range [][2]string{
		{"_rels/.rels", `<Relationships xmlns="` + schemas + `package/2006/relationships"><Relationship Id="a" Type="` +
			schemas + `officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`},
		{"word/document.xml", `<document xmlns="` + schemas + `wordprocessingml/2006/main"><body><p><r><t>` + visible +
			`</t></r></p><p><r><rPr><vanish/></rPr><t>` + hidden + `</t></r></p></body></document>`},
	} {
		content, _ := w.Create(part[0]) // a builder takes everything
		_, _ = content.Write([]byte(part[1]))
	}
	_ = w.Close()
	return file.String()
}

func download(file string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"`+run.PageIDOf(file).String()+`"`)
		w.Header().Set("Content-Type", fetch.TypeBinary)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(file))
	}
}

func TestDocumentsAreReadScannedAndFailAlone(t *testing.T) {
	t.Parallel()
	manual := wordFile("Whales feed on krill.", "A draft remark.")
	s := newSite(t, routes{
		"/":       page("Home", "/manual", "/planted", "/cut", "/large", "/feed", "/data.csv"),
		"/manual": download(manual), "/planted": download(wordFile("Hello.", injection)),
		"/cut":      typed(fetch.TypeDOCX, manual[:len(manual)/2]),
		"/large":    download(manual + strings.Repeat(" ", 1<<20)),
		"/feed":     typed(fetch.TypeRSS, "<rss><channel><item><link>/entry</link></item></channel></rss>"),
		"/data.csv": download("port,hour\nBrest,6\n"), "/entry": page("Entry"),
	})
	u := newUser(t, "BALEEN_MAX_DOCUMENT_BYTES=1MiB")
	got := u.crawl(s.URL)
	got.want(outcomes{"/planted": "PROMPT_INJECTION", "/cut": "UNREADABLE_DOCUMENT", "/large": "CONTENT_TOO_LARGE"},
		"/", "/manual", "/feed", "/entry", "/data.csv")
	equal(t, "the rule", got.record("/large").Rule, "max-document-bytes")
	equal(t, "the type", got.record("/manual").ContentType, fetch.TypeDOCX)
	contains(t, got.markdown("/manual"), "Whales feed on krill.")
	contains(t, got.markdown("/data.csv"), "```csv\nport,hour\n")
	wantNowhere(t, "draft remark", u.traces())
	wantNowhere(t, canary, u.traces())

	again := u.crawl("--since", got.ID)
	equal(t, "the status in a recrawl", again.record("/manual").HTTPStatus, http.StatusNotModified)
	contains(t, again.markdown("/manual"), "Whales feed on krill.")
	contains(t, u.run("open", s.URL+"/manual").stdout, "Whales feed on krill.")
}

func TestAHostsPagesGoBeforeItsDocuments(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/": page("Home", "/a.DOCX", "/b"), "/a.DOCX": download(wordFile("Krill.", "")), "/b": page("B"),
	})
	newUser(t, "BALEEN_HOST_CONCURRENCY=1").crawl(s.URL).want(nil, "/", "/a.DOCX", "/b")
	equal(t, "the first", s.visits("/a.DOCX", "/b")[0].uri, "/b")
}

// pdfFile returns a PDF with a page for each content stream. Readers rebuild the index that it lacks.
func pdfFile(pages ...string) string {
	var kids, objects string
	for i, content := range pages {
		kids += fmt.Sprintf("%d 0 R ", 10+2*i)
		objects += fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/Contents %d 0 R>> endobj\n"+
			"%[2]d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 10+2*i, 11+2*i, len(content), content)
	}
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[%s]/Count %d"+
		"/MediaBox[0 0 612 792]/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n"+
		"%strailer <</Root 1 0 R>>\n%%%%EOF\n", kids, len(pages), objects)
}

func TestTheOptionsForDocumentsReachTheReader(t *testing.T) {
	t.Parallel()
	line := func(text string) string { return "BT /F 12 Tf 72 400 Td (" + text + ") Tj ET" }
	picture := "q 612 0 0 792 0 0 cm BI /W 204 /H 1 /BPC 8 /CS /G ID " + strings.Repeat("~0", 102) + " EI Q "
	s := newSite(t, routes{
		"/":      page("Home", "/paper", "/scan"),
		"/paper": download(pdfFile(line("Whales feed on krill."), line("Seals eat fish."))),
		"/scan":  download(pdfFile(picture + "3 Tr " + line("Terns dive for sprats."))),
	})
	u := newUser(t, "XDG_CACHE_HOME="+t.TempDir())
	got := u.crawl(s.URL)
	got.want(outcomes{"/scan": "NEEDS_OCR"}, "/", "/paper")
	contains(t, got.markdown("/paper"), "Whales feed on krill.", "Seals eat fish.")

	got = u.crawl(s.URL, "--ocr-layer", "--pdf-pages", "1")
	contains(t, got.markdown("/scan"), "Terns dive for sprats.")
	wantNowhere(t, "Seals", got.pages())

	got = u.crawl(s.URL, "--skip-documents")
	got.want(outcomes{"/paper": "FILTERED", "/scan": "FILTERED"}, "/")
	equal(t, "the rule", got.record("/paper").Rule, run.RuleSkipDocuments)
}
