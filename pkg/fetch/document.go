package fetch

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"baleen/pkg/internal/contenttype"
)

// minDocumentRate is the bytes of a document that earn its fetch one more second.
const minDocumentRate = 128 << 10

const (
	pdfMagic = "%PDF-"
	zipMagic = "PK\x03\x04"
	// compoundMagic starts an encrypted Office file, and one in the formats from before 2007.
	compoundMagic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
)

// DocumentLimits bound a PDF or Office file, which may be far larger than a page.
// Each 128 KiB that arrive add a second to its RequestTimeout.
type DocumentLimits struct {
	// MaxBytes and Reserve replace those of the Request.
	MaxBytes int64
	Reserve  func(ctx context.Context, n int64) error
}

// IsDocument reports whether a Response.MediaType is that of a PDF or Office file.
func IsDocument(mediaType string) bool {
	switch mediaType {
	case TypePDF, TypeDOCX, TypePPTX, TypeXLSX, TypeOOXML:
		return true
	}
	return false
}

// officeFormat is one of the formats of Office Open XML.
type officeFormat struct {
	mediaType, extension string
	// mainPart starts the name of a file that only its archives hold.
	mainPart string
	// variants start the types of its templates, and of its files with macros.
	variants []string
}

var officeFormats = []officeFormat{
	{TypeDOCX, "docx", "word/document", []string{ooxmlPrefix + "wordprocessingml.", "application/vnd.ms-word."}},
	{TypePPTX, "pptx", "ppt/presentation", []string{ooxmlPrefix + "presentationml.", "application/vnd.ms-powerpoint."}},
	{TypeXLSX, "xlsx", "xl/workbook", []string{ooxmlPrefix + "spreadsheetml.", "application/vnd.ms-excel."}},
}

// officeType returns the media type that an essence stands for, or "".
func officeType(essence string) string {
	for _, f := range officeFormats {
		if slices.ContainsFunc(f.variants, func(prefix string) bool { return strings.HasPrefix(essence, prefix) }) {
			return f.mediaType
		}
	}
	return ""
}

// documentType returns the type of the document that starts with head, or "".
func documentType(head []byte, urlPath string) string {
	if bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte(pdfMagic)) {
		return TypePDF
	}
	isZip := bytes.HasPrefix(head, []byte(zipMagic))
	if !isZip && !bytes.HasPrefix(head, []byte(compoundMagic)) {
		return ""
	}
	for _, f := range officeFormats {
		if contenttype.Extension(urlPath) == f.extension {
			return f.mediaType
		}
	}
	const nameOffset = 30 // of the first file's name in a ZIP archive
	firstName := string(head[min(nameOffset, len(head)):])
	for _, part := range []string{"[Content_Types].xml", "_rels/", "docProps/", "customXml/", "word/", "ppt/", "xl/"} {
		if isZip && strings.HasPrefix(firstName, part) {
			return TypeOOXML
		}
	}
	return ""
}

// typeOfWholeBody corrects the media type of a document that was sent as something else, and tells the Office
// formats apart. Read as a page, a document would show its hidden text.
func (r *Response) typeOfWholeBody() string {
	found := documentType(r.Body[:min(len(r.Body), sniffBytes)], "")
	if found != TypeOOXML {
		return cmp.Or(found, r.MediaType)
	}
	const directoryBytes = 1 << 20 // an archive ends with the names of its files
	names := r.Body[max(len(r.Body)-directoryBytes, 0):]
	for _, f := range officeFormats {
		if bytes.Contains(names, []byte(f.mainPart)) {
			return f.mediaType
		}
	}
	return TypeOOXML
}

// forType returns the request as it applies to a body of a media type, and the rule that names its MaxBytes.
func (req *Request) forType(mediaType string) (_ *Request, rule string) {
	if req.Documents == nil || !IsDocument(mediaType) {
		return req, RuleMaxBytes
	}
	own := *req
	own.MaxBytes, own.Reserve = req.Documents.MaxBytes, req.Documents.Reserve
	own.timePerByte = time.Second / minDocumentRate
	return &own, RuleMaxDocumentBytes
}
