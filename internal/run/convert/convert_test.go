package convert

import (
	"bytes"
	"testing"

	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/weburl"
)

func TestTheHeadersAndMessagesFollowTheTable(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{AcceptHeader(false), "text/html,application/xhtml+xml,*/*;q=0.8"},
		{AcceptHeader(true), "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.5"},
		{Names(), "HTML, Markdown, text, JSON, XML, PDF, DOCX, PPTX or XLSX"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestTheExtractorReadsEveryTypeButDocuments(t *testing.T) {
	u, err := weburl.Parse("https://a.example/")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range formats {
		doc, err := extract.Extract(extract.Page{URL: u, MediaType: f.mediaType, Body: []byte(`"krill"`)}, extract.Options{})
		isRead := err == nil && bytes.Contains(doc.SecurityText, []byte("krill"))
		if !Supports(f.mediaType) || isRead == fetch.IsDocument(f.mediaType) {
			t.Errorf("%s: %v", f.mediaType, err)
		}
	}
	if Supports(fetch.TypeBinary) {
		t.Error("any bytes are read")
	}
}
