package fetch

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"baleen/pkg/internal/contenttype"
)

// The values of Response.MediaType. TypeText also stands for source code, CSV, YAML and other text with a layout.
const (
	TypeHTML     = "text/html"
	TypeXHTML    = "application/xhtml+xml"
	TypeMarkdown = "text/markdown"
	TypeText     = "text/plain"
	TypeJSON     = "application/json"
	TypeXML      = "application/xml"
	TypeRSS      = "application/rss+xml"
	TypeAtom     = "application/atom+xml"
	TypeGzip     = "application/gzip"
	TypePDF      = "application/pdf"
	TypeDOCX     = ooxmlPrefix + "wordprocessingml.document"
	TypePPTX     = ooxmlPrefix + "presentationml.presentation"
	TypeXLSX     = ooxmlPrefix + "spreadsheetml.sheet"
	// TypeOOXML is an Office file of which only the first bytes were seen, or of some other format.
	TypeOOXML  = "application/x-ooxml"
	TypeBinary = "application/octet-stream"
	TypeOther  = "other"
)

const ooxmlPrefix = "application/vnd.openxmlformats-officedocument."

const maxRetryAfter = 24 * time.Hour

func (r *Response) readHeader(answer *http.Response) {
	r.Status, r.Header = answer.StatusCode, answer.Header
	r.ContentType = contenttype.Choose(answer.Header["Content-Type"])
	r.MediaType = mediaType(r.ContentType)
	r.RetryAfter = retryAfter(answer.Header)
}

func mediaType(contentType string) string {
	name := contenttype.Essence(contentType)
	switch name {
	case TypeHTML, TypeXHTML, TypeMarkdown, TypeText, TypeJSON,
		TypeXML, TypeRSS, TypeAtom, TypeGzip, TypePDF, TypeBinary:
		return name
	case "text/x-markdown":
		return TypeMarkdown
	case "text/xml":
		return TypeXML
	case "application/x-gzip":
		return TypeGzip
	}
	switch {
	case name == "text/json", strings.HasSuffix(name, "+json"):
		return TypeJSON
	case strings.HasPrefix(name, "text/x-"), contenttype.LanguageOfType(name) != "":
		return TypeText
	case strings.HasPrefix(name, "application/") && strings.HasSuffix(name, "+xml"):
		return TypeXML
	}
	return cmp.Or(officeType(name), TypeOther)
}

func (req *Request) accepts(mediaType string) bool {
	if req.Accept != nil {
		return req.Accept(mediaType)
	}
	return slices.Contains([]string{TypeHTML, TypeXHTML, TypeMarkdown, TypeText, TypeJSON}, mediaType)
}

// retryAfter reads seconds or a date. A date counts from the server's own clock, which may be wrong.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if value == "" {
		return 0
	}
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, maxRetryAfter)
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return min(max(until.Sub(now), 0), maxRetryAfter)
}
