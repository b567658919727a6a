package fetch

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestDocumentsAndTextAreKnownUnderAnyType(t *testing.T) {
	archive := func(first, last string) string {
		return zipMagic + strings.Repeat("\x00", 26) + first + strings.Repeat("\x00", 2*sniffBytes) + last
	}
	cases := []struct{ path, header, body, want string }{
		{"/get", TypeBinary, "%PDF-1.7\n", TypePDF},
		{"/get", "application/force-download", "\r\n%PDF-1.4", TypePDF},
		{"/get", "text/plain", "%PDF-1.7", TypePDF},
		{"/get.php", "text/html", "%PDF-1.7", TypePDF},
		{"/get", TypeBinary, archive("[Content_Types].xml", "word/document.xml"), TypeDOCX},
		{"/get", "application/zip", archive("_rels/.rels", "ppt/presentation.xml"), TypePPTX},
		{"/get", "application/vnd.ms-excel", archive("docProps/app.xml", "xl/workbook.xml"), TypeXLSX},
		{"/get", "application/vnd.ms-word.document.macroEnabled.12", "", TypeDOCX},
		{"/locked.XLSX", TypeBinary, compoundMagic, TypeXLSX},
		{"/old.doc", "application/msword", compoundMagic, TypeOther},
		{"/get", TypeBinary, archive("src/main.go", "word/document.xml"), TypeBinary},
		{"/a.toml", TypeBinary, "a = 1", TypeText},
		{"/a.md", TypeBinary, "# A", TypeMarkdown},
		{"/a.ts", "video/mp2t", "let a", TypeText},
		{"/a.ts", "video/mp2t", "G\x00\x11", TypeOther},
		{"/a.bin", TypeBinary, "words", TypeBinary},
		{"/get", "text/csv", "a,b", TypeText},
		{"/get", "application/x-yaml", "a: b", TypeText},
		{"/get", "application/rdf+xml", "<a/>", TypeXML},
		{"/a.svg", "image/svg+xml", "<svg/>", TypeOther},
	}
	s := newSite(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		c := cases[len(r.URL.RawQuery)]
		w.Header().Set("Content-Type", c.header)
		_, _ = io.WriteString(w, c.body)
	})
	for i, c := range cases {
		resp, err := s.Get(t.Context(), Request{
			URL: "http://a.test" + c.path + "?" + strings.Repeat("i", i), Accept: func(string) bool { return true },
		})
		if err != nil || resp.MediaType != c.want || string(resp.Body) != c.body {
			t.Errorf("%s as %s: got %s, %v", c.path, c.header, resp.MediaType, err)
		}
	}
}

func TestADocumentHasLimitsOfItsOwn(t *testing.T) {
	s := newSite(t, Config{MaxBytes: 10_000}, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.URL.Path[1:])
		_, _ = io.WriteString(w, "%PDF-"+strings.Repeat(" ", 50_000))
	})
	for _, c := range []struct {
		mediaType string
		limit     int64
		want      string
	}{
		{TypeBinary, 60_000, ""},
		{TypePDF, 40_000, "CONTENT_TOO_LARGE (max-document-bytes)"},
		{TypeJSON, 60_000, "CONTENT_TOO_LARGE (max-bytes)"},
	} {
		var reserved int64
		_, err := s.Get(t.Context(), Request{
			URL: "http://a.test/" + c.mediaType, Accept: func(string) bool { return true },
			Documents: &DocumentLimits{MaxBytes: c.limit, Reserve: func(_ context.Context, n int64) error {
				reserved += n
				return nil
			}},
		})
		if errorText(err) != c.want || err == nil && reserved < 50_000 {
			t.Errorf("%+v: got %v, with %d reserved", c, err, reserved)
		}
	}
}
