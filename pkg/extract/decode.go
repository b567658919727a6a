package extract

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"baleen/pkg/extract/internal/text"
)

// maxHeadBytes is how far into a page a meta tag can declare its encoding.
const maxHeadBytes = 256 << 10

// decode returns the body as text, which may share its memory and may hold invalid UTF-8.
func decode(page Page) string {
	body := page.Body
	found, name, certain := charset.DetermineEncoding(body, page.ContentType)
	switch {
	case name == "utf-8":
	case certain || name != "windows-1252":
		body, _ = found.NewDecoder().Bytes(body) // These decoders replace bad bytes and never fail.
	case !utf8.Valid(body): // The library reads only the first kilobyte, which often says nothing.
		body, _ = declared(body, found).NewDecoder().Bytes(body)
	}
	return strings.TrimPrefix(text.String(body), "\ufeff")
}

// declared returns the encoding in the first meta tag that names one, or else the fallback.
func declared(body []byte, fallback encoding.Encoding) encoding.Encoding {
	z := html.NewTokenizer(bytes.NewReader(body[:min(len(body), maxHeadBytes)]))
	for z.Next() != html.ErrorToken {
		if tag := bytes.ToLower(z.Raw()); bytes.HasPrefix(tag, []byte("<meta")) && bytes.Contains(tag, []byte("charset")) {
			found, _, _ := charset.DetermineEncoding(tag, "")
			return found
		}
	}
	return fallback
}
