package pdfium

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/xml"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The keys that lead to a stream with text. Those of XMP and of attachments are known by their /Type as well.
const (
	script, appearance, xmp, xfa, richText, richValue = "/JS", "/N", "/Metadata", "/XFA", "/RC", "/RV"
	attachment                                        = "/EmbeddedFile"
)

var textKeys = []string{script, appearance, xmp, xfa, richText, richValue}

// None of this text is ever shown, so a file with more than these bytes of it is read, and the rest is not scanned.
const maxStream, maxStreams = 256 << 10, 4 << 20

// Metadata returns the title, and the text that no page draws: the strings of all objects, such as properties,
// bookmarks and scripts, and the text of XMP, XFA, attachments and the appearances of annotations.
func (f *File) Metadata() (title string, texts []string, err error) {
	defer catch(&err)
	copied, err := f.plainCopy()
	if err != nil {
		return "", nil, err
	}
	return f.utf16("FPDF_GetMetaText", f.doc, f.key("Title")), parseCopy(copied).texts(), nil
}

func (c contents) texts() (texts []string) {
	for _, token := range c.strings {
		texts = appendText(texts, stringBytes(token))
	}
	left := maxStreams
	for _, s := range c.streams {
		read := streamReaders[cmp.Or(c.keys[s.number], s.kind)]
		if read != nil && left > 0 {
			data := inflate(s.data, min(left, maxStream))
			left -= len(data)
			texts = read(texts, data)
		}
	}
	return texts
}

var streamReaders = map[string]func(texts []string, data []byte) []string{
	script: appendText, attachment: appendText, appearance: appendDrawn,
	xmp: appendXML, xfa: appendXML, richText: appendXML, richValue: appendXML,
}

// inflate returns the start of a stream. One with another filter than Flate, or with none, comes as it is.
func inflate(data []byte, limit int) []byte {
	r, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return data[:min(len(data), limit)]
	}
	inflated, _ := io.ReadAll(io.LimitReader(r, int64(limit))) // It has what precedes an error.
	return inflated
}

// appendText leaves out binary data, as of a palette, a signature or an attached picture.
func appendText(texts []string, data []byte) []string {
	// A tenth of random bytes are control characters.
	const maxControlShare = 1.0 / 20
	text := string(data)
	if !utf8.Valid(data) {
		text = decodeTextString(data)
	}
	controls := 0
	for _, c := range text {
		if unicode.IsControl(c) && !unicode.IsSpace(c) {
			controls++
		}
	}
	if !strings.ContainsFunc(text, unicode.IsLetter) || float64(controls) > maxControlShare*float64(len(text)) {
		return texts
	}
	return append(texts, text)
}

// appendXML takes the text and the attributes that have words. The others are identifiers, dates and thumbnails.
func appendXML(texts []string, data []byte) []string {
	add := func(value string) {
		value = strings.TrimSpace(value)
		if strings.ContainsFunc(value, func(c rune) bool { return c == ' ' || c > unicode.MaxASCII }) {
			texts = appendText(texts, []byte(value))
		}
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Strict = false
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return texts
		}
		switch token := token.(type) {
		case xml.CharData:
			add(string(token))
		case xml.Comment:
			add(string(token))
		case xml.StartElement:
			for _, attribute := range token.Attr {
				add(attribute.Value)
			}
		}
	}
}

// appendDrawn takes the strings that a content stream shows, which are text if their font has a usual encoding.
func appendDrawn(texts []string, content []byte) []string {
	var drawn []byte
	t := tokenizer{content}
	for token := t.next(); len(token) > 0; token = t.next() {
		switch string(token) {
		case "Tj", "TJ", "'", `"`:
			drawn = append(drawn, ' ')
		default:
			if isString(token) {
				drawn = append(drawn, stringBytes(token)...)
			}
		}
	}
	return appendText(texts, drawn)
}
