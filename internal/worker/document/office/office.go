// Package office reads DOCX, PPTX and XLSX files: Office Open XML, as ECMA-376 defines it.
//
// A reader takes the text that Office would show. All that it has not taken, in any part of the file, is then added
// as hidden text. So an element that no reader knows is scanned, and never shown.
package office

import (
	"bytes"
	"strings"
	"unicode/utf16"

	"baleen/internal/worker/document"
)

// compoundMagic starts a file in the container that holds encrypted files, and the formats from before 2007.
const compoundMagic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

// file is the state of one Read.
type file struct {
	*archive
	options document.Options
	// written counts the bytes of text so far, since one string can be used many times.
	written int
	// hidden and other hold lines for the leftovers that are in no part's tree.
	hidden, other []string
	numbers       *formatter
}

// Read is a document.Reader. The file's own content says which of the formats it has.
func Read(data []byte, options document.Options) (document.Result, error) {
	if bytes.HasPrefix(data, []byte(compoundMagic)) {
		return document.Result{}, refuseCompound(data)
	}
	a, err := openArchive(data)
	if err != nil {
		return document.Result{}, err
	}
	f := &file{archive: a, options: options}
	var body flow
	switch main := f.mainPart(); {
	case main.is("w:document"):
		readWord(f, main, &body)
	case main.is("p:presentation"):
		readSlides(f, main, &body)
	case main.is("x:workbook"):
		readWorkbook(f, main, &body)
	default:
		f.fail(document.ErrOtherFormat)
	}
	if f.err != nil {
		return document.Result{}, f.err
	}
	shown := body.html()
	page := "<!doctype html><body>" + shown + f.leftovers()
	if f.err != nil {
		return document.Result{}, f.err
	}
	return document.Result{HTML: []byte(page), NeedsOCR: shown == "" && f.hasPictures()}, nil
}

func refuseCompound(data []byte) error {
	var name []byte
	for _, unit := range utf16.Encode([]rune("EncryptedPackage")) {
		name = append(name, byte(unit), byte(unit>>8))
	}
	if bytes.Contains(data, name) {
		return document.ErrEncrypted
	}
	return document.ErrOtherFormat
}

func (f *file) mainPart() *node {
	pack := &part{archive: f.archive}
	name := pack.targetOfKind("officeDocument")
	if name == "" || f.files[name] != nil && strings.HasSuffix(name, ".bin") { // as XLSB has it
		return nil
	}
	return f.required(name)
}

// count notes text that goes into the result.
func (f *file) count(text string) {
	f.written += len(text)
	if f.written > f.options.MaxHTML {
		f.fail(document.ErrTooLarge)
	}
}

// checkPages refuses a file with too many slides or sheets.
func (f *file) checkPages(n int) {
	if n > f.options.MaxPages {
		f.fail(document.ErrTooManyPages)
	}
}

func (f *file) hasPictures() bool {
	for name := range f.files {
		if strings.Contains(name, "/media/") {
			return true
		}
	}
	return false
}
