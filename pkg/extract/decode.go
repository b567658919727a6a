package extract

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"baleen/pkg/extract/internal/text"
	"baleen/pkg/internal/contenttype"
)

// maxHeadBytes is how far into a page a meta tag can declare its encoding.
const maxHeadBytes = 256 << 10

const (
	utf8Name    = "utf-8"
	windows1252 = "windows-1252"
)

// pageCharset is the encoding in which a page is read.
type pageCharset struct {
	// name is the Encoding Standard's.
	name string
	// assumed says that nothing names or shows the encoding.
	assumed bool
}

// decode returns the body as text, which may share its memory and may hold invalid UTF-8.
func (x *extractor) decode() string {
	x.charset = charsetOf(x.page)
	x.links.queryEncoding = x.charset.ofQueries()
	body := x.page.Body
	if x.charset.name != utf8Name {
		found, _ := htmlindex.Get(x.charset.name)
		body, _ = found.NewDecoder().Bytes(body) // These decoders replace bad bytes and never fail.
	}
	return strings.TrimPrefix(text.String(body), "\ufeff")
}

// ofQueries returns the encoding of the queries in a page's links, or nil for UTF-8.
func (c pageCharset) ofQueries() encoding.Encoding {
	if strings.HasPrefix(c.name, "utf-") {
		return nil
	}
	found, _ := htmlindex.Get(c.name)
	return found
}

// charsetOf follows https://html.spec.whatwg.org/#encoding-sniffing-algorithm
func charsetOf(page Page) pageCharset {
	if page.MediaType == TypeConverted {
		return pageCharset{name: utf8Name}
	}
	body := page.Body
	if len(body) > 0 && body[0] >= utf8.RuneSelf { // Finding no byte order mark costs the library a tokenizer.
		if _, name, hasBOM := charset.DetermineEncoding(body[:min(len(body), len("\ufeff"))], ""); hasBOM {
			return pageCharset{name: name}
		}
	}
	if name := nameOf(contenttype.Charset(page.ContentType)); name != "" {
		return pageCharset{name: name}
	}
	isXHTML := page.MediaType == "application/xhtml+xml"
	inXML := nameOf(xmlEncoding(body))
	var declared string
	switch {
	case strings.HasSuffix(page.MediaType, "xml") && inXML != "":
		return pageCharset{name: inXML}
	case !isXHTML && page.MediaType != "text/html": // A meta tag in other text is only an example.
	case bytes.HasPrefix(body, []byte("<\x00")):
		return pageCharset{name: "utf-16le"}
	case bytes.HasPrefix(body, []byte("\x00<")):
		return pageCharset{name: "utf-16be"}
	default:
		// Browsers look at the first kilobyte, and reload the page for a later meta tag if they had to guess.
		const prescanBytes = 1024
		declared = metaCharset(body[:min(len(body), prescanBytes)])
		if declared == "" && !utf8.Valid(body) {
			declared = cmp.Or(metaCharset(body[:min(len(body), maxHeadBytes)]), inXML)
		}
	}
	switch {
	case declared != "" && declared != windows1252: // which templates declare for UTF-8 text too
		return pageCharset{name: declared}
	case bytes.Contains(body, []byte("\x1b$B")): // all of this encoding is ASCII, and this escape starts its kanji
		return pageCharset{name: "iso-2022-jp"}
	case isMostlyUTF8(body):
		return pageCharset{name: utf8Name}
	}
	return pageCharset{name: windows1252, assumed: declared == ""}
}

// nameOf returns the name of the encoding that has a label, or "".
func nameOf(label string) string {
	_, name := charset.Lookup(label)
	return name
}

// isMostlyUTF8 allows for stray bytes, as where a template has cut a character in two.
// In text of another encoding, about a third of the characters are UTF-8 by chance.
func isMostlyUTF8(body []byte) bool {
	if utf8.Valid(body) {
		return true
	}
	var valid, invalid int
	for _, r := range text.String(body) {
		if r == utf8.RuneError {
			invalid++
		} else if r >= utf8.RuneSelf {
			valid++
		}
	}
	return valid >= 4*invalid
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

var charsetLabel = regexp.MustCompile(`charset\s*=\s*["']?\s*([^\s"';>/]+)`)

// metaCharset returns the name of the encoding in the first meta tag that declares one, or "".
func metaCharset(head []byte) string {
	z := html.NewTokenizer(bytes.NewReader(head))
	for z.Next() != html.ErrorToken {
		tag := bytes.ToLower(z.Raw())
		if !bytes.HasPrefix(tag, []byte("<meta")) || !bytes.Contains(tag, []byte("charset")) {
			continue
		}
		if _, name, _ := charset.DetermineEncoding(asciiOnly(tag), ""); name != windows1252 {
			return name
		}
		// The library gives windows-1252 for a tag that declares nothing, too.
		if label := charsetLabel.FindSubmatch(tag); label != nil && nameOf(string(label[1])) == windows1252 {
			return windows1252
		}
	}
	return ""
}

// asciiOnly keeps the library from guessing UTF-8 by a tag's own bytes.
func asciiOnly(tag []byte) []byte { return beyondASCII.ReplaceAll(tag, nil) }
