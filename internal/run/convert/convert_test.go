package convert

import (
	"bytes"
	"testing"

	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

func TestTheHeadersAndMessagesFollowTheTable(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{AcceptHeader(false), "text/html,application/xhtml+xml,*/*;q=0.8"},
		{AcceptHeader(true), "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.5"},
		{Names(), "HTML, Markdown, plain text or JSON"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestOnlyTheTypesInTheTableAreConverted(t *testing.T) {
	u, err := weburl.Parse("https://a.example/")
	if err != nil {
		t.Fatal(err)
	}
	page := extract.Page{URL: u, Body: []byte(`"krill"`)}
	for _, f := range formats {
		page.MediaType = f.mediaType
		doc, err := Page(t.Context(), page, extract.Options{})
		if err != nil || !Supports(f.mediaType) || !bytes.Contains(doc.SecurityText, []byte("krill")) {
			t.Errorf("%s: %v", f.mediaType, err)
		}
	}
	page.MediaType = fetch.TypeBinary
	_, err = Page(t.Context(), page, extract.Options{})
	if cause := reason.Of(err); Supports(page.MediaType) || cause == nil || cause.Code != reason.UnsupportedContentType {
		t.Errorf("got %v", err)
	}
}
