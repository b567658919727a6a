package extract

import (
	"bytes"
	"cmp"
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
	if found := encodingOf(page); found != nil {
		body, _ = found.NewDecoder().Bytes(body) // These decoders replace bad bytes and never fail.
	}
	return strings.TrimPrefix(text.String(body), "\ufeff")
}

// encodingOf returns the page's encoding, or nil for UTF-8.
func encodingOf(page Page) encoding.Encoding {
	body, head := page.Body, page.Body
	isXHTML := page.MediaType == "application/xhtml+xml"
	isMarkup := isXHTML || page.MediaType == "text/html"
	if !isMarkup { // A meta tag in other text is only an example.
		head = body[:min(len(body), len("\ufeff"))]
	}
	found, name, certain := charset.DetermineEncoding(head, page.ContentType)
	inXML, xmlName := charset.Lookup(xmlEncoding(head))
	switch {
	case certain:
	case isXHTML && inXML != nil:
		found, name = inXML, xmlName
	case name != "windows-1252": // The library guesses only this one, so any other was declared.
	case utf8.Valid(body): // The library reads only the first kilobyte, which often says nothing.
		return nil
	case isMarkup:
		return metaEncoding(body, cmp.Or(inXML, found))
	}
	if name == "utf-8" {
		return nil
	}
	return found
}

// xmlEncoding returns the label in an XML declaration, or "". One that reads as ASCII is not UTF-16.
func xmlEncoding(body []byte) string {
	declaration, _, _ := strings.Cut(text.String(body[:min(len(body), 256)]), ">")
	_, rest, _ := strings.Cut(declaration, "encoding")
	words := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("=\"' \t\r\n", r) })
	if !strings.HasPrefix(declaration, "<?xml") || len(words) == 0 ||
		strings.HasPrefix(strings.ToLower(words[0]), "utf-16") {
		return ""
	}
	return words[0]
}

// metaEncoding returns the encoding in the first meta tag that names one, or else the fallback.
func metaEncoding(body []byte, fallback encoding.Encoding) encoding.Encoding {
	z := html.NewTokenizer(bytes.NewReader(body[:min(len(body), maxHeadBytes)]))
	for z.Next() != html.ErrorToken {
		tag := bytes.ToLower(z.Raw())
		if bytes.HasPrefix(tag, []byte("<meta")) && bytes.Contains(tag, []byte("charset")) {
			found, _, _ := charset.DetermineEncoding(tag, "")
			return found
		}
	}
	return fallback
}
