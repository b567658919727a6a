package fetch

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"net/http"
	"slices"
	"strings"

	"baleen/pkg/internal/contenttype"
)

// sniffBytes is how much of a body may decide its type: https://mimesniff.spec.whatwg.org/#resource-header
const sniffBytes = 1445

// needsSniffing reports whether the body has a say in its type.
func (r *Response) needsSniffing() bool {
	return r.hasNoType() || r.hasDefaultType() || r.MediaType == TypeXML || r.hasVagueType()
}

// hasVagueType reports whether the type is one that servers give to documents and to text that they do not know.
func (r *Response) hasVagueType() bool {
	if r.MediaType != TypeOther {
		return r.MediaType == TypeBinary
	}
	kind, _, _ := strings.Cut(contenttype.Essence(r.ContentType), "/")
	isMedia := kind == "image" || kind == "audio" || kind == "video" || kind == "font" || kind == "text"
	return !isMedia || r.typeOfName() != ""
}

// typeOfName returns the text format that the URL's extension stands for, or "".
func (r *Response) typeOfName() string {
	switch path := r.URL.Path(); {
	case contenttype.Extension(path) == "md":
		return TypeMarkdown
	case contenttype.LanguageOfPath(path) != "":
		return TypeText
	}
	return ""
}

func (r *Response) hasNoType() bool {
	essence := contenttype.Essence(r.ContentType)
	return essence == "" || essence == "unknown/unknown" || essence == "application/unknown"
}

// hasDefaultType knows the values that servers give to any file of a type that they do not know.
func (r *Response) hasDefaultType() bool {
	switch r.ContentType {
	case "text/plain", "text/plain; charset=ISO-8859-1", "text/plain; charset=iso-8859-1", "text/plain; charset=UTF-8":
		return true
	}
	return false
}

// sniff returns the media type of a body that starts with head:
// https://mimesniff.spec.whatwg.org/#mime-type-sniffing-algorithm
func (r *Response) sniff(head []byte) string {
	if document := documentType(head, r.URL.Path()); document != "" {
		return document
	}
	found := r.MediaType
	head = bytes.TrimPrefix(head, []byte("\ufeff"))
	noSniff := strings.HasPrefix(strings.ToLower(r.Header.Get("X-Content-Type-Options")), "nosniff")
	switch {
	case r.hasNoType() && noSniff && !isBinary(head):
		return TypeText
	case r.hasNoType():
		found = mediaType(http.DetectContentType(head))
	case r.hasDefaultType() && !noSniff && isBinary(head):
		return TypeBinary
	case r.hasVagueType() && !isBinary(head):
		return cmp.Or(r.typeOfName(), found)
	}
	if found == TypeXML && hasHTMLRoot(head) {
		return TypeXHTML
	}
	return found
}

// isBinary reports whether head holds a control character that text does not use.
func isBinary(head []byte) bool {
	isUTF16 := bytes.HasPrefix(head, []byte("\xfe\xff")) || bytes.HasPrefix(head, []byte("\xff\xfe"))
	return !isUTF16 && slices.ContainsFunc(head, func(b byte) bool {
		return b < ' ' && strings.IndexByte("\t\n\f\r\x1b", b) < 0
	})
}

// hasHTMLRoot reports whether an XML document is XHTML, which a browser shows under any XML type.
func hasHTMLRoot(head []byte) bool {
	if bytes.HasPrefix(head, []byte("<?xml")) { // the decoder would refuse any encoding but UTF-8
		_, head, _ = bytes.Cut(head, []byte("?>"))
	}
	decoder := xml.NewDecoder(bytes.NewReader(head))
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return false
		}
		if root, ok := token.(xml.StartElement); ok {
			return root.Name.Local == "html"
		}
	}
}
